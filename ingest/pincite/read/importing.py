"""Imports docling-core without the libraries that it loads at once and that reading and chunking never call."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_PUT_OFF = ("pandas", "cv2", "semchunk", "huggingface_hub")


def import_lightly(module: str) -> None:
    """The module keeps stand-ins, which import those libraries on first use. Later imports get the real ones.

    Only in a worker, which blocks transformers. Elsewhere that library or another thread could meet a stand-in.
    """
    if module in sys.modules or sys.modules.get("transformers", "not blocked") is not None:
        return
    stand_ins = {name: _StandIn(name) for name in _PUT_OFF if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        import_module(module)
    finally:
        for name in stand_ins:
            del sys.modules[name]


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if sys.modules.get(self.__name__) is not self:
            return getattr(import_module(self.__name__), name)
        if name.startswith("__"):
            raise AttributeError(name)
        # During the import, names are only put in annotations or kept to be called later.
        return lambda *arguments, **options: getattr(import_module(self.__name__), name)(*arguments, **options)
