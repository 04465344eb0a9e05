"""Office files, web pages, text and Docling JSON to DoclingDocument."""

from typing import NamedTuple


class Format(NamedTuple):
    module: str
    """The module of this package that reads it."""
    mimetype: str


TOO_DEEP = "its content is nested too deeply"

_OFFICE = "application/vnd.openxmlformats-officedocument"

FORMATS = {
    ".docx": Format("word", f"{_OFFICE}.wordprocessingml.document"),
    ".pptx": Format("slides", f"{_OFFICE}.presentationml.presentation"),
    **dict.fromkeys([".xlsx", ".xlsm"], Format("sheets", f"{_OFFICE}.spreadsheetml.sheet")),
    **dict.fromkeys([".html", ".htm", ".xhtml"], Format("web", "text/html")),
    **dict.fromkeys([".md", ".markdown"], Format("markdown", "text/markdown")),
    **dict.fromkeys([".csv", ".tsv"], Format("delimited", "text/csv")),
    ".txt": Format("plain", "text/plain"),
    ".epub": Format("epub", "application/epub+zip"),
    ".json": Format("supplied", "application/json"),
}
SUFFIXES = frozenset(FORMATS)
