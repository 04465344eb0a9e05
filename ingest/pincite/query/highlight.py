"""Draw regions on a page of a retained source."""

import threading
from collections.abc import Iterable
from math import ceil
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from pincite.errors import UsageError
from pincite.read.pdf.ocr.images import image_pages, is_image
from pincite.record import Region

_PIXELS_PER_POINT = 2
_LONGEST_SIDE_PIXELS = 4000
_MARGIN_POINTS = 1.5
_OWN_COLOUR, _CONTEXT_COLOUR = (255, 226, 110), (205, 228, 255)

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe.


def highlighted_page(
    source: Path, page_no: int, regions: Iterable[Region], context: Iterable[Region], password: str | None
) -> Image.Image:
    """The colours are multiplied in, as a marker pen's are, so that the text stays black."""
    page, scale = render_page(source, page_no, password)
    marks = Image.new("RGB", page.size, "white")
    pen = ImageDraw.Draw(marks)
    for some, colour in ((context, _CONTEXT_COLOUR), (regions, _OWN_COLOUR)):
        for left, top, right, bottom in (region.box for region in some if region.page_no == page_no):
            edges = (left - _MARGIN_POINTS, top - _MARGIN_POINTS, right + _MARGIN_POINTS, bottom + _MARGIN_POINTS)
            pen.rounded_rectangle([edge * scale for edge in edges], radius=scale, fill=colour)
    return ImageChops.multiply(page, marks)


def render_page(source: Path, page_no: int, password: str | None) -> tuple[Image.Image, float]:
    """The page as a viewer shows it, and its pixels per point."""
    if is_image(source):
        return _image_page(source, page_no)
    with _pdfium_lock, _open(source, password) as pdf:
        if not 1 <= page_no <= len(pdf):
            raise UsageError(f"there is no page {page_no}: the document has {len(pdf)}")
        pdf.init_forms()
        page = pdf[page_no - 1]
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE_PIXELS / max(page.get_size()))
        return page.render(scale=scale).to_pil().convert("RGB"), scale


def _image_page(source: Path, page_no: int) -> tuple[Image.Image, float]:
    for image, size in image_pages(source, page_no):
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE_PIXELS / max(size))
        return image.convert("RGB").resize((ceil(size[0] * scale), ceil(size[1] * scale))), scale
    raise UsageError(f"there is no page {page_no} in the image")


def _open(source: Path, password: str | None) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(source, password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise UsageError("the PDF is locked; give its password to draw it") from error
        raise UsageError("there is no page to draw: the document was not ingested with its PDF") from error
