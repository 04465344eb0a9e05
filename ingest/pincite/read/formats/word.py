"""DOCX, through Docling's backend."""

from typing import Any

from docling_core.types.doc import DoclingDocument, NodeItem, RefItem
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml import etree

from pincite.read.formats.backend import open_backend, to_reading
from pincite.read.formats.diagrams import DIAGRAM, diagram_texts
from pincite.read.formats.footnotes import mark_references, note_marker, place_notes
from pincite.reading import Reading

# isort: split
from docling.backend.msword_backend import MsWordDocumentBackend


class _Backend(MsWordDocumentBackend):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Says that LibreOffice was looked for and not found.
        self.docx_to_pdf_converter_init = True
        self.display_drawingml_warning = False
        self.markers: dict[str, str] = {}
        self.notes: dict[str, NodeItem] = {}

    def convert(self) -> DoclingDocument:
        body = self.docx_obj.element.body
        # Moved and right-to-left text, in wrappers that the backend does not enter.
        etree.strip_tags(body, qn("w:moveTo"), qn("w:dir"), qn("w:bdo"), qn("w:customXml"))
        _write_out_diagrams(body, self.docx_obj.part)
        for table in body.xpath(".//w:tbl[w:tr and not(w:tr/w:tc[2] or w:tr/w:sdt or w:sdt)]"):
            _unwrap_layout_table(table)
        self.markers = mark_references(body)
        document = super().convert()
        place_notes(document, self.notes)
        return document

    def _add_note(self, note: Any, docx_obj: Any, doc: DoclingDocument) -> None:
        marker = note_marker(note, self.markers)
        count = len(doc.body.children)
        super()._add_note(note, docx_obj, doc)
        if marker and len(doc.body.children) > count:
            self.notes[marker] = doc.body.children.pop().resolve(doc)

    def _handle_pictures(self, drawing_blip: Any, doc: DoclingDocument) -> list[RefItem]:
        """Marks the place and decodes nothing."""
        return [self._add_picture_to_doc(doc, self.parents[self._get_level() - 1], None) for _ in drawing_blip]

    def _handle_vml_pictures(self, vml_imagedatas: Any, doc: DoclingDocument) -> list[RefItem]:
        return self._handle_pictures(vml_imagedatas, doc)

    def _handle_tables(self, element: Any, doc: DoclingDocument) -> list[RefItem]:
        try:
            return super()._handle_tables(element, doc)
        except Exception:
            # The caller would drop a malformed table without a word. Its cells can still be read as text.
            return [ref for cell in element.xpath("w:tr/w:tc") for ref in self._walk_linear(cell, doc)[1]]


def read(data: bytes) -> Reading:
    return to_reading(open_backend(_Backend, "docx", data).convert(), "docx")


def _unwrap_layout_table(table: Any) -> None:
    """A table of one column only frames its text, and its first cell is no header."""
    for block in table.xpath("w:tr/w:tc/*[not(self::w:tcPr)]"):
        table.addprevious(block)
    table.getparent().remove(table)


def _write_out_diagrams(body: Any, part: Any) -> None:
    for diagram in list(body.iter(DIAGRAM)):
        anchor = next(diagram.iterancestors(qn("w:p")))
        for text in reversed(diagram_texts(diagram, part)):
            paragraph: Any = OxmlElement("w:p")
            paragraph.add_r().text = text
            anchor.addnext(paragraph)
