"""Ingest: build what is new or changed in worker processes, and embed and commit it here, in order."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from pincite.build import Built, Job
from pincite.errors import InputError
from pincite.manifest import InputResult, Outcome
from pincite.read.source import Source
from pincite.run import indexing
from pincite.run.admission import admit
from pincite.run.batches import in_batches
from pincite.run.building import BuildJob, Cluster, build_each, load_meanwhile
from pincite.run.embedding import Embedding
from pincite.run.inputs import Input
from pincite.run.intake import Converter, Found, converted
from pincite.run.writer import Progress, Writer
from pincite.spelled import printable
from pincite.store.catalog import Details, Document
from pincite.store.folder import hash_file
from pincite.store.staleness import stale_settings
from pincite.threads import cores


def ingest(
    writer: Writer,
    found: Sequence[Found],
    *,
    index: bool,
    password: str | None,
    converter: Converter | None,
    cluster: Cluster | None,
) -> None:
    for batch in in_batches(found, 2 * (cluster.slots() if cluster else cores()), writer.limits, writer.parts):
        if converter is None:
            _ingest(writer, batch, index, password, cluster)
        else:
            # One at a time, so that only one converted document is in memory.
            for entry in batch:
                _ingest(writer, [converted(entry, converter)], index, password, cluster)


def _ingest(
    writer: Writer, found: Sequence[Input | InputResult], index: bool, password: str | None, cluster: Cluster | None
) -> None:
    changed = list(_report_all_but_changed(writer, found))
    embedding, embeds_here = Embedding(writer), index and not cluster
    work = partial(_build, writer, password, embedding)
    with embedding, build_each(work, changed, writer.recipe, writer.limits, cluster, embeds_here) as builds:
        if changed and embeds_here:
            load_meanwhile(writer.recipe)
        for done, (entry, future) in enumerate(builds):
            writer.on_progress(Progress("documents", done, len(changed), entry.document_id))
            try:
                job, built = future.result()
            except InputError as error:
                writer.report(_failure(entry, str(error)))
                continue
            if index:
                embedding.finish_built(built, entry.document_id)
                writer.parts.catalog.save_setting("indexed", True)
            _commit(writer, entry, job, built)
            if index:
                indexing.sync_if_due(writer)


def _report_all_but_changed(writer: Writer, found: Iterable[Input | InputResult]) -> Iterator[Input]:
    for entry in found:
        if isinstance(entry, InputResult):
            writer.report(entry)
            continue
        stored = writer.parts.catalog.document(entry.document_id)
        try:
            same = stored is not None and _builds_the_same(entry, stored, writer)
        except OSError as error:
            writer.report(_failure(entry, error.strerror))
            continue
        if stored and same:
            _keep(writer, entry, stored)
        else:
            yield entry


def _builds_the_same(entry: Input, stored: Document, writer: Writer) -> bool:
    version = stored.version
    return (
        version.name == entry.name
        and not any(stale_settings(version, writer.recipe))
        and version.source_version == _hash(entry.content)
        and version.supplied_hash == (entry.supplied and _hash(entry.supplied))
    )


def _hash(content: Path | bytes) -> str:
    return hash_file(content) if isinstance(content, Path) else sha256(content).hexdigest()


def _keep(writer: Writer, entry: Input, stored: Document) -> None:
    """The records stand. New metadata only has to reach Chroma."""
    details = _details(entry, stored)
    if details != stored.details:
        writer.make_current(entry.document_id, stored.version_no, details)
    outcome: Outcome = "unchanged" if details.metadata == stored.details.metadata else "updated"
    writer.report_stored(stored.version_no, details, outcome, supplied=_supplied_path(entry))


def _details(entry: Input, stored: Document | None) -> Details:
    metadata = entry.metadata if entry.metadata is not None else stored.details.metadata if stored else {}
    return Details(entry.location, metadata, entry.download)


def _build(
    writer: Writer, password: str | None, embedding: Embedding, entry: Input, build_job: BuildJob
) -> tuple[Job, Built]:
    """The worker reads the retained copy, so the records are those of the bytes that are kept."""
    admit(entry.content, entry.name, entry.supplied, password, writer.limits)
    folder = writer.parts.folder
    try:
        source_version = folder.keep_source(entry.content)
        supplied = folder.source(folder.keep_source(entry.supplied)) if entry.supplied else None
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(error.strerror) from error
    source = Source(folder.source(source_version), entry.name, source_version, supplied, password)
    job = Job(entry.document_id, source, writer.recipe)
    built = build_job(job)
    if built.input_ids:
        embedding.start(built.records, built.input_ids)
    return job, built


def _commit(writer: Writer, entry: Input, job: Job, built: Built) -> None:
    catalog = writer.parts.catalog
    outcome: Outcome = "updated" if catalog.document(entry.document_id) else "added"
    stored = catalog.document(entry.document_id, retired_too=True)
    details = _details(entry, stored)
    with catalog.db.transaction():
        version_no = writer.add_version(job, built, stored)
        writer.make_current(entry.document_id, version_no, details)
    writer.report_stored(version_no, details, outcome, supplied=_supplied_path(entry))


def _failure(entry: Input, reason: str | None) -> InputResult:
    return InputResult(entry.document_id, "failed", entry.location, _supplied_path(entry), reason=reason)


def _supplied_path(entry: Input) -> str | None:
    return printable(entry.supplied) if isinstance(entry.supplied, Path) else None
