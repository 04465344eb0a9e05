"""One spelling for a path. A file name need not be valid Unicode, but all that is stored or printed must be."""

import os
import re
from pathlib import Path

_SPELLED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")


def absolute(path: str | os.PathLike[str]) -> Path:
    """Links among the folders are followed, so that a file has one path. A link to a file keeps its own name."""
    given = Path(path).expanduser().absolute()
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name


def printable(name: str | Path) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def path_of(location: str) -> Path:
    """Undoes `printable`, unless a file is really named with such a backslash."""
    if os.name == "nt" or os.path.lexists(location):
        return Path(location)
    return Path(_SPELLED_BYTE.sub(lambda byte: os.fsdecode(bytes.fromhex(byte[1])), location))
