"""What a file's bytes hold, whatever its name says."""

import unicodedata
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import filetype
from charset_normalizer import CharsetMatch, from_bytes

from pincite.errors import InputError

_FOLDERS = {".docx": "word/", ".pptx": "ppt/", ".xlsx": "xl/", ".xlsm": "xl/", ".epub": "META-INF/container.xml"}
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ZIP_ENCRYPTED_FLAG = 1
# Unicode and what Windows saves. The DOS, Mac and mainframe code pages would only win by mistake on short files.
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"),
]
# Odd text is still text: keep every encoding that can decode it.
_ANY_MESS = 10.0
_WESTERN_HEAD_START = 0.02


def check_content(data: bytes, suffix: str) -> None:
    """Refuses a file that is empty, truncated, encrypted or of another format than `suffix`."""
    if not data or data.isspace():
        raise InputError("the file is empty")
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("the file is encrypted; save a copy without the password")
        raise InputError(f"named {suffix} but is an Office 97-2003 file; save it again as {suffix}")
    if data.startswith(_ZIP):
        _check_archive(data, suffix)
    elif found := _binary_type(data):
        raise InputError(f"named {suffix} but is a {found.upper()} file")
    elif suffix in _FOLDERS:
        raise InputError(f"named {suffix} but is not a ZIP archive, as every {suffix} file is")


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that a page names for itself. It may be out of date."""
    encodings = [*_ENCODINGS, declared] if declared else _ENCODINGS
    matches = from_bytes(data, cp_isolation=encodings, threshold=_ANY_MESS, preemptive_behaviour=False)
    match = min(matches, key=lambda each: _rank(each, declared), default=None)
    if match is None or "\0" in (text := str(match).rstrip("\0\x1a")):
        raise InputError("not text in a known encoding; save it as UTF-8")
    text = tidy(text.lstrip("\ufeff"))
    if not text.strip():
        raise InputError("the file is empty")
    return text


def tidy(text: str) -> str:
    """One spelling for line ends, spaces and accents that look alike."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))


def _rank(match: CharsetMatch, declared: str | None) -> tuple[bool, bool, float]:
    """The library's own order can put a code page before valid UTF-8, and breaks ties against the commonest one."""
    names = match.could_be_from_charset
    is_utf8 = ("utf_8" in names or "ascii" in names) and "\0" not in str(match).rstrip("\0")
    doubt = match.chaos - match.coherence / 2 - _WESTERN_HEAD_START * ("cp1252" in names)
    return not is_utf8, declared not in names, doubt


def _binary_type(data: bytes) -> str | None:
    extension = filetype.guess_extension(data)
    # Some signatures are also how text can start: "BMI,Age" is no bitmap.
    return extension if extension in ("pdf", "rtf") or b"\0" in data[:1024] else None


def _check_archive(data: bytes, suffix: str) -> None:
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = archive.infolist()
    except BadZipFile as error:
        raise InputError("the file is truncated or damaged: its ZIP directory cannot be read") from error
    if any(member.flag_bits & _ZIP_ENCRYPTED_FLAG for member in members):
        raise InputError("the file is encrypted; save a copy without the password")
    held = [kind for kind, folder in _FOLDERS.items() if any(m.filename.startswith(folder) for m in members)]
    if suffix not in held:
        raise InputError(f"named {suffix} but is a {held[0][1:].upper() if held else 'ZIP'} file")
