"""The command that writes a stored document in another format."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from pincite import api
from pincite.apps.cli import options as shared
from pincite.apps.cli.output import print_json, say
from pincite.spelled import printable

app = Typer()


@app.command()
def export(
    document: Annotated[str, Argument(help="An id or a file name.", show_default=False)],
    out: shared.OutPath = Path(),
    to: shared.OutFormat = None,
    pages: shared.OutPages = None,
    store: shared.StorePath = None,
    password: shared.Password = None,
    as_json: shared.AsJson = False,
) -> None:
    """Write a stored document, its tables or its records in another format."""
    with api.Store(store) as opened:
        paths = opened.export(document, out, to=to, pages=shared.parse_pages(pages), password=password)
    written = [printable(path) for path in paths]
    if as_json:
        print_json(written)
    else:
        for path in written:
            say(path)
