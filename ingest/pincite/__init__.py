"""Documents in, validated chunk records out, each traceable to its line or table cell."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pincite.errors import InputError, ModelError, NotFoundError, PinciteError, StoreError, UsageError

if TYPE_CHECKING:
    from pincite.api import Store
    from pincite.embed.own import Embedder, Endpoint
    from pincite.query.cite import Citation
    from pincite.query.locate.match import Match
    from pincite.query.search import Hit
    from pincite.record import Record, Region
    from pincite.settings import Limits
    from pincite.storeless import build_records, convert

__all__ = [
    "Citation",
    "Embedder",
    "Endpoint",
    "Hit",
    "InputError",
    "Limits",
    "Match",
    "ModelError",
    "NotFoundError",
    "PinciteError",
    "Record",
    "Region",
    "Store",
    "StoreError",
    "UsageError",
    "build_records",
    "convert",
]

_HOMES = {
    "Citation": "query.cite",
    "Embedder": "embed.own",
    "Endpoint": "embed.own",
    "Hit": "query.search",
    "Limits": "settings",
    "Match": "query.locate.match",
    "Record": "record",
    "Region": "record",
    "Store": "api",
    "build_records": "storeless",
    "convert": "storeless",
}


def __getattr__(name: str) -> Any:
    """Imported when first used, so that a worker process loads only its own part of the package."""
    if name not in _HOMES:
        raise AttributeError(f"module 'pincite' has no attribute {name!r}")
    return getattr(import_module(f"pincite.{_HOMES[name]}"), name)
