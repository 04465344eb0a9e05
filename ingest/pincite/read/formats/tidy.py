"""One spelling for what looks alike in text."""

import re
import unicodedata

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NUL_BETWEEN_WORDS = re.compile(r"(?<=\w)\0+(?=\w)")


def tidy(text: str) -> str:
    """Line ends, spaces and accents, without padding NULs or a terminal's colours."""
    if not text.isprintable():
        text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
        if "\0" in text:
            text = _NUL_BETWEEN_WORDS.sub(" ", text).replace("\0", "")
    return unicodedata.normalize("NFC", text)
