"""Ingest: build what is new or changed in worker processes, and embed and commit it here, in order."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from pincite.build import Built, Job, build
from pincite.embedder import shared_encoder
from pincite.errors import InputError
from pincite.manifest import InputResult, Outcome
from pincite.read.source import Source
from pincite.run import indexing, pool
from pincite.run.inputs import Input
from pincite.run.intake import Converter, converted
from pincite.run.writer import Progress, Writer
from pincite.store.catalog import Document
from pincite.store.folder import hash_file
from pincite.store.index import import_chroma
from pincite.threads import cores


def ingest(
    writer: Writer,
    found: Sequence[Input | InputResult],
    *,
    index: bool,
    password: str | None,
    converter: Converter | None,
) -> None:
    if converter is None:
        _ingest(writer, found, index, password)
    else:
        # One at a time, so that only one converted document is in memory.
        for entry in found:
            _ingest(writer, [converted(entry, converter)], index, password)
    indexing.sync(writer, may_embed=index)


def _ingest(writer: Writer, found: Sequence[Input | InputResult], index: bool, password: str | None) -> None:
    changed = list(_report_all_but_changed(writer, found))
    processes_each = max(1, cores() // max(1, len(changed)))
    builds = pool.in_order(partial(_build, writer, password, processes_each), changed, cores())
    if changed and index:
        threading.Thread(target=_load_meanwhile, args=(writer,)).start()
    for done, (entry, future) in enumerate(builds):
        writer.on_progress(Progress("documents", done, len(changed), entry.document_id))
        try:
            job, built = future.result()
        except InputError as error:
            writer.report(_result(entry, "failed", reason=str(error)))
            continue
        if index:
            indexing.embed(writer, built.records, entry.document_id)
        _commit(writer, entry, job, built)
        if index and indexing.unsynced_count(writer.parts) >= indexing.CHUNKS_PER_BATCH:
            indexing.sync(writer, may_embed=True)


def _report_all_but_changed(writer: Writer, found: Iterable[Input | InputResult]) -> Iterator[Input]:
    for entry in found:
        if isinstance(entry, InputResult):
            writer.report(entry)
            continue
        stored = writer.parts.catalog.document(entry.document_id)
        try:
            same = stored is not None and _builds_the_same(entry, stored, writer)
        except OSError as error:
            writer.report(_result(entry, "failed", reason=error.strerror))
            continue
        if stored and same:
            writer.report(_keep(writer, entry, stored))
        else:
            yield entry


def _builds_the_same(entry: Input, stored: Document, writer: Writer) -> bool:
    version = stored.version
    return (
        (version.recipe, version.name) == (writer.recipe, entry.name)
        and version.source_version == _hash(entry.content)
        and version.supplied_hash == (entry.supplied and _hash(entry.supplied))
    )


def _hash(content: Path | bytes) -> str:
    return hash_file(content) if isinstance(content, Path) else sha256(content).hexdigest()


def _keep(writer: Writer, entry: Input, stored: Document) -> InputResult:
    """The records stand. New metadata only has to reach Chroma."""
    metadata = stored.metadata if entry.metadata is None else entry.metadata
    outcome: Outcome = "unchanged" if metadata == stored.metadata else "updated"
    if outcome == "updated" or entry.location != stored.location:
        with writer.parts.db.transaction():
            writer.parts.catalog.make_current(entry.document_id, stored.version_no, entry.location, metadata)
    version = stored.version
    facts = {"source_version": version.source_version, "metadata": metadata, "chunks": version.chunks}
    return _result(entry, outcome, findings=list(version.losses), **facts)


def _build(writer: Writer, password: str | None, processes: int, entry: Input) -> tuple[Job, Built]:
    """The worker reads the retained copy, so the records are those of the bytes that are kept."""
    folder = writer.parts.folder
    try:
        source_version = folder.keep_source(entry.content)
        supplied = folder.source(folder.keep_source(entry.supplied)) if entry.supplied else None
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(error.strerror) from error
    source = Source(folder.source(source_version), entry.name, source_version, supplied, password)
    job = Job(entry.document_id, source, writer.recipe)
    return job, pool.call(build, job, partial(pool.spread, processes))


def _commit(writer: Writer, entry: Input, job: Job, built: Built) -> None:
    stored = writer.parts.catalog.document(entry.document_id)
    metadata = entry.metadata if entry.metadata is not None else stored.metadata if stored else {}
    writer.commit(job, built, entry.location, metadata)
    facts = {"source_version": job.source.source_version, "metadata": metadata, "chunks": len(built.records)}
    writer.report(_result(entry, "updated" if stored else "added", findings=built.losses, **facts))


def _result(entry: Input, outcome: Outcome, **facts: Any) -> InputResult:
    supplied = str(entry.supplied) if isinstance(entry.supplied, Path) else None
    return InputResult(entry.document_id, outcome, entry.location, supplied, **facts)


def _load_meanwhile(writer: Writer) -> None:
    """Load the model and Chroma while the first document is read. A failure comes again where they are used."""
    with suppress(Exception):
        shared_encoder(writer.recipe.model)
        import_chroma()
