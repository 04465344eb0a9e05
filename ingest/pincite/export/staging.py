"""An export's files appear whole or not at all, and never in place of an input or inside a store."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pincite.errors import InputError
from pincite.store.folder import is_store

T = TypeVar("T")


def write_staged(folder: Path, inputs: Collection[Path], write: Callable[[Path], T]) -> tuple[list[Path], T]:
    """`write` fills an empty folder, whose files then move to `folder`. Returns those at its top, and the result."""
    _refuse_store(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".pincite-", dir=folder) as scratch:
        result = write(Path(scratch))
        drafts = sorted((path for path in Path(scratch).rglob("*") if path.is_file()), key=_moving_order)
        targets = [folder / draft.relative_to(scratch) for draft in drafts]
        for target in targets:
            _check(target, inputs)
        for draft, target in zip(drafts, targets, strict=True):
            target.parent.mkdir(exist_ok=True)
            draft.replace(target)
    return [target for target in targets if target.parent == folder], result


def _moving_order(path: Path) -> tuple[int, str]:
    """Pictures come before the file that shows them, and table 2 before table 10."""
    return -len(path.parts), re.sub(r"\d+", lambda number: number[0].zfill(9), path.name)


def _check(target: Path, inputs: Collection[Path]) -> None:
    _refuse_store(target.parent)
    if target.is_dir() or target.parent.is_file():
        raise InputError(f"{target} cannot be written: a folder or file of that name is in the way")
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise InputError(f"{target} is an input; write to another name or folder")


def _refuse_store(folder: Path) -> None:
    folder = folder.resolve()
    if store := next(filter(is_store, (folder, *folder.parents)), None):
        raise InputError(f"nothing is exported into the store {store}; name a place outside it")
