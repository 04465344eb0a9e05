"""A source in, validated records out. Nothing here knows of a store, so any process can run it."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from pincite.audit.findings import losses, summary
from pincite.errors import InputError
from pincite.packaged import version_of
from pincite.read.source import Source, may_escalate, read_source
from pincite.reading import Finding, Reading
from pincite.recipe import Recipe
from pincite.record import Record
from pincite.settings import ReadSettings

if TYPE_CHECKING:
    from docling_core.types.doc import DoclingDocument

_PACKAGES = ("pincite", "docling-slim", "docling-core", "pypdfium2", "tokenizers")


class Job(Struct):
    document_id: str
    source: Source
    recipe: Recipe


class Built(Struct):
    document_json: bytes
    layout_json: bytes
    records: list[Record]
    pages: int
    original_json: bytes | None
    """The engine's own document, where the audit repaired it."""
    losses: list[Finding]


def build(job: Job, map_batches: Callable[..., Any] = map) -> Built:
    reading = audited_reading(job.source, job.recipe.read, map_batches)
    return build_from(reading, job.document_id, job.source.source_version, job.recipe)


def audited_reading(
    source: "Source | DoclingDocument", settings: ReadSettings, map_batches: Callable[..., Any] = map
) -> Reading:
    if not isinstance(source, Source):
        from pincite.audit.run import audit
        from pincite.read.formats.supplied import supplied_reading

        return audit(supplied_reading(source), None)
    reading = read_source(source, settings, map_batches)
    # Only now, since it imports Docling, which the reader does while other processes work on the pages.
    from pincite.audit.run import audit, doubted_pages

    reading = audit(reading, source)
    if may_escalate(source, settings) and (pages := doubted_pages(reading)):
        from pincite.read.engines.escalate import escalate

        return audit(escalate(reading, pages, source, settings), source)
    return reading


def build_from(reading: Reading, document_id: str, source_version: str, recipe: Recipe) -> Built:
    from pincite.audit.accounting import chunk_findings
    from pincite.audit.review import attach_findings
    from pincite.chunk.records import make_records
    from pincite.embed.tokenizer import ModelTokenizer
    from pincite.retained import RetainedDocument
    from pincite.validate import record_faults

    _refuse_empty(reading)
    document_json = document_to_json(reading.document)
    records = make_records(
        reading,
        document_id=document_id,
        source_version=source_version,
        document_hash=sha256(document_json).hexdigest(),
        tokenizer=ModelTokenizer(recipe.model),
        settings=recipe.chunk,
        revisions=package_versions(),
    )
    retained, layout = RetainedDocument(document_json), reading.layout
    layout.findings += list(chunk_findings(retained, layout, records))
    attach_findings(records, layout.findings)
    if fault := next(record_faults(records, retained), None):
        raise InputError(f"a record made from it is not valid: {fault}")
    original_json = document_to_json(reading.original) if reading.original else None
    pages = len(reading.document.pages)
    return Built(document_json, msgspec.json.encode(layout), records, pages, original_json, losses(layout.findings))


def convert_to(
    source: Source, settings: ReadSettings, target: Path, map_batches: Callable[..., Any] = map
) -> list[Finding]:
    """Returns the findings that cost content."""
    reading = audited_reading(source, settings, map_batches)
    _refuse_empty(reading)
    target.write_text(reading.document.model_dump_json(by_alias=True, exclude_none=True), "utf-8")
    return losses(reading.layout.findings)


def _refuse_empty(reading: Reading) -> None:
    from pincite.audit.content import has_body_text

    if not has_body_text(reading.document):
        reason = summary(losses(reading.layout.findings))
        raise InputError(f"no text was found in it: {reason}" if reason else "no text was found in it")


def document_to_json(document: "DoclingDocument") -> bytes:
    """Without each table's `grid`, which repeats its cells and which docling-core derives again on loading."""
    without_grid = {"tables": {"__all__": {"data": {"grid"}}}}
    return document.model_dump_json(by_alias=True, exclude_none=True, exclude=without_grid).encode()


def package_versions() -> dict[str, str]:
    return {package: version_of(package) for package in _PACKAGES}
