"""The commands that read a store."""

from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Context, Option, Typer

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.apps.cli import views
from pincite.apps.cli.output import print_json
from pincite.errors import UsageError

app = Typer()


class Query(msgspec.Struct):
    query: str
    document: str | None = None


@app.command()
def search(
    context: Context,
    query: Annotated[str | None, Argument(show_default=False)] = None,
    store: shared.StorePath = None,
    k: Annotated[int, Option("-k", help="How many chunks to return.")] = 5,
    document: shared.Documents = None,
    pages: shared.Pages = None,
    heading: shared.Heading = None,
    kind: shared.Kind = None,
    review_status: shared.Reviewed = None,
    meta: shared.MetaFilter = None,
    mode: shared.SearchMode = None,
    rerank: shared.Rerank = None,
    visual: shared.Visual = False,
    expand: shared.Expand = False,
    queries: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="JSON Lines of {query, document?}; one result a line.")
    ] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Find the chunks that answer a question."""
    if (query is None) == (queries is None):
        raise UsageError("give either a query or --queries")
    with Store(store) as opened:
        for asked in _read_queries(queries) if queries else [Query(query or "")]:
            hits = opened.search(
                asked.query, k, **shared.search_options(context) | {"document": asked.document or document}
            )
            if as_json:
                print_json({"hits": hits})
            else:
                views.show_hits(hits)


def _read_queries(path: Path) -> list[Query]:
    try:
        return msgspec.json.Decoder(Query).decode_lines(path.read_text("utf-8-sig"))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: each line must be JSON with a `query`: {error}") from error


@app.command()
def records(
    store: shared.StorePath = None,
    document: shared.DocumentName = None,
    as_json: Annotated[bool, Option("--json", hidden=True)] = True,
) -> None:
    """Print the current records as JSON Lines, in document order."""
    for record in Store(store).records(document):
        print_json(record)


@app.command()
def status(store: shared.StorePath = None, as_json: shared.AsJson = False) -> None:
    """Show the store's settings and documents."""
    (print_json if as_json else views.show_status)(Store(store).status())
