"""The command that starts the HTTP server."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.extras import extra

app = Typer()


@app.command()
def serve(
    store: shared.StorePath = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on. All but loopback need --tokens.")] = "127.0.0.1",
    tokens: Annotated[Path | None, Option(metavar="FILE", help="Who may read and write, in TOML.")] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which clients reach the server. Repeatable.")
    ] = None,
    max_upload_mb: Annotated[int, Option(min=1, help="The largest file that a client may send.")] = 100,
) -> None:
    """Serve the web page and the HTTP API."""
    with extra("serve"):
        from pincite.apps.http import server

    with Store(store) as opened:
        server.serve(opened, host, port, tokens, allow_host or [], max_upload_mb)
