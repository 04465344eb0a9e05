"""Results as a person reads them."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pincite.apps.cli.output import counted, print_table, say
from pincite.manifest import InputResult, Manifest
from pincite.record import Record, Region

if TYPE_CHECKING:
    from pincite.query.search import Hit
    from pincite.query.status import Status
    from pincite.store.staleness import Reason

_LINES_OF_A_HIT = 8
_WIDTH = 110


def show_inputs(results: Sequence[InputResult]) -> None:
    if shown := [result for result in results if result.outcome != "unchanged"]:
        rows = ((r.document_id, r.outcome, r.chunks, r.reason or "") for r in shown)
        print_table(("Document", "Outcome", "Chunks", "Reason"), rows)


def show_run(run: Manifest) -> None:
    show_inputs(run.inputs)
    outcomes = Counter(result.outcome for result in run.inputs)
    summary = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()) or "no documents found"
    say(f"Run {run.run_id}: {summary}; {counted(run.embedded, 'text')} embedded.")


def show_hits(hits: Sequence["Hit"]) -> None:
    rank = 0
    for hit in hits:
        if hit.expanded_from:
            say(f"+  {place(hit)}  (hit {rank} refers to it, id {hit.chunk_id})")
        else:
            rank += 1
            say(f"{rank}. {place(hit)}  (score {hit.score:.3f}, id {hit.chunk_id})")
        if match := hit.visual:
            say(
                f"   Visual: page {match.page_no}, score {match.score:.2f}, near {list(match.region.box)} (approximate)"
            )
        if hit.headings:
            say(f"   {' > '.join(hit.headings)}")
        lines = [line for paragraph in hit.chunk_text.splitlines() for line in textwrap.wrap(paragraph, _WIDTH)]
        for line in lines[:_LINES_OF_A_HIT] + ["…"] * (len(lines) > _LINES_OF_A_HIT):
            say(f"   │ {line}")
        say()
    if not hits:
        say("Nothing was found.")


def show_status(status: "Status") -> None:
    settings, documents = status.settings, status.documents
    say(f"Store     {status.store}")
    say(f"Model     {settings.model.name} at {settings.model.revision[:12]}")
    chunking = f"{settings.chunk.max_tokens} tokens, {settings.chunk.table_format} tables"
    say(f"Settings  {settings.read.engine} engine, {chunking}")
    chunks = counted(sum(document.chunks for document in documents), "chunk")
    say(f"Chroma    {status.chroma.url}, collection {status.chroma.collection}")
    say(f"Holds     {counted(len(documents), 'document')}, {chunks}, {status.retired_chunks:,} retired")
    say(f"Last run  {status.runs[-1] if status.runs else 'none'}\n")
    rows = ((d.document_id, d.pages, d.chunks, "yes" if d.indexed else "no", reasons_line(d.stale)) for d in documents)
    print_table(("Document", "Pages", "Chunks", "Indexed", "Stale"), rows)
    stages = {reason.stage for document in documents for reason in document.stale}
    if "ingest" in stages:
        say("\n`pincite ingest` takes in the files that have changed, and with --prune retires those that are gone.")
    if stages - {"ingest"}:
        say("\n`pincite reindex --dry-run` shows what a re-index would change.")


def reasons_line(reasons: Sequence["Reason"]) -> str:
    return "; ".join(f"{reason.cause}: {reason.detail}" for reason in reasons)


def place(record: Record) -> str:
    pages = record.pages
    where = f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}" if pages else record.locator
    return f"{record.document_id}, {where}" if where else record.document_id


def region_line(region: Region) -> str:
    return f"page {region.page_no}, box {list(region.box)} ({region.precision})"
