"""The title is the largest heading near the start of the first page, in a size that later pages do not use."""

import re
from collections import Counter

from pincite.read.pdf.block import Block, Sheet, overlap_across
from pincite.read.pdf.divisions import division_of
from pincite.read.pdf.marks import SECTION_NUMBER
from pincite.read.pdf.order import by_rows

_ABSTRACT = re.compile(r"(?:abstract|résumé|resumo|resumen|zusammenfassung|tóm tắt|摘要)\b", re.I)
_MOST_WORDS_BEFORE = 120
_MOST_BYLINE_WORDS = 25


def mark_title(sheets: list[Sheet]) -> None:
    first = next((sheet for sheet in sheets if any(block.lines for block in sheet.blocks)), None)
    headings = [block for block in first.blocks if block.label == "section_header"] if first else []
    if not first or not headings:
        return
    size = max(round(block.size, 1) for block in headings)
    rivals = [block for block in headings if round(block.size, 1) == size]
    later = [round(b.size, 1) for s in sheets if s is not first for b in s.blocks if b.label == "section_header"]
    is_cover = len(rivals) > 1 and len(later) > 10 * (later.count(size) + 1)
    title = _most_mentioned(rivals, sheets) if is_cover else rivals[0]
    start = first.blocks.index(title)
    words_before = sum(block.word_count for block in first.blocks[:start] if block.label == "text")
    leads = title is headings[0] and size >= max(later, default=0) and not words_before
    is_unique = leads or len(rivals) + later.count(size) <= 2
    is_numbered = SECTION_NUMBER.match(title.text) or (later and division_of(title))
    if (is_cover or (is_unique and words_before < _MOST_WORDS_BEFORE)) and not is_numbered:
        title.label = "title"
        _tidy_byline(first, start + 1)


def _most_mentioned(rivals: list[Block], sheets: list[Sheet]) -> Block:
    """Of the equally large lines of a cover, the one that the text keeps naming: its subject, not its form."""
    lines = (line for sheet in sheets for block in sheet.blocks if block.label == "text" for line in block.lines)
    mentions = Counter(" ".join([line.text for line in lines]).casefold().split())
    return max(rivals, key=lambda block: mentions[block.lines[0].words[0].text.casefold()] / block.word_count)


def _tidy_byline(sheet: Sheet, start: int) -> None:
    """What stands between a paper's title and its abstract is names and addresses, read author by author."""
    end = next((n for n, block in enumerate(sheet.blocks) if n >= start and _ABSTRACT.match(block.text)), start)
    byline = sheet.blocks[start:end]
    for block in byline:
        if block.label == "section_header":
            block.label = "text"
    if all(block.label == "text" and block.word_count <= _MOST_BYLINE_WORDS for block in byline):
        authors: list[Block] = []
        for block in byline:
            if authors and _is_directly_under(authors[-1], block):
                block.prepend(authors.pop())
            authors.append(block)
        sheet.blocks[start:end] = by_rows(authors)


def _is_directly_under(upper: Block, lower: Block) -> bool:
    return overlap_across(upper.box, lower.box) > 0 and abs(lower.box[1] - upper.box[3]) < 0.5 * lower.size
