"""One run that writes to a store: its lock, its manifest, and the commit of each document."""

import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from pincite.audit.findings import summary
from pincite.build import Built, Job, package_versions
from pincite.manifest import InputResult, Manifest, Metadata, ModelChoice
from pincite.recipe import Recipe
from pincite.store.catalog import Version
from pincite.store.parts import Parts

log = logging.getLogger("pincite")


class Progress(NamedTuple):
    """`done` of `total` in a stage, which is "documents" or "embedding"."""

    stage: str
    done: int
    total: int
    document_id: str


OnProgress = Callable[[Progress], None]


class Writer:
    def __init__(self, parts: Parts, command: str, recipe: Recipe, on_progress: OnProgress | None) -> None:
        self.parts = parts
        self.recipe = recipe
        self.on_progress = on_progress or (lambda progress: None)
        started = datetime.now(UTC)
        self.manifest = Manifest(
            model=ModelChoice(recipe.model.name, recipe.model.revision),
            read=recipe.read,
            chunk=recipe.chunk,
            run_id=f"{started:%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}",
            command=command,
            started=started.isoformat(timespec="seconds"),
            state="running",
            packages=package_versions(),
        )
        self.run: int = parts.db.value("INSERT INTO runs (run_id) VALUES (?) RETURNING run", self.manifest.run_id)

    def report(self, result: InputResult) -> None:
        self.manifest.inputs.append(result)
        log_trouble(result)

    def commit(self, job: Job, built: Built, location: str | None, metadata: Metadata) -> None:
        """Files first, then one transaction. A kill in between leaves files that the next run sweeps away."""
        folder, catalog = self.parts.folder, self.parts.catalog
        version = Version(
            document_id=job.document_id,
            name=job.source.name,
            source_version=job.source.source_version,
            supplied_hash=job.source.supplied.name if job.source.supplied else None,
            document_hash=folder.keep(built.document_json, folder.document),
            layout_hash=folder.keep(built.layout_json, folder.layout),
            recipe=job.recipe,
            packages=self.manifest.packages,
            pages=built.pages,
            chunks=len(built.records),
            original_hash=folder.keep(built.original_json, folder.document) if built.original_json else None,
            losses=tuple(built.losses),
        )
        with self.parts.db.transaction():
            version_no = catalog.add_version(version, built.records, self.run)
            catalog.make_current(job.document_id, version_no, location, metadata)

    def save_manifest(self) -> None:
        content = msgspec.json.format(msgspec.json.encode(self.manifest))
        self.parts.folder.write(self.parts.folder.manifest(self.manifest.run_id), content + b"\n")


def log_trouble(result: InputResult) -> None:
    if result.outcome == "failed":
        log.error("%s: %s", result.document_id, result.reason)
    elif result.findings:
        log.warning("%s: content is missing: %s", result.document_id, summary(result.findings))


@contextmanager
def write_lock(parts: Parts) -> Iterator[None]:
    """One writer at a time. The system frees the lock if its holder is killed."""
    lock = FileLock(parts.folder.path / "writer.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("waiting for another run to finish writing to %s", parts.folder.path)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing(parts: Parts, command: str, recipe: Recipe, on_progress: OnProgress | None = None) -> Iterator[Writer]:
    """A run, under the write lock. It is marked finished last, so that the next one knows whether to tidy up."""
    writer = Writer(parts, command, recipe, on_progress)
    manifest = writer.manifest
    writer.save_manifest()
    manifest.state = "stopped"
    try:
        yield writer
        manifest.state = "finished"
    finally:
        manifest.finished = datetime.now(UTC).isoformat(timespec="seconds")
        writer.save_manifest()
    if manifest.failed or parts.db.value("SELECT count(*) FROM runs WHERE NOT finished") > 1:
        sweep(parts)
    parts.db.execute("UPDATE runs SET finished = 1 WHERE NOT finished")


def sweep(parts: Parts) -> None:
    parts.folder.sweep({path for version in parts.catalog.versions().values() for path in parts.files_of(version)})
