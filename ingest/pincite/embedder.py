"""The loaded encoder, shared by all that embeds in this process."""

import logging
import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from pincite.embed.model import ModelSpec

if TYPE_CHECKING:
    from pincite.embed.encoder import Encoder

_loading = threading.Lock()


def shared_encoder(model: ModelSpec) -> "Encoder":
    if model.own:
        from pincite.embed.own_encoder import OwnEncoder

        return OwnEncoder(model)
    with _loading:
        return _load(model)


@lru_cache(maxsize=2)
def _load(model: ModelSpec) -> "Encoder":
    from pincite.embed.encoder import load_encoder

    return load_encoder(model, logging.getLogger("pincite").info)
