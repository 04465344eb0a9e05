"""Check what an ingest is asked to do, save its settings, and start it."""

import re
from dataclasses import dataclass
from pathlib import Path

from pincite.errors import UsageError
from pincite.manifest import InputResult, Manifest, Metadata, load_manifest
from pincite.recipe import Options, Recipe, resolve_recipe
from pincite.run.ingest import ingest
from pincite.run.inputs import Input, absolute
from pincite.run.intake import Converter, PathLike, Sources, manifest_inputs, to_inputs
from pincite.run.root import settle_root
from pincite.run.writer import OnProgress, write_lock, writing
from pincite.store.index import check_metadata
from pincite.store.parts import Parts

_COLLECTION_NAME = re.compile(r"(?!.*\.\.)[a-zA-Z0-9][a-zA-Z0-9._-]{1,510}[a-zA-Z0-9]")


@dataclass
class IngestRequest:
    sources: Sources | None
    document_id: str | None
    name: str | None
    metadata: Metadata | None
    converter: Converter | None
    manifest: PathLike | None
    root: PathLike | None
    collection: str | None
    index: bool
    password: str | None
    options: Options


def run_ingest(parts: Parts, request: IngestRequest, on_progress: OnProgress | None) -> Manifest:
    if request.sources is None and request.manifest is None:
        raise UsageError("name the files or folders to ingest, or a manifest to repeat")
    manifest = load_manifest(Path(request.manifest)) if request.manifest else None
    saved = parts.saved_recipe()
    recipe = resolve_recipe(saved, manifest, **request.options)  # A wrong call makes no store.
    parts.folder.create()
    with write_lock(parts):
        if not parts.folder.catalog.exists():
            parts.db.create()
        if parts.saved_recipe() != saved:  # Another run changed the settings while this one waited.
            saved = parts.saved_recipe()
            recipe = resolve_recipe(saved, manifest, **request.options)
        with parts.db.transaction():
            root = settle_root(parts, absolute(request.root) if request.root else None)
            found = _inputs(request, manifest, root)
            _save_recipe(parts, recipe, saved)
            _save_collection(parts, request.collection)
        with writing(parts, "ingest", recipe, on_progress) as writer:
            writer.manifest.root = str(root)
            ingest(writer, found, index=request.index, password=request.password, converter=request.converter)
    return writer.manifest


def _inputs(request: IngestRequest, manifest: Manifest | None, root: Path) -> list[Input | InputResult]:
    if request.sources is None:
        return manifest_inputs(manifest or Manifest())
    metadata = None if request.metadata is None else check_metadata(request.metadata)
    return to_inputs(request.sources, root, document_id=request.document_id, name=request.name, metadata=metadata)


def _save_recipe(parts: Parts, recipe: Recipe, saved: Recipe | None) -> None:
    if saved and saved.model != recipe.model and parts.db.value("SELECT 1 FROM chunks"):
        raise UsageError(
            f"the store holds vectors of {saved.model.identity} and cannot take those of {recipe.model.identity}"
        )
    parts.catalog.save_setting("recipe", recipe)


def _save_collection(parts: Parts, name: str | None) -> None:
    if name is None or name == parts.collection_name:
        return
    if not _COLLECTION_NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} cannot name a collection: use 3 to 512 letters, digits, dots, dashes or underscores"
        )
    if parts.index.exists():
        raise UsageError(f"the store's collection is {parts.collection_name}; it cannot be changed once it is made")
    parts.catalog.save_setting("collection", name)
