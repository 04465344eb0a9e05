"""The printed marks that open list items, headings, captions and notes, and that close sentences."""

import re

BULLETS = "•◦▪▫■□●○‣⁃∙·➢➤►▶▸❖◆◇♦✓✔☐☑☒⚫\ue000-\uf8ff"
_COUNTER = r"(?:\d{1,3}|[a-zđA-Z]|[ivx]{2,5}|[IVX]{2,5})"
BULLET = re.compile(rf"[{BULLETS}]|[-–—−*+o](?= |$)")
ENUMERATOR = re.compile(rf"(?:{_COUNTER}[.)]|\({_COUNTER}\)|\[\d{{1,3}}\])(?= |$)")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[A-Z](?:\.\d{1,2})+\.?|[IVX]{1,5}\.|[A-Z]\.)(?= |$)")
_DIVISIONS = (
    "part phần partie teil parte",
    "chapter chương kapitel chapitre capítulo appendix annex",
    "section mục abschnitt",
    "article item điều artikel artículo",
    "note schedule",
)
DIVISION_RANKS = {name: rank for rank, names in enumerate(_DIVISIONS) for name in names.split()}
NAMED_SECTION = re.compile(rf"({'|'.join(DIVISION_RANKS)}) (\d{{1,4}}(?:\.\d+)*[A-Z]?|[IVXLC]+|[A-Z])\b", re.I)
PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?i:(?:page|p\.|trang|seite|página) ?)?((?:[A-Z]-)?\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:/|of|de|von) ?\d+)?[-–—|\]) ]*"
)
UNITS = re.compile(r"\b(?:(?:in|of) (?:thousands|millions|billions|percent)|units?:|đơn vị)|\((?:m|b)illions", re.I)
NOTE_MARK = re.compile(r"[*∗†‡§¶]+|\d{1,3}[.)]?(?= )|\((?:\d{1,2}|[a-z])\)|[¹²³⁴⁵⁶⁷⁸⁹]")
CAPTION = re.compile(
    r"(?:(?P<table>tab(?:le|elle|leau|la|ela|\.)|bảng|表)"
    r"|fig(?:ure|ura|\.)?|chart|diagram|graph|exhibit|plate|scheme|photo|map|abb(?:ildung|\.)|hình|biểu đồ|图|図)"
    r" ?(?-i:[A-Z]?[.-]?\d+(?:[.\-–]\d+)*[a-z]?|[IVXL]+|[A-Z])\b(?-i:\s*[.:|–—-]|$|\s+[^a-z\s,;)])",
    re.I,
)
SENTENCE_END = re.compile(r"[.!?:;。！？：؟][\"'”’)\]]*(?: ?\d{1,3})?$")
HEADING_TAGS = frozenset(["Title", "H", "H1", "H2", "H3", "H4", "H5", "H6"])
LEADER = re.compile(r"(?:\. ?){5,}|…{2,}")


def list_marker(text: str) -> str | None:
    found = BULLET.match(text) or ENUMERATOR.match(text)
    return found[0] if found else None


def is_units_line(text: str) -> bool:
    """A remark in brackets, or a few words that name a scale."""
    if text.startswith("(") and text.endswith(")"):
        return text.count(" ") < 25
    return text.count(" ") < 15 and not text.endswith(".") and bool(UNITS.search(text))
