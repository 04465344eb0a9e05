"""Docling's objects in half the memory."""

from functools import cache
from typing import TypeVar

from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)


def slim(model: Model) -> Model:
    """pydantic gives each object a set of the fields that were given, as large as the rest of it. These share one."""
    object.__setattr__(model, "__pydantic_fields_set__", _all_fields(type(model)))
    return model


@cache
def _all_fields(kind: type[BaseModel]) -> set[str]:
    return set(kind.model_fields)
