"""The printed marks that open list items, headings, captions and notes, and that close sentences."""

import re

BULLETS = "•◦▪▫■□●○‣⁃∙·➢➤►▶▸❖◆◇♦✓✔☐☑☒⚫\ue000-\uf8ff"
_COUNTER = r"(?:\d{1,3}|[a-zđA-Z]|[ivx]{2,5}|[IVX]{2,5})"
BULLET = re.compile(rf"[{BULLETS}]|[-–—−*+o](?= |$)")
ENUMERATOR = re.compile(rf"(?:{_COUNTER}[.)]|\({_COUNTER}\)|\[\d{{1,3}}\])(?= |$)")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[A-Z](?:\.\d{1,2})+\.?|[IVX]{1,5}\.|[A-Z]\.)(?= |$)")
NAMED_SECTION = re.compile(
    r"(part|chapter|section|article|item|note|appendix|annex|schedule|phần|chương|mục|điều|kapitel|chapitre|capítulo)"
    r" (?:\d+[A-Z]?|[IVXLC]+|[A-Z])\b",
    re.I,
)
NOTE_MARK = re.compile(r"[*∗†‡§¶]+|\d{1,3}[.)]?(?= )|\((?:\d{1,2}|[a-z])\)|[¹²³⁴⁵⁶⁷⁸⁹]")
CAPTION = re.compile(
    r"(?:(?P<table>tab(?:le|elle|leau|la|ela|\.)|bảng|表)"
    r"|fig(?:ure|ura|\.)?|chart|diagram|graph|exhibit|plate|scheme|photo|map|abb(?:ildung|\.)|hình|biểu đồ|图|図)"
    r" ?(?-i:[A-Z]?[.-]?\d+(?:[.\-–]\d+)*[a-z]?|[IVXL]+|[A-Z])\b(?-i:\s*[.:|–—-]|$|\s+[^a-z\s,;)])",
    re.I,
)
SENTENCE_END = re.compile(r"[.!?:;。！？：؟][\"'”’)\]]*(?: ?\d{1,3})?$")
LEADER = re.compile(r"(?:\. ?){5,}|…{2,}")


def list_marker(text: str) -> str | None:
    found = BULLET.match(text) or ENUMERATOR.match(text)
    return found[0] if found else None
