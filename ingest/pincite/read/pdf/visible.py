"""Words that a reader cannot see are counted and left out, on the evidence of their ink, place and background."""

from collections import Counter

import numpy as np

from pincite.geometry import area
from pincite.read.pdf.page import Page, Word

_SCAN_COVER = 0.5


def keep_visible(page: Page, inked: list[tuple[Word, str]]) -> None:
    """Sets the page's words. Inkless text over an image is a scan's OCR layer, and stays."""
    left_out: Counter[str] = Counter()
    coloured = [fill.box for fill in page.fills if fill.colour != "ffffff"]
    backgrounds = {
        "none": np.array(page.images + page.drawings).reshape(-1, 4),
        "white": np.array(page.images + page.drawings + coloured).reshape(-1, 4),
    }
    scanned = sum(map(area, page.images)) > _SCAN_COVER * page.width * page.height
    drawn: dict[str, Word] = {}
    for word, ink in inked:
        if word.right < 0 or word.bottom < 0 or word.left > page.width or word.top > page.height:
            left_out["off_page"] += 1
        elif ink != "dark" and not scanned and not _lies_on(word, backgrounds[ink]):
            left_out["invisible"] += 1
        elif word.text in drawn and _overprints(word, drawn[word.text]):
            left_out["overprinted"] += 1
        else:
            drawn[word.text] = word
            page.words.append(word)
    page.left_out = dict(left_out)


def _lies_on(word: Word, boxes: np.ndarray) -> bool:
    left, top, right, bottom = boxes.T
    return bool(((left < word.right) & (word.left < right) & (top < word.bottom) & (word.top < bottom)).any())


def _overprints(word: Word, other: Word) -> bool:
    """Bold and shadows are faked by drawing a word again, a hair's breadth away."""
    return abs(word.top - other.top) < 0.2 * word.size and abs(word.left - other.left) < 0.3 * min(
        word.size, word.right - word.left
    )
