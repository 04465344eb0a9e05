"""The line that tells each chunk which document it is from."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,7}$", re.IGNORECASE)
_SERIAL = re.compile(r"[0-9a-f]{12,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def name_line(document_id: str) -> str:
    """The file's name as words. A name without a word in it, such as a hash or a date, would only cost tokens."""
    path = unquote(document_id.partition("?")[0]) if "://" in document_id else document_id
    stem = _SERIAL.sub(" ", _SUFFIX.sub("", PurePosixPath(path).name))
    return " ".join(re.split(r"[\s_-]+", stem)).strip() if re.search(r"[^\W\d_]{2}|\d[A-Z]", stem) else ""
