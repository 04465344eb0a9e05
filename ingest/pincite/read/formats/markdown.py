"""Markdown, through Docling's backend."""

import re

from pincite.read.formats.backend import open_backend, to_reading
from pincite.read.formats.content import decode
from pincite.reading import Reading

# isort: split
from docling.backend.md_backend import MarkdownDocumentBackend

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FENCE_OR_FOOTNOTE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|^(?P<note>\[\^[^\]\n]{1,99}\]:)", re.DOTALL | re.MULTILINE)


def read(data: bytes) -> Reading:
    # The backend drops front matter, and takes a short footnote for a link definition.
    text = _FRONT_MATTER.sub(r"````yaml\n\1\n````", decode(data))
    text = _FENCE_OR_FOOTNOTE.sub(lambda match: f"\n\\{match[0]}" if match["note"] else match[0], text)
    return to_reading(open_backend(MarkdownDocumentBackend, "md", text.encode()).convert(), "md")
