"""An OCR layer that came with a scan states no confidence, so it is judged by the shape of its words."""

import re

from pincite.read.pdf.page import Page, Word
from pincite.reading import Finding

_MOST_MISSHAPEN = 0.05
_FEWEST_WORDS = 20
_LEAST_KEPT = 0.8
_MISSHAPEN = re.compile(
    r"""[a-z][A-Z]                          # a capital after a small letter
    | [a-z][\d&*<>«»•;:!?,]+[a-z]           # a digit or sign within a word
    | [\^~|\\■] | [A-Za-z][.,]- | -[.-]     # specks read as signs
    | ^\W*[b-df-hj-np-tv-xz]+\W*$           # small letters without a vowel
    """,
    re.VERBOSE,
)
_LETTER = re.compile("[A-Za-z]")


def has_misread_layer(page: Page) -> bool:
    return page.has_ocr_layer and _misshapen_share(page.words) > _MOST_MISSHAPEN


def reads_better(new: list[Word], layer: list[Word]) -> bool:
    """Words that are printed oddly, as in source code, look as misshapen in a second reading, and their layer stays."""
    new_letters, old_letters = (
        sum(letter.isalnum() for word in words for letter in word.text) for words in (new, layer)
    )
    return new_letters >= _LEAST_KEPT * old_letters and _misshapen_share(new) < _misshapen_share(layer) / 2


def layer_findings(page: Page) -> list[Finding]:
    if not page.has_ocr_layer:
        return []
    findings = [Finding("ocr", "the text is the scan's own OCR layer", page.page_no)]
    if has_misread_layer(page):
        detail = f"{_misshapen_share(page.words):.0%} of the words in the scan's own OCR layer look misread"
        findings.append(Finding("ocr_low_confidence", detail, page.page_no))
    return findings


def _misshapen_share(words: list[Word]) -> float:
    spelled = [word.text for word in words if _LETTER.search(word.text)]
    return sum(bool(_MISSHAPEN.search(text)) for text in spelled) / max(len(spelled), _FEWEST_WORDS)
