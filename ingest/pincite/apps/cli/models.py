"""The commands for models."""

from typing import Annotated

from typer import Option, Typer

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.apps.cli.output import print_json, say

app = Typer(help="Prepare this machine to run without a network.", no_args_is_help=True)


@app.command()
def fetch(
    store: shared.StorePath = None,
    manifest: shared.ManifestName = None,
    model: Annotated[str | None, Option(help="A sentence-transformers model or folder.")] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Download and convert every model that an ingest and a search with these settings need."""
    with Store(store) as opened:
        ready = opened.fetch_models(manifest=manifest, model=model)
    if as_json:
        print_json(ready)
        return
    for each in ready:
        if each.kind == "embedding":
            say(f"ready: {each.name} at {(each.revision or '')[:12]}, on {each.runtime}")
        else:
            say(f"ready: the models of the {each.name} engine")
