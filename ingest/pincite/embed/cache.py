"""The folder, shared by all stores of one user, that holds whatever can be made again from a model."""

import hashlib
import os
from pathlib import Path

from pincite.errors import ModelError


def cache_folder(kind: str) -> Path:
    """The subfolder for one kind of entry, created if need be."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("PINCITE_CACHE") or user_cache_path("pincite")).absolute() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ModelError(
            f"cannot create {folder} ({error.strerror}): set PINCITE_CACHE to a writable folder"
        ) from error
    return folder


def digest(*parts: object) -> str:
    """A short name for these values, fit for a file."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
