"""Fill a new Chroma folder in a process of its own: `python -m pincite.store.fresh_chroma ORDERS FOLDER`.

Chroma writes uninitialised memory into its vector files, so a process that once held a forgotten text could leave it
there. This one has seen only what the folder is to hold.
"""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any, BinaryIO

from pincite.errors import StoreError
from pincite.store.index import import_chroma


class Orders:
    """Stands in for a Chroma client and its latest collection, and writes down what they are asked to do."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def get_or_create_collection(self, name: str, **settings: Any) -> "Orders":
        pickle.dump((name, settings), self._file)
        return self

    def add(self, **batch: Any) -> None:
        pickle.dump((None, batch), self._file)


def fill_in_new_process(orders: Path, folder: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, str(orders), str(folder)]
    child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2]
        raise StoreError(f"Chroma could not be rebuilt: {cause}")


def _fill(orders: Path, folder: Path) -> None:
    with import_chroma().PersistentClient(folder) as client, orders.open("rb") as file:
        made: dict[str, Any] = {}
        while file.peek(1):
            name, details = pickle.load(file)
            if name:
                latest = made[name] = made.get(name) or client.create_collection(name, **details)
            else:
                latest.add(**details)


if __name__ == "__main__":
    _fill(*map(Path, sys.argv[1:]))
