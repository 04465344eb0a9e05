"""A worker process: it answers pickled calls on standard input until that closes."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from typing import Any

from pincite.errors import InputError, PinciteError


def serve() -> None:
    calls, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a parser prints must not reach the answers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what an interrupt means.
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()
    # docling-core imports transformers, and so torch, wherever it can: seconds that only the model engines
    # need. They lift this block, and start the collector again, in read/engines/models.py.
    sys.modules["transformers"] = None  # type: ignore[assignment]
    while calls.peek(1):
        # A parse makes millions of objects and few cycles, so collecting during it is wasted time.
        gc.disable()
        pickle.dump(_answer(calls), answers)
        answers.flush()
        gc.collect(1)
        gc.enable()
    os._exit(0)


def _answer(calls: Any) -> tuple[Any, PinciteError | None]:
    try:
        function, arguments = pickle.load(calls)
        return function(*arguments), None
    except PinciteError as error:
        return None, error
    except Exception as error:
        if os.environ.get("PINCITE_DEBUG"):
            sys.excepthook(*sys.exc_info())
        cause = str(error).strip().partition("\n")[0]
        return None, InputError(f"it could not be read ({type(error).__name__}: {cause})")


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    serve()
