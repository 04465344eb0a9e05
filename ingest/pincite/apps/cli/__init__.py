"""The `pincite` command."""

import atexit
import gc
import logging
import os
import sqlite3
import sys

import typer

from pincite.apps.cli import (
    auditing,
    chatting,
    citing,
    diffing,
    evaluating,
    exporting,
    graphing,
    mcp,
    models,
    reading,
    serving,
    upkeep,
    writing,
)
from pincite.apps.cli.output import MessageHandler
from pincite.errors import PinciteError, UsageError

app = typer.Typer(
    help="Turn documents into chunk records, index them in Chroma, and trace every answer to its source.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(writing.app)
app.add_typer(exporting.app)
app.add_typer(reading.app)
app.add_typer(upkeep.app)
app.add_typer(citing.app)
app.add_typer(chatting.app)
app.add_typer(auditing.app)
app.add_typer(diffing.app)
app.add_typer(evaluating.app)
app.add_typer(graphing.app)
app.add_typer(serving.app)
app.add_typer(mcp.app)
app.add_typer(models.app)


def main() -> None:
    # Importing Chroma makes many objects and no garbage, and at exit nothing is worth collecting.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    log = logging.getLogger("pincite")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="pincite")
    except (PinciteError, OSError, sqlite3.Error) as error:
        if os.environ.get("PINCITE_DEBUG"):
            raise
        log.error("%s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
