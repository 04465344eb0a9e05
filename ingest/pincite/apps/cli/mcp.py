"""The command that serves a store to an MCP client."""

from typing import Annotated

from typer import Option, Typer

from pincite.api import Store
from pincite.apps.cli import options as shared

app = Typer()


@app.command()
def mcp(
    store: shared.StorePath = None,
    group: Annotated[list[str] | None, Option(help="Also serve this group's documents. Repeatable.")] = None,
    mode: shared.SearchMode = None,
    password: shared.Password = None,
) -> None:
    """Serve search and citations to an MCP client, read-only, over standard input and output."""
    from pincite.apps.mcp import create_server

    with Store(store) as opened:
        reader = opened.as_reader(group or [])
        reader.documents()  # A missing store fails now, where the user sees it.
        create_server(reader, mode=mode, password=password).run("stdio")
