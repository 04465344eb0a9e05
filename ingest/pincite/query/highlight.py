"""Draw regions on a page of a retained source."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from pincite.errors import UsageError
from pincite.geometry import Box, area, intersection, union
from pincite.read.pdf.ocr.images import image_pages, is_image
from pincite.record import Region

OWN_COLOUR, _CONTEXT_COLOUR = (255, 226, 110), (218, 235, 255)
_PIXELS_PER_POINT = 2
_LONGEST_SIDE_PIXELS = 4000
_MARGIN_POINTS = 1.5
_CROP_MARGIN_POINTS = 30

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe.


def highlighted_page(
    source: Path,
    page_no: int,
    regions: Iterable[Region],
    context: Iterable[Region],
    password: str | None,
    crop: bool = False,
) -> Image.Image:
    """The colours are multiplied in, as a marker pen's are, so that the text stays black."""
    page, scale = render_page(source, page_no, password)
    own, around = ([region.box for region in some if region.page_no == page_no] for some in (regions, context))
    marks = Image.new("RGB", page.size, "white")
    pen = ImageDraw.Draw(marks)
    for boxes, colour in ((around, _CONTEXT_COLOUR), (own, OWN_COLOUR)):
        for box in boxes:
            pen.rounded_rectangle([edge * scale for edge in with_margin(box)], radius=scale, fill=colour)
    marked = ImageChops.multiply(page, marks)
    if not crop:
        return marked
    left, top, right, bottom = (edge * scale for edge in _surroundings(own, around)) if own else (0, 0, 0, 0)
    if not area(kept := intersection((left, top, right, bottom), (0, 0, *page.size))):
        raise UsageError(f"nothing is highlighted on page {page_no}, so there is nothing to crop to")
    return marked.crop(kept)


def with_margin(box: Box, margin: float = _MARGIN_POINTS) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def render_page(source: Path, page_no: int, password: str | None) -> tuple[Image.Image, float]:
    """The page as a viewer shows it, and its pixels per point."""
    if is_image(source):
        return _image_page(source, page_no)
    with open_pdf(source, password) as pdf:
        pdf.init_forms()
        page = page_of(pdf, page_no)
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE_PIXELS / max(page.get_size()))
        return page.render(scale=scale).to_pil().convert("RGB"), scale


@contextmanager
def open_pdf(source: Path, password: str | None) -> Iterator[pypdfium2.PdfDocument]:
    with _pdfium_lock:
        try:
            pdf = pypdfium2.PdfDocument(source, password)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise UsageError("the PDF is locked; give its password to draw it") from error
            raise UsageError("there is no page to draw: the document was not ingested with its PDF") from error
        with pdf:
            yield pdf


def page_of(pdf: pypdfium2.PdfDocument, page_no: int) -> pypdfium2.PdfPage:
    if not 1 <= page_no <= len(pdf):
        raise UsageError(f"there is no page {page_no}: the document has {len(pdf)}")
    return pdf[page_no - 1]


def _surroundings(own: list[Box], around: list[Box]) -> Box:
    """With the rows or paragraph that the highlights stand in, since a value alone says nothing."""
    holding = [box for box in around if any(area(intersection(box, each)) for each in own)]
    return with_margin(union([*own, *holding]), _CROP_MARGIN_POINTS)


def _image_page(source: Path, page_no: int) -> tuple[Image.Image, float]:
    for image, size in image_pages(source, page_no):
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE_PIXELS / max(size))
        return image.convert("RGB").resize((ceil(size[0] * scale), ceil(size[1] * scale))), scale
    raise UsageError(f"there is no page {page_no} in the image")
