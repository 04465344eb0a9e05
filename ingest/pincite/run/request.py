"""Check what an ingest is asked to do, save its settings, and start it."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pincite.errors import UsageError
from pincite.limits import GivenLimits, resolve_limits
from pincite.manifest import InputResult, Manifest, Metadata, load_manifest
from pincite.recipe import Options, Recipe, resolve_recipe
from pincite.run import indexing, visual
from pincite.run.building import Spark, cluster_for
from pincite.run.ingest import ingest
from pincite.run.intake import Converter, Found, PathLike, Sources, manifest_inputs, to_inputs
from pincite.run.links import is_url
from pincite.run.prune import check_prunable, prune
from pincite.run.root import settle_root
from pincite.run.session import write_lock, writing
from pincite.run.writer import OnProgress, Writer
from pincite.settings import Limits
from pincite.spelled import absolute, printable
from pincite.store.changes import restrict
from pincite.store.collection import check_metadata
from pincite.store.parts import Parts


@dataclass
class IngestRequest:
    sources: Sources | None
    document_id: str | None
    name: str | None
    metadata: Metadata | None
    readers: frozenset[str] | None
    converter: Converter | None
    manifest: PathLike | None
    root: PathLike | None
    prune: bool
    index: bool
    password: str | None
    limits: GivenLimits
    options: Options
    spark: "Spark | None"
    visual: str | None = None


def run_ingest(parts: Parts, request: IngestRequest, on_progress: OnProgress | None) -> Manifest:
    if request.sources is None and request.manifest is None:
        raise UsageError("name the files or folders to ingest, or a manifest to repeat")
    if parts is not parts.owner:
        return _ingest_as_reader(parts, request, on_progress)
    manifest = load_manifest(Path(request.manifest)) if request.manifest else None
    saved = parts.saved_recipe()
    recipe = resolve_recipe(saved, manifest, **request.options)  # A wrong call makes no store.
    resolve_limits(request.limits)
    asked = visual.checked_model(parts, request.visual) if request.visual else None
    with cluster_for(request.spark, parts, request.index) as cluster, write_lock(parts, create=True):
        if parts.saved_recipe() != saved:  # Another run changed the settings while this one waited.
            saved = parts.saved_recipe()
            recipe = resolve_recipe(saved, manifest, **request.options)
        _check_model(parts, recipe, saved)
        root = settle_root(parts, absolute(request.root) if request.root else None)
        pruned = _paths(request) if request.prune else []
        limits = resolve_limits(request.limits, manifest, parts.saved_limits())
        found = _inputs(request, manifest, root, limits)
        if request.prune:
            check_prunable(pruned, found)
        with writing(parts, "ingest", recipe, on_progress) as writer:
            parts.catalog.save_setting("recipe", recipe)
            writer.save_limits(limits)
            writer.manifest.root = printable(root)
            _restrict(writer, found, request, manifest)
            ingest(
                writer,
                found,
                index=request.index,
                password=request.password,
                converter=request.converter,
                cluster=cluster,
            )
            if request.prune:
                prune(writer, pruned, root)
            indexing.sync(writer, may_embed=request.index)
            if model := asked or (request.index and parts.visual_model):
                visual.embed_pages(writer, model, request.password)
    return writer.manifest


def _ingest_as_reader(parts: Parts, request: IngestRequest, on_progress: OnProgress | None) -> Manifest:
    """A reader hands over bytes. Paths, URLs and settings are the owner's."""
    access = parts.catalog.access
    owners_choices = (
        request.converter,
        request.manifest,
        request.root,
        request.limits,
        request.spark,
        *request.options.values(),
    )
    if request.visual:
        access.require_owner()
    if not isinstance(request.sources, bytes) or request.prune or any(each is not None for each in owners_choices):
        access.require_owner()
    if request.readers is not None and not request.readers <= (access.groups or frozenset()):
        raise UsageError("a document can be restricted only to groups of one's own")
    (entry,) = _inputs(request, None, parts.folder.path, resolve_limits(parts.saved_limits()))
    if not access.may_read(entry.document_id):
        raise UsageError(f"{entry.document_id} cannot be used as an id")
    return run_ingest(parts.owner, request, on_progress)


def _restrict(writer: Writer, found: Sequence[Found], request: IngestRequest, manifest: Manifest | None) -> None:
    """Before anything is read, so that it also holds for the old version of a file that fails."""
    wanted: dict[str, Collection[str]] = {}
    if request.readers is not None:
        taken = (entry for entry in found if not isinstance(entry, InputResult) or entry.outcome != "skipped")
        wanted = dict.fromkeys((entry.document_id for entry in taken), request.readers)
    elif manifest and request.sources is None:
        access = writer.parts.catalog.access
        wanted = {r.document_id: r.readers for r in manifest.inputs if not access.readers(r.document_id)}
    with writer.parts.db.transaction():
        writer.restricted_anew = {
            key for key, readers in wanted.items() if restrict(writer.parts.catalog, key, readers)
        }
    if any(map(writer.parts.catalog.document, writer.restricted_anew)):
        indexing.sync(writer, may_embed=False)


def _inputs(request: IngestRequest, manifest: Manifest | None, root: Path, limits: Limits) -> list[Found]:
    if request.sources is None:
        return manifest_inputs(manifest or Manifest())
    metadata = None if request.metadata is None else check_metadata(request.metadata)
    return to_inputs(
        request.sources, root, limits, document_id=request.document_id, name=request.name, metadata=metadata
    )


def _paths(request: IngestRequest) -> list[Path]:
    given: Any = request.sources
    if isinstance(given, bytes) or given is None or hasattr(given, "iterate_items"):
        return []
    request.sources = paths = [given] if isinstance(given, str | os.PathLike) else list(given)
    return [absolute(path) for path in paths if not is_url(str(path))]


def _check_model(parts: Parts, recipe: Recipe, saved: Recipe | None) -> None:
    if saved and saved.model != recipe.model and (parts.is_indexed or parts.db.value("SELECT 1 FROM chunks")):
        raise UsageError(
            f"the store holds vectors of {saved.model.identity} and cannot take those of {recipe.model.identity};"
            " `pincite reindex --model` changes its model"
        )
