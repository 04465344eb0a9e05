"""From what the caller names to the documents it means: walking folders, pairing Docling JSON, giving ids."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from pincite.manifest import Download, InputResult, Metadata
from pincite.read.source import SUFFIXES, binary_hash, suffix_of
from pincite.settings import MB, Limits
from pincite.spelled import printable
from pincite.store.folder import hash_file, is_store


class Input(Struct):
    document_id: str
    name: str
    content: Path | bytes
    supplied: Path | bytes | None = None
    """A Docling JSON that is read in the content's place."""
    metadata: Metadata | None = None
    """None keeps what the document has."""
    download: Download | None = None

    @property
    def location(self) -> str | None:
        if self.download:
            return self.download.url
        return printable(self.content) if isinstance(self.content, Path) else None


class _Origin(Struct):
    binary_hash: int = 0
    filename: str = ""


class _Header(Struct):
    schema_name: str = ""
    origin: _Origin | None = None


def document_id_of(path: Path, root: Path) -> str:
    return printable((path.relative_to(root) if path.is_relative_to(root) else path).as_posix())


def find_inputs(paths: Iterable[Path], root: Path, limits: Limits) -> list[Input | InputResult]:
    """Each document once, and a result for each path that gives none."""
    found: dict[str, Input | InputResult] = {}
    for given in paths:
        for path, passed_over in _walk(given) if given.is_dir() else [(given, None)]:
            entry = _entry(path, root, limits, passed_over, named=path == given)
            if entry.document_id not in found or entry.supplied:
                found[entry.document_id] = entry
    return list(found.values())


def _entry(path: Path, root: Path, limits: Limits, passed_over: str | None, named: bool) -> Input | InputResult:
    document_id = document_id_of(path, root)
    if passed_over:
        return InputResult(document_id, "skipped", reason=passed_over)
    if not path.is_file():
        return InputResult(document_id, "failed", reason="not a regular file" if path.exists() else "no such file")
    header = _json_header(path, limits) if suffix_of(path.name) == ".json" else None
    if header and header.schema_name != "DoclingDocument" and not named:
        return InputResult(document_id, "skipped", reason="not a Docling JSON")
    if header and header.origin and (pdf := _pdf_beside(path, header.origin, named)):
        return Input(document_id_of(pdf, root), printable(pdf.name), pdf, supplied=path)
    return Input(document_id, printable(path.name), path)


def _walk(top: Path) -> Iterator[tuple[Path, str | None]]:
    """Each file under a folder, with the reason if it is not to be read."""
    pending = [top]
    while pending:
        folder = pending.pop()
        if is_store(folder):
            continue
        try:
            # A name that starts with ~$ is the lock file of an open Office document.
            entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))
        except OSError:
            yield folder, None
            continue
        pending += (entry for entry in reversed(entries) if entry.is_dir() and not entry.is_symlink())
        for entry in entries:
            if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(top):
                yield entry, "a link that leaves the folder"
            elif not entry.is_dir():
                yield entry, None if suffix_of(entry.name) in SUFFIXES else "not a format that pincite reads"


def _json_header(path: Path, limits: Limits) -> _Header | None:
    """None if the file is too large or damaged, which is reported when its turn comes."""
    try:
        if path.stat().st_size > limits.max_file_mb * MB:
            return None
        return msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=_Header)
    except msgspec.ValidationError:
        return _Header()
    except (msgspec.DecodeError, OSError, RecursionError):
        return None


def _pdf_beside(json_path: Path, origin: _Origin, may_be_link: bool) -> Path | None:
    for name in dict.fromkeys((f"{json_path.stem}.pdf", f"{json_path.stem}.PDF", Path(origin.filename).name)):
        pdf = json_path.parent / name
        usable = suffix_of(name) == ".pdf" and os.access(pdf, os.R_OK) and (may_be_link or not pdf.is_symlink())
        if usable and pdf.is_file() and binary_hash(hash_file(pdf)) == origin.binary_hash:
            return pdf
    return None
