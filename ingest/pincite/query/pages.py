"""A plain picture of a page, for a viewer that draws its own highlights."""

from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from pincite.errors import NotFoundError
from pincite.read.pictures import render_page
from pincite.store.parts import Parts


class PageImage(NamedTuple):
    """`width` and `height` are those of the picture in points, the unit of a region's box."""

    image: Image
    width: float
    height: float


def page_image(source: Path, page_no: int, password: str | None) -> PageImage:
    image, scale = render_page(source, page_no, password)
    return PageImage(image, image.width / scale, image.height / scale)


def document_page(parts: Parts, name: str, page_no: int, password: str | None) -> PageImage:
    source = parts.folder.source(parts.catalog.find_document(name).version.source_version)
    if not source.exists():
        raise NotFoundError(f"{name}: its source is not in the store, so there is no page to draw")
    return page_image(source, page_no, password)
