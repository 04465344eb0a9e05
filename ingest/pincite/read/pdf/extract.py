"""PDFium's glyphs, paths and images become a `Page`, in one frame."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.errors import InputError
from pincite.read.pdf import native
from pincite.read.pdf.frame import pdf_to_frame
from pincite.read.pdf.graphics import add_graphics
from pincite.read.pdf.page import Page
from pincite.read.pdf.spelling import respell
from pincite.read.pdf.visible import keep_visible
from pincite.read.pdf.words import Glyphs


def open_pdf(path: Path, password: str | None = None) -> pdfium.PdfDocument:
    if not path.stat().st_size:
        raise InputError("the file is empty")
    try:
        return pdfium.PdfDocument(path, password=password)
    except pdfium.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise InputError("the PDF is damaged or has no pages") from error
        if password is None:
            raise InputError("the PDF is locked and needs a password") from error
    # One password is given for many files, and some of them open without any.
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        raise InputError("the PDF is locked and the password is wrong") from error


def extract_pages(path: Path, page_numbers: Sequence[int] | None = None, password: str | None = None) -> Iterator[Page]:
    """The pages of these numbers, which count from 1, or all of them."""
    with open_pdf(path, password) as pdf:
        for page_no in range(1, len(pdf) + 1) if page_numbers is None else page_numbers:
            try:
                page = _extract(pdf, page_no)
            except pdfium.PdfiumError as error:
                raise InputError(f"page {page_no} of the PDF is damaged") from error
            yield page


def _extract(pdf: pdfium.PdfDocument, page_no: int) -> Page:
    with closing(pdf[page_no - 1]) as source:
        rotation = source.get_rotation()
        width, height = source.get_size()
        glyphs = Glyphs(source.get_textpage())
        turn = glyphs.upright_turn(rotation)
        if turn % 180:
            width, height = height, width
        page = Page(page_no, width, height, [], turn=turn, label=pdf.get_page_label(page_no - 1) or None)
        to_frame = pdf_to_frame(source.get_bbox(), rotation + turn)
        add_graphics(page, native.address(source.raw), to_frame)
        keep_visible(page, glyphs.words(to_frame))
    respell(page)
    return page
