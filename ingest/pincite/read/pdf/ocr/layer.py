"""A font's text is broken when a sample of its words, read from their pixels, says something else."""

from difflib import SequenceMatcher

from pincite.read.pdf.ocr.models import recognize
from pincite.read.pdf.ocr.render import Rendering
from pincite.read.pdf.page import Word

_SAMPLED_WORDS = 6
_LEAST_AGREEMENT = 0.5


def is_broken(words: list[Word], page: Rendering) -> bool:
    upright = sorted((word for word in words if not word.angle), key=lambda word: -min(len(word.text), 12))
    agreements = []
    for word in upright[:_SAMPLED_WORDS]:
        margin = 0.2 * word.size
        left, top = (max(0, round((edge - margin) * page.scale)) for edge in (word.left, word.top))
        right, bottom = (max(0, round((edge + margin) * page.scale)) for edge in (word.right, word.bottom))
        if (pixels := page.pixels[top:bottom, left:right]).size:
            seen = "".join(letter.text for letter in recognize(pixels))
            agreements.append(SequenceMatcher(None, seen.lower(), word.text.lower()).ratio())
    return sum(agreements) < _LEAST_AGREEMENT * len(agreements)
