"""Headings nest by their bookmarks, then by their numbering, then by how prominent their type is."""

import re
from typing import NamedTuple

from pincite.read.pdf.block import Block, Sheet
from pincite.read.pdf.marks import NAMED_SECTION, SECTION_NUMBER

_SIZE_STEP = 0.04
_DEEPEST = 6


class _Look(NamedTuple):
    size: float
    emphasis: tuple[bool, bool, bool, bool]
    """Bold, capitals, centred, upright: of two headings of one size, the greater is the more prominent."""
    scheme: str
    """The kind of numbering, such as "item", "roman" or "1.1"; empty for none."""
    bookmark: int | None


def set_levels(sheets: list[Sheet], bookmarked: dict[Block, int]) -> None:
    open_sections: list[_Look] = []
    for sheet in sheets:
        for block in sheet.blocks:
            if block.label == "section_header":
                look = _look(block, sheet, bookmarked.get(block))
                del open_sections[_depth(look, open_sections) :]
                open_sections.append(look)
                block.level = min(len(open_sections), _DEEPEST)


def _look(block: Block, sheet: Sheet, bookmark: int | None) -> _Look:
    line, text = block.lines[0], block.text
    centred = abs(line.left + line.right - sheet.width) < 2 * line.size and line.left > 0.22 * sheet.width
    capitals = text.isupper() and block.word_count + len(text) > 6
    size = max(word.size for word in line.words[:2]) if text.isupper() else line.size
    return _Look(size, (line.bold, capitals, centred, not line.italic), _scheme(text), bookmark)


def _scheme(text: str) -> str:
    if named := NAMED_SECTION.match(text):
        return named[1].lower()
    if not (number := SECTION_NUMBER.match(text)):
        return ""
    mark = number[0].rstrip(".")
    if re.fullmatch("[IVX]+", mark):
        return "roman"
    return "letter" if mark.isalpha() else ".".join("1" * (mark.count(".") + 1))


def _depth(look: _Look, open_sections: list[_Look]) -> int:
    """How many of the open sections contain this heading."""
    for depth, section in enumerate(open_sections):
        if look.bookmark and section.bookmark:
            if section.bookmark >= look.bookmark:
                return _without_weaker(look, open_sections[:depth])
        elif look.scheme and look.scheme == section.scheme and _compare_size(look, section) == 0:
            return depth
    return _without_weaker(look, open_sections)


def _without_weaker(look: _Look, sections: list[_Look]) -> int:
    depth = len(sections)
    while depth and not _contains(sections[depth - 1], look):
        depth -= 1
    return depth


def _contains(section: _Look, look: _Look) -> bool:
    if look.bookmark and section.bookmark:
        return section.bookmark < look.bookmark
    if section.scheme[:1] == look.scheme[:1] == "1" and section.scheme != look.scheme:
        return len(section.scheme) < len(look.scheme)
    if by_size := _compare_size(section, look):
        return by_size > 0
    if look.bookmark:
        return False
    if section.scheme.isalpha() and look.scheme != section.scheme and section.scheme not in ("roman", "letter"):
        return True
    if section.emphasis != look.emphasis:
        return section.emphasis > look.emphasis
    return bool(section.scheme and look.scheme) and section.scheme != look.scheme


def _compare_size(a: _Look, b: _Look) -> int:
    return 0 if abs(a.size - b.size) <= _SIZE_STEP * a.size else 1 if a.size > b.size else -1
