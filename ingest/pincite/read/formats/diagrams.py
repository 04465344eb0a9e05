"""The text of SmartArt and of a sheet's text boxes, which is in parts of the file that Docling does not read."""

from typing import Any

from lxml import etree

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DATA_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"


def diagram_texts(diagram: Any, part: Any) -> list[str]:
    """One text for each paragraph of `diagram`, an element in `part`."""
    return drawing_texts(part.rels[diagram.get(_DATA_ID)].target_part.blob)


def drawing_texts(blob: bytes) -> list[str]:
    root = etree.fromstring(blob, etree.XMLParser(resolve_entities=False))
    texts = ("".join(paragraph.itertext(f"{_DRAWING}t")).strip() for paragraph in root.iter(f"{_DRAWING}p"))
    return [text for text in texts if text]
