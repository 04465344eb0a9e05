"""The commands that keep a store up: re-index, roll back, forget, review and verify."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Exit, Option, Typer, confirm

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.apps.cli.diffing import show_differences
from pincite.apps.cli.limits import limits_given, with_limit_options
from pincite.apps.cli.output import counted, harmless, print_json, print_table, progress_bars, say
from pincite.apps.cli.views import reasons_line, show_run
from pincite.errors import UsageError

if TYPE_CHECKING:
    from pincite.run.reindex import Reindexed

app = Typer()


@app.command()
@shared.with_endpoint_options
@with_limit_options
def reindex(
    context: Context,
    documents: Annotated[list[str] | None, Argument(help="Only these documents.", show_default=False)] = None,
    store: shared.StorePath = None,
    force: Annotated[bool, Option("--force", help="Read and chunk everything again.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan and the difference, and change nothing.")] = False,
    allow_loss: Annotated[bool, Option("--allow-loss", help="Go on where much of a text would be lost.")] = False,
    manifest: Annotated[str | None, Option(help="Take the settings from a manifest.")] = None,
    chroma: shared.ChromaUrl = None,
    collection: shared.CollectionName = None,
    password: shared.Password = None,
    spark: shared.SparkMaster = None,
    model: shared.Model = None,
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
    """Redo, from the retained files, the stages whose inputs changed."""
    with Store(store, chroma=chroma, collection=collection) as opened, progress_bars() as on_progress:
        result = opened.reindex(
            documents or (),
            force=force,
            dry_run=dry_run,
            allow_loss=allow_loss,
            manifest=manifest,
            password=password,
            spark=spark,
            on_progress=on_progress,
            limits=limits_given(context),
            **shared.settings_given(context),
        )
    (print_json if as_json else _show_reindex)(result)
    raise Exit(int(bool(result.failed and not dry_run)))


def _show_reindex(result: "Reindexed") -> None:
    if not result.steps:
        say("Nothing is stale.")
        return
    rows = ((s.document_id, "read, chunk" if s.reads else "chunk", reasons_line(s.reasons)) for s in result.steps)
    print_table(("Document", "Stages", "Why"), rows)
    say()
    show_differences(result.differences)
    if result.run:
        outcomes = Counter(each.outcome for each in result.run.inputs)
        summary = "".join(f"{count:,} {outcome}, " for outcome, count in outcomes.items())
        say(f"Run {result.run.run_id}: {summary}{counted(result.run.embedded, 'text')} embedded.")
        return
    for failure in result.failed:
        say(f"{failure.document_id} would fail: {failure.reason}")
    say("This was a dry run. Nothing was changed.")


@app.command()
def rollback(run: str, store: shared.StorePath = None, as_json: shared.AsJson = False) -> None:
    """Restore the documents and settings as they were before a run."""
    with Store(store) as opened:
        (print_json if as_json else show_run)(opened.rollback(run))


@app.command()
def forget(
    documents: Annotated[list[str], Argument(help="Ids or file names.", show_default=False)],
    store: shared.StorePath = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Erase every version of a document from the store, for good."""
    with Store(store) as opened:
        document_ids = [opened.document_id(name) for name in documents]
        if not yes:
            confirm(harmless(f"Erase every version of {', '.join(document_ids)} for good?"), abort=True, err=True)
        chunks = opened.forget(*document_ids)
    if as_json:
        print_json({"documents": document_ids, "chunks": chunks})
    else:
        say(f"Forgot {counted(len(set(document_ids)), 'document')} and {counted(chunks, 'chunk')}.")


@app.command()
def review(
    chunk_ids: Annotated[list[str], Argument(metavar="ID...", show_default=False)],
    store: shared.StorePath = None,
    approve: Annotated[bool, Option("--approve")] = False,
    reject: Annotated[bool, Option("--reject", help="Also takes the chunk out of search.")] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Record a decision on chunks."""
    if approve == reject:
        raise UsageError("give either --approve or --reject")
    decision: Literal["approved", "rejected"] = "approved" if approve else "rejected"
    with Store(store) as opened:
        opened.review(chunk_ids, decision)
    if as_json:
        print_json({"chunk_ids": chunk_ids, "review_status": decision})
    else:
        say(f"{counted(len(chunk_ids), 'chunk')} {decision}.")


@app.command()
def verify(
    store: shared.StorePath = None,
    repair: Annotated[bool, Option("--repair", help="First rebuild Chroma from the catalog.")] = False,
    chroma: shared.ChromaUrl = None,
    collection: shared.CollectionName = None,
    tenant: shared.Tenant = None,
    database: shared.Database = None,
    as_json: shared.AsJson = False,
) -> None:
    """Check that files, records, refs and index all agree."""
    with Store(store, chroma=chroma, collection=collection, tenant=tenant, database=database) as opened:
        faults = opened.verify(repair=repair)
    if as_json:
        print_json({"ok": not faults, "faults": faults})
    else:
        say("\n".join(faults) or "Files, records, refs and index agree.")
    raise Exit(int(bool(faults)))
