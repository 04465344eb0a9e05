"""A heading is a short block that is bookmarked, or set larger, bolder or otherwise apart from the body type."""

import re
from collections import Counter

from pincite.read.pdf.block import Block, Sheet, overlap_across, overlap_down
from pincite.read.pdf.body import BodyType
from pincite.read.pdf.captions import is_units_line
from pincite.read.pdf.marks import BULLET, CAPTION, LEADER, NAMED_SECTION, SECTION_NUMBER, SENTENCE_END

_LARGER = 1.12
_DISPLAY = 1.35
_SMALLER = 0.85
_MOST_WORDS = 24
_MOST_PLAIN_WORDS = 10
_LETTERS = re.compile(r"[^\W\d_]{2}")
_ABSTRACT = re.compile(r"(?:abstract|résumé|resumo|resumen|zusammenfassung|tóm tắt|摘要)\b", re.I)


def mark_headings(sheets: list[Sheet], body: BodyType, bookmarked: dict[Block, int]) -> None:
    for sheet in sheets:
        flow = [block for block in sheet.blocks if block.label not in ("page_header", "page_footer")]
        for n, block in enumerate(flow):
            before, after = flow[n - 1] if n else None, flow[n + 1] if n + 1 < len(flow) else None
            if block in bookmarked or (block.label == "text" and _is_heading(block, before, after, body)):
                block.label = "section_header"
    _mark_title(sheets)


def _is_heading(block: Block, before: Block | None, after: Block | None, body: BodyType) -> bool:
    if not _reads_as_heading(block) or _is_contents_entry(block, after):
        return False
    line, text = block.lines[0], block.text
    scale = max(word.size for word in line.words[:2]) / body.size if text.isupper() else line.size / body.size
    numbered = bool(SECTION_NUMBER.match(text) or NAMED_SECTION.match(text))
    is_sentence = text[-1] in ".;," and block.word_count > (14 if numbered else 5)
    if scale >= _DISPLAY:
        return not is_sentence
    if is_sentence or scale < _SMALLER or (text[0].islower() and scale < _LARGER and not line.bold):
        return False
    if all(line.bold for line in block.lines) and not body.bold:
        return len(block.lines) <= 2 or scale >= _LARGER or block.word_count <= 18
    if scale >= _LARGER:
        return len(block.lines) <= 2 and text[-1] not in ".,;"
    if len(block.lines) > 1 or block.word_count > _MOST_PLAIN_WORDS or SENTENCE_END.search(text):
        return False
    # In the body's size and weight, it needs a face or capitals of its own, space above, and text to head.
    other_face = line.font != body.font and all(word.font == line.font for word in line.words[numbered:])
    stands_out = text.isupper() or other_face or bool(re.match(r"\d+\.\d+\.? [A-Z]", text))
    return stands_out and scale > 0.93 - 0.1 * text.isupper() and _heads(block, before, after, numbered)


def _reads_as_heading(block: Block) -> bool:
    text = block.text
    if len(block.lines) > 4 or block.word_count > _MOST_WORDS or len(text) > 200 or block.lines[0].words[0].angle:
        return False
    if BULLET.match(text) or LEADER.search(text) or CAPTION.match(text) or is_units_line(block):
        return False
    return bool(_LETTERS.search(text)) and not re.search(r"\w@\w|://|=", text)


def _is_contents_entry(block: Block, after: Block | None) -> bool:
    """Its page number stands beside it."""
    return bool(after and after.lines and after.text.isdigit() and overlap_down(block.box, after.box) > 0)


def _heads(block: Block, before: Block | None, after: Block | None, numbered: bool) -> bool:
    if after is None or overlap_across(block.box, after.box) <= 0:
        return False
    below = after.box[1] - block.box[3]
    above = block.box[1] - before.box[3] if before and before.box[3] <= block.box[1] + 2 else 3 * block.size
    has_text = after.word_count > _MOST_PLAIN_WORDS or after.label == "table" or numbered
    return has_text and 0 <= below < 2.5 * block.size and above > max(0.6 * block.size, 0.9 * below)


def _mark_title(sheets: list[Sheet]) -> None:
    """The largest heading near the start of the first page, where later headings do not share its size."""
    first = next((sheet for sheet in sheets if any(block.lines for block in sheet.blocks)), None)
    headings = [block for block in first.blocks if block.label == "section_header"] if first else []
    if not first or not headings:
        return
    title = max(headings, key=lambda block: round(block.size, 1))
    sizes = Counter(round(b.size, 1) for sheet in sheets for b in sheet.blocks if b.label == "section_header")
    before = first.blocks[: first.blocks.index(title)]
    words_before = sum(block.word_count for block in before if block.label == "text")
    is_unique = sizes[round(title.size, 1)] <= 2 or (
        title is headings[0] and title.size >= max(sizes) and not words_before
    )
    if is_unique and words_before < 120 and not SECTION_NUMBER.match(title.text):
        title.label = "title"
        _unmark_byline(first.blocks[len(before) + 1 :])


def _unmark_byline(after_title: list[Block]) -> None:
    """What stands between a paper's title and its abstract is names, addresses and dates, however it is set."""
    abstract = next((n for n, block in enumerate(after_title) if _ABSTRACT.match(block.text)), 0)
    for block in after_title[:abstract]:
        if block.label == "section_header":
            block.label = "text"
