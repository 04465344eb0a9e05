"""Results to standard output; progress and errors to standard error. Document text is never read as markup."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from pincite.run.writer import OnProgress, Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(prefix + harmless(record.getMessage()), file=sys.stderr)


def harmless(text: str) -> str:
    """Without the control characters through which a document could command the terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(harmless(text))


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    listed = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, header in enumerate(headers):
        numeric = all(isinstance(row[column], int | float) for row in listed)
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in listed:
        table.add_row(*(Text(harmless(str(value))) for value in row))
    # A pipe has no width, and folding would break the ids in it.
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bars() -> Iterator["OnProgress | None"]:
    """One bar for each stage, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description:<10}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[name]}", markup=False),
        console=Console(stderr=True),
        transient=True,
    )
    tasks: dict[str, progress.TaskID] = {}

    def show(event: "Progress") -> None:
        if event.stage not in tasks:
            tasks[event.stage] = bars.add_task(event.stage, name="")
        bars.update(tasks[event.stage], completed=event.done, total=event.total, name=harmless(event.document_id))

    with bars:
        yield show
