"""The folder that document ids are relative to."""

import os
from pathlib import Path

from pincite.errors import UsageError
from pincite.spelled import path_of, printable
from pincite.store.parts import Parts


def settle_root(parts: Parts, asked: Path | None) -> Path:
    """The saved root. If that is gone, the store was moved along with its documents, and the root moved with it."""
    store = parts.folder.path
    saved = parts.catalog.setting("root", tuple[str, str])
    if asked and not asked.is_dir():
        raise UsageError(f"the root {asked} is not a folder")
    if saved and not asked and path_of(saved[0]).is_dir():
        return path_of(saved[0])
    root = asked or ((store / path_of(saved[1])).resolve() if saved else store.parent)
    from_store = os.path.relpath(root, store) if root.drive == store.drive else root
    parts.catalog.save_setting("root", (printable(root), printable(from_store)))
    return root
