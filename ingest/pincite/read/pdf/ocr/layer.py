"""A font's text is broken when a sample of its words, read from their pixels, says something else."""

import re
from difflib import SequenceMatcher

from pincite.read.pdf.ocr.judge import words_by_font
from pincite.read.pdf.ocr.models import recognize
from pincite.read.pdf.ocr.render import Rendering
from pincite.read.pdf.page import Page, Word

_SAMPLED_WORDS = 6
_LEAST_AGREEMENT = 0.5
_CHECKABLE = re.compile("[\\x00-\\u024f\\u2010-\\u2122\\ue000-\\uf8ff\\ufffd]{3,}")
"""Words that the recognizer could spell if they were right: it cannot judge another script."""


def broken_words(page: Page, suspects: tuple[list[Word], ...], rendering: Rendering) -> list[Word]:
    """Once one font is broken, those with too few words to raise suspicion are checked too."""
    if not any(_is_broken(words, rendering) for words in suspects):
        return []
    return [word for words in words_by_font(page) if _is_broken(words, rendering) for word in words]


def _is_broken(words: list[Word], page: Rendering) -> bool:
    checkable = (word for word in words if not word.angle and _CHECKABLE.fullmatch(word.text))
    upright = sorted(checkable, key=lambda word: -min(len(word.text), 12))
    agreements = []
    for word in upright[:_SAMPLED_WORDS]:
        margin = 0.2 * word.size
        left, top = (max(0, round((edge - margin) * page.scale)) for edge in (word.left, word.top))
        right, bottom = (max(0, round((edge + margin) * page.scale)) for edge in (word.right, word.bottom))
        if (pixels := page.pixels[top:bottom, left:right]).size:
            seen = "".join(letter.text for letter in recognize(pixels))
            agreements.append(SequenceMatcher(None, seen.lower(), word.text.lower()).ratio())
    return sum(agreements) < _LEAST_AGREEMENT * len(agreements)
