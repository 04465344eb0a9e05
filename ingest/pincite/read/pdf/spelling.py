"""Words get the letters that a reader sees, on the evidence of their code points."""

import re
import unicodedata

from pincite.read.pdf.page import Page

_ACCENTS = dict(
    zip("´¨ˆ˜¯˘˙˚˝ˇ¸`", "\u0301\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0300", strict=True)
)
_ACCENT_DRAWN_APART = re.compile(r"([´¨ˆ˜¯˘˙˚˝ˇ¸]|(?<=[a-z])`(?=[aeiou]))([A-Za-zı])")
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\uffff]")
_PRIVATE_SYMBOLS = str.maketrans("\uf0b7\uf0a7\uf0d8\uf076\uf0fc\uf06e\uf06c\uf0a8\uf0fe\uf02d", "•▪➢❖✓■●☐☑−")


def respell(page: Page) -> None:
    for word in page.words:
        if not (word.text.isascii() and word.text.isprintable()):
            word.text = spelled(word.text)
    readable = [word for word in page.words if word.text]
    if lost := len(page.words) - len(readable):
        page.left_out["no_unicode"] = lost
        page.words = readable


def spelled(text: str) -> str:
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _CONTROLS.sub("", text).translate(_PRIVATE_SYMBOLS)
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = _ACCENT_DRAWN_APART.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], text)
    return unicodedata.normalize("NFC", text).strip()
