"""The commands that write: to a store, or to files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

from pincite import api, storeless
from pincite.apps.cli import options as shared
from pincite.apps.cli.limits import limits_given, with_limit_options
from pincite.apps.cli.output import print_json, progress_bars, say
from pincite.apps.cli.views import show_run

app = Typer()


@app.command()
@shared.with_endpoint_options
@with_limit_options
def ingest(
    context: Context,
    paths: Annotated[list[str] | None, Argument(help="Files, folders or URLs.", show_default=False)] = None,
    store: shared.StorePath = None,
    index: Annotated[bool, Option(help="--no-index builds records and loads no model weights.")] = True,
    manifest: Annotated[
        str | None, Option(help="Take settings from a manifest, and with no paths its inputs too.")
    ] = None,
    document_id: Annotated[str | None, Option("--id", help="The id of a single document.")] = None,
    meta: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Your own metadata. Repeatable.")] = None,
    readers: Annotated[list[str] | None, Option(metavar="GROUP", help="Restrict to a group. Repeatable.")] = None,
    public: Annotated[bool, Option("--public", help="Lift a restriction.")] = False,
    root: Annotated[Path | None, Option(help="The folder that ids are relative to.")] = None,
    prune: Annotated[bool, Option("--prune", help="Retire documents whose files are gone from the folders.")] = False,
    chroma: shared.ChromaUrl = None,
    collection: shared.CollectionName = None,
    tenant: shared.Tenant = None,
    database: shared.Database = None,
    password: shared.Password = None,
    spark: shared.SparkMaster = None,
    model: shared.Model = None,
    visual: shared.VisualModel = None,
    engine: shared.EngineName = None,
    escalate: shared.Escalate = None,
    ocr: shared.Ocr = None,
    ocr_lang: shared.OcrLang = None,
    docling_tables: shared.DoclingTables = None,
    max_tokens: shared.MaxTokens = None,
    table_format: shared.TableForm = None,
    repeat_table_header: shared.RepeatHeader = None,
    omit_header_on_overflow: shared.OmitHeader = None,
    merge_peers: shared.MergePeers = None,
    name_context: shared.NameContext = None,
    as_json: shared.AsJson = False,
) -> None:
    """Read, chunk, embed and index documents."""
    opened = api.Store(store, chroma=chroma, collection=collection, tenant=tenant, database=database)
    with opened, progress_bars() as on_progress:
        run = opened.ingest(
            paths or None,
            document_id=document_id,
            metadata=shared.parse_metadata(meta),
            readers=readers or ([] if public else None),
            manifest=manifest,
            root=root,
            prune=prune,
            index=index,
            visual=visual,
            password=password,
            spark=spark,
            on_progress=on_progress,
            limits=limits_given(context),
            **shared.settings_given(context),
        )
    (print_json if as_json else show_run)(run)
    raise Exit(int(bool(run.failed)))


@app.command()
@with_limit_options
def convert(
    context: Context,
    paths: Annotated[list[str], Argument(help="Files, folders or URLs.", show_default=False)],
    out: shared.OutPath = Path(),
    to: shared.OutFormat = None,
    pages: shared.OutPages = None,
    password: shared.Password = None,
    engine: shared.EngineName = None,
    escalate: shared.Escalate = None,
    ocr: shared.Ocr = None,
    ocr_lang: shared.OcrLang = None,
    docling_tables: shared.DoclingTables = None,
    model: shared.Model = None,
    max_tokens: shared.MaxTokens = None,
    store: Annotated[Path | None, Option(hidden=True)] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Write each file in another format, with no store."""
    with progress_bars() as on_progress:
        results = storeless.convert(
            paths,
            out,
            to=to,
            pages=shared.parse_pages(pages),
            password=password,
            limits=limits_given(context),
            on_progress=on_progress,
            **shared.settings_given(context),
        )
    if as_json:
        print_json(results)
    else:
        for written in filter(None, (result.location for result in results)):
            say(written)
    raise Exit(int(any(result.outcome == "failed" for result in results)))
