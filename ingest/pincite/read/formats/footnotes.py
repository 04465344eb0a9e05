"""Puts Word's footnotes and endnotes after the text that refers to them. Docling files them as page furniture."""

import re
from collections import defaultdict
from typing import Any

from docling_core.types.doc import (
    ContentLayer,
    DoclingDocument,
    GroupItem,
    ListItem,
    NodeItem,
    RefItem,
    SectionHeaderItem,
    TableItem,
    TextItem,
    TitleItem,
)
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

_MARKER = re.compile(r"\[\^e?\d+\]")
_PREFIXES = {"footnote": "", "endnote": "e"}


def mark_references(body: Any) -> dict[str, str]:
    """Writes a marker such as `[^1]` at each reference, and returns the markers for `note_marker`."""
    markers: dict[str, str] = {}
    for kind, prefix in _PREFIXES.items():
        for number, reference in enumerate(list(body.iter(qn(f"w:{kind}Reference"))), start=1):
            text = OxmlElement("w:t")
            text.text = markers.setdefault(qn(f"w:{kind}") + reference.get(qn("w:id")), f"[^{prefix}{number}]")
            reference.addnext(text)
    return markers


def note_marker(note: Any, markers: dict[str, str]) -> str | None:
    """None for a note that nothing refers to, which Word does not show."""
    return markers.get(note.tag + note.get(qn("w:id"), ""))


def place_notes(document: DoclingDocument, notes: dict[str, NodeItem]) -> None:
    """`notes` are by marker, and are not yet in the tree."""
    if not notes:
        return
    anchors = _anchors(document)
    after: defaultdict[str, list[RefItem]] = defaultdict(list)
    parents: dict[str, NodeItem] = {}
    for marker, note in notes.items():
        _show(document, note, marker)
        anchor = anchors.get(marker, document.body)
        if isinstance(anchor, TableItem) and isinstance(note, TextItem):
            anchor.footnotes.append(note.get_ref())
            anchor.children.append(note.get_ref())
            note.parent = anchor.get_ref()
        elif anchor.parent is None:
            anchor.children.append(note.get_ref())
        else:
            # A heading holds its section, so its note goes first inside it.
            is_heading = isinstance(anchor, TitleItem | SectionHeaderItem)
            note.parent = anchor.get_ref() if is_heading else anchor.parent
            parents[note.parent.cref] = note.parent.resolve(document)
            after[anchor.self_ref + "/first" * is_heading].append(note.get_ref())
    for ref, parent in parents.items():
        children = [each for child in parent.children for each in (child, *after[child.cref])]
        parent.children = after[f"{ref}/first"] + children


def _anchors(document: DoclingDocument) -> dict[str, NodeItem]:
    """The paragraph, heading, list or table in which each marker stands."""
    texts: list[tuple[NodeItem, str]] = [(item, item.text) for item in document.texts]
    texts += [(table, cell.text) for table in document.tables for cell in table.data.table_cells]
    return {marker: _block(document, item) for item, text in texts for marker in _MARKER.findall(text)}


def _block(document: DoclingDocument, item: NodeItem) -> NodeItem:
    while item.parent is not None:
        parent = item.parent.resolve(document)
        is_part = isinstance(parent, GroupItem) and parent.label in ("inline", "list")
        if not (is_part or isinstance(parent, ListItem | TableItem)):
            break
        item = parent
    return item


def _show(document: DoclingDocument, note: NodeItem, marker: str) -> None:
    parts = [child.resolve(document) for child in note.children] or [note]
    for item in (note, *parts):
        item.content_layer = ContentLayer.BODY
    parts[0].text = parts[0].orig = f"{marker} {parts[0].text.lstrip()}"
