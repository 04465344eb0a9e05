"""Retire the documents whose files are gone from the folders that were ingested."""

from collections.abc import Sequence
from pathlib import Path

from pincite.errors import UsageError
from pincite.manifest import InputResult
from pincite.run.inputs import Input
from pincite.run.intake import Found
from pincite.run.writer import Writer
from pincite.spelled import path_of, printable
from pincite.store.catalog import Document


def check_prunable(paths: Sequence[Path], found: Sequence[Found]) -> None:
    """A drive that is not mounted looks like a folder whose every file was deleted."""
    files = [entry.content for entry in found if isinstance(entry, Input) and isinstance(entry.content, Path)]
    for path in paths:
        if not path.exists():
            raise UsageError(f"--prune is refused: {path} is missing")
        if path.is_dir() and not any(file.is_relative_to(path) for file in files):
            raise UsageError(f"--prune is refused: {path} holds no documents")
    if not any(path.is_dir() for path in paths):
        raise UsageError("--prune needs a folder")


def prune(writer: Writer, paths: Sequence[Path], root: Path) -> None:
    folders = [path for path in paths if path.is_dir()]
    seen = {result.document_id for result in writer.manifest.inputs}
    for document in writer.parts.catalog.documents():
        places = _places(document, root)
        under = any(place.is_relative_to(folder) for place in places for folder in folders)
        if under and document.document_id not in seen and all(map(_is_gone, places)):
            writer.make_current(document.document_id, None, document.details)
            writer.report(InputResult(document.document_id, "retired", document.details.location))


def _places(document: Document, root: Path) -> list[Path]:
    """Where its file was last seen, and where it would be if the root has moved since."""
    if not document.details.location or document.details.download:
        return []
    seen_at = path_of(document.details.location)
    named_by_path = printable(seen_at.as_posix()).endswith(f"/{document.document_id}")
    return [seen_at, path_of(printable(root / document.document_id))] if named_by_path else [seen_at]


def _is_gone(path: Path) -> bool:
    """A file that cannot be looked at is not known to be gone."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
