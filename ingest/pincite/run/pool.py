"""Child processes for parsing, so that a crash or a leak costs one document and every core is used.

They are started as `python -m`, not by `multiprocessing`, which would run the user's script again in each.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from pincite.errors import InputError
from pincite.threads import with_threads

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 30
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}

_idle: dict["_Worker", threading.Timer] = {}
_idle_lock = threading.Lock()


class _Worker:
    def __init__(self) -> None:
        self._process: Any = subprocess.Popen(
            # -P keeps the working directory, which may hold the user's own modules, off the import path.
            [sys.executable, "-P", "-m", "pincite.run.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("PINCITE_DEBUG") else subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
        )

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
        try:
            pickle.dump((function, arguments), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.stop()
            raise InputError(f"the process reading it died (exit status {self._process.returncode})") from error

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        with suppress(OSError):
            self._process.stdin.close()


def call(function: Callable[..., R], *arguments: Any) -> R:
    """Run the function in a worker, which is then kept for a while with its imports loaded."""
    worker = _take()
    result, error = worker.call(function, arguments)
    _rest(worker)
    if error:
        raise error
    return result


def in_order(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[tuple[T, Future[R]]]:
    """Each item with its work, which starts at once and stays only a little ahead of the consumer."""
    executor = ThreadPoolExecutor(threads)
    remaining = iter(items)
    ahead = deque((item, executor.submit(work, item)) for _, item in zip(range(2 * threads), remaining, strict=False))

    def results() -> Iterator[tuple[T, Future[R]]]:
        try:
            while ahead:
                yield ahead.popleft()
                ahead.extend((item, executor.submit(work, item)) for _, item in zip([0], remaining, strict=False))
        finally:
            executor.shutdown(wait=False, cancel_futures=True)

    return results()


def spread(processes: int, function: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """`map` over several workers. A short job is done here, with a thread for each, since they are slow to start."""
    batches = list(batches)
    if processes < 2 or len(batches) < 3:
        return map(partial(with_threads, processes, function), batches)
    executor = ThreadPoolExecutor(processes)
    results = executor.map(partial(call, with_threads, max(1, processes // len(batches)), function), batches)
    executor.shutdown(wait=False)
    return results


def _take() -> _Worker:
    with _idle_lock:
        if _idle:
            worker, timer = _idle.popitem()
            timer.cancel()
            return worker
    return _Worker()


def _rest(worker: _Worker) -> None:
    timer = threading.Timer(_IDLE_SECONDS, _dismiss, [worker])
    timer.daemon = True
    with _idle_lock:
        _idle[worker] = timer
    timer.start()


def _dismiss(worker: _Worker) -> None:
    with _idle_lock:
        still_idle = _idle.pop(worker, None)
    if still_idle:
        worker.stop()
