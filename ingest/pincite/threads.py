"""How many threads a piece of work may use. Whoever spreads work over processes says so, and the work asks."""

import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

allowed_threads: ContextVar[int] = ContextVar("allowed_threads", default=0)
"""0 leaves the choice to the library."""


def with_threads(threads: int, function: Callable[[T], R], argument: T) -> R:
    token = allowed_threads.set(threads)
    try:
        return function(argument)
    finally:
        allowed_threads.reset(token)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
