"""Bytes to text, and the doubt that is left where a file does not say how."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

import chardet
from bs4.dammit import EncodingDetector

from pincite.errors import InputError
from pincite.reading import Finding

# What Windows saves. The DOS, Mac and mainframe code pages would only win by mistake on short files.
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1259)), "cp874", "cp932", "cp949", "cp950", "gb18030")
_WESTERN_HEAD_START = 0.01
"""Enough to decide only where there is next to no evidence."""
_SURE_LEAD = 0.025
"""How far a guess's confidence must be above that of any other reading to go without a finding."""
_SAMPLE_BYTES = 20_000
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NUL_BETWEEN_WORDS = re.compile(r"(?<=\w)\0+(?=\w)")


class Decoded(NamedTuple):
    text: str
    findings: list[Finding]


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """`declared` is the encoding that a page names for itself. It may be out of date."""
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    if encoding := (marked != "utf-8" and marked) or _unmarked_wide_encoding(data):
        text, findings = _decode_unicode(data, encoding)
    else:
        text, findings = _decode_narrow(data.rstrip(b"\0\x1a"), declared)
    text = tidy(text.lstrip("\ufeff"))
    if not text.strip():
        raise InputError("the file is empty")
    return Decoded(text, findings)


def tidy(text: str) -> str:
    """One spelling for line ends, spaces and accents that look alike, without padding NULs or a terminal's colours."""
    if not text.isprintable():
        text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
        if "\0" in text:
            text = _NUL_BETWEEN_WORDS.sub(" ", text).replace("\0", "")
    return unicodedata.normalize("NFC", text)


def _unmarked_wide_encoding(data: bytes) -> str | None:
    encoding = chardet.detect(data[:_SAMPLE_BYTES], compat_names=False)["encoding"] if b"\0" in data else None
    return encoding if encoding and encoding.startswith(("utf-16", "utf-32")) else None


def _decode_narrow(data: bytes, declared: str | None) -> Decoded:
    if b"\0" in data and not chardet.detect(data[:_SAMPLE_BYTES].replace(b"\0", b" "))["encoding"]:
        raise InputError("not text in a known encoding; save it as UTF-8")
    with suppress(UnicodeError):
        return Decoded(data.decode(), [])
    valid = data.decode(errors="ignore")
    if len(valid) - len(valid.encode("ascii", "ignore")) > len(data) - len(valid.encode()):
        # More of its accents and signs are sound UTF-8 than not, as in a file that was cut short.
        return _decode_unicode(data, "utf-8")
    if declared and not declared.startswith("utf"):
        with suppress(UnicodeError, LookupError):
            return Decoded(data.decode(declared), [])
    return _guess(data)


def _decode_unicode(data: bytes, encoding: str) -> Decoded:
    with suppress(UnicodeError):
        return Decoded(data.decode(encoding), [])
    return Decoded(
        data.decode(encoding, "replace"), [Finding("invalid_bytes", f"bytes that are not {encoding} became �")]
    )


def _guess(data: bytes) -> Decoded:
    """Only the lines with other bytes than ASCII tell one code page from another."""
    sample = b"\n".join(line for line in data.replace(b"\0", b" ").splitlines() if not line.isascii())
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False)
    scores = {name: guess["confidence"] for guess in guesses if (name := guess["encoding"]) and _decodes(sample, name)}
    if not scores:
        raise InputError("not text in a known encoding; save it as UTF-8")
    best, *others = sorted(
        scores, key=lambda name: scores[name] + _WESTERN_HEAD_START * (name == "cp1252"), reverse=True
    )
    close = (name for name in others if scores[best] - scores[name] < _SURE_LEAD)
    rival = next((name for name in close if sample.decode(name) != sample.decode(best)), None)
    doubt = Finding(f"encoding_guessed_{best}", f"read as {best}, but it may be {rival}; save it as UTF-8")
    return Decoded(data.decode(best), [doubt] if rival else [])


def _decodes(data: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        return bool(data.decode(encoding))
    return False
