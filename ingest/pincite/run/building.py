"""Build many documents in worker processes, and hand them over in order."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from typing import TypeVar

from pincite.build import Built, Job, build
from pincite.embedder import shared_encoder
from pincite.recipe import Recipe
from pincite.run import pool
from pincite.settings import Limits
from pincite.store.index import import_chroma
from pincite.threads import cores

T = TypeVar("T")
R = TypeVar("R")

BuildJob = Callable[[Job], Built]


def build_each(
    work: Callable[[T, BuildJob], R], items: Sequence[T], recipe: Recipe, limits: Limits
) -> AbstractContextManager[Iterator[tuple[T, Future[R]]]]:
    """`work` runs in a thread, with an item and the function that builds a job. Few documents share out the cores."""
    at_once = cores() if recipe.read.engine == "fast" else 1  # Each worker would load an engine's models.
    map_batches = pool.spreading(max(1, cores() // max(1, len(items))), limits)

    def build_job(job: Job) -> Built:
        return pool.call(build, job, map_batches, limits=limits)

    return pool.in_order(lambda item: work(item, build_job), items, at_once)


def load_meanwhile(recipe: Recipe) -> None:
    """Load the model and Chroma while the first document is read. A failure comes again where they are used."""

    def load() -> None:
        with suppress(Exception):
            shared_encoder(recipe.model)
            import_chroma()

    threading.Thread(target=load).start()
