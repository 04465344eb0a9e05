"""The forms in which a caller can hand over documents, each turned into inputs."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Union

import msgspec

from pincite.errors import UsageError
from pincite.manifest import InputResult, Manifest, Metadata
from pincite.read.document_json import document_to_json
from pincite.read.source import SUFFIXES, suffix_of
from pincite.run.inputs import Input, find_inputs
from pincite.run.links import Link, find_links, is_url, to_link
from pincite.settings import Limits
from pincite.spelled import absolute, path_of, printable

if TYPE_CHECKING:
    from docling_core.types.doc import DoclingDocument

PathLike = str | os.PathLike[str]
Sources = Union[PathLike, Iterable[PathLike], bytes, "DoclingDocument"]
Found = Input | Link | InputResult


class Converter(Protocol):
    """Docling's `DocumentConverter`, or anything else whose result has a `document`."""

    def convert(self, source: Any) -> Any: ...


def to_inputs(
    sources: Sources,
    root: Path,
    limits: Limits,
    *,
    document_id: str | None,
    name: str | None,
    metadata: Metadata | None,
) -> list[Found]:
    found: list[Found]
    if isinstance(sources, bytes):
        found = [_bytes_input(sources, document_id, name)]
    elif hasattr(sources, "iterate_items"):
        found = [_document_input(sources, document_id)]
    else:
        paths: Any = [sources] if isinstance(sources, str | os.PathLike) else sources
        given = list(map(os.fspath, paths))
        if hasattr(paths, "read") or not all(isinstance(path, str) for path in given):
            raise UsageError("give paths or URLs, or the bytes of one file with its `name`")
        files = find_inputs((absolute(path) for path in given if not is_url(path)), root, limits)
        found = [*files, *find_links(list(filter(is_url, given)))]
    if document_id is not None and (len(found) != 1 or not document_id):
        raise UsageError(f"an id names one document, but {len(found)} were given" if document_id else "the id is empty")
    for entry in found:
        entry.document_id = document_id or entry.document_id
        if not isinstance(entry, InputResult):
            entry.metadata = metadata
    return found


def manifest_inputs(manifest: Manifest) -> list[Found]:
    """The files and URLs of an earlier run, under the ids and metadata that they had in it."""
    listed = [result for result in manifest.inputs if result.outcome not in ("skipped", "retired")]
    if not listed:
        raise UsageError("the manifest lists no inputs; name the files to ingest")
    return [_repeated(result) for result in listed]


def _repeated(result: InputResult) -> Found:
    location = result.location
    if not location:
        return InputResult(result.document_id, "failed", reason="the manifest names no file for it")
    if is_url(location):
        link = to_link(location)
        # A manifest that someone wrote may give a URL with its secrets as the id.
        link.document_id = to_link(result.document_id).document_id if is_url(result.document_id) else result.document_id
        link.metadata = result.metadata
        return link
    path, supplied = path_of(location), path_of(result.supplied) if result.supplied else None
    return Input(result.document_id, printable(path.name), path, supplied, result.metadata)


def converted(entry: Input | InputResult, converter: Converter) -> Input | InputResult:
    """The caller's converter runs in the caller's process, where its models are loaded."""
    if isinstance(entry, InputResult) or entry.supplied or suffix_of(entry.name) == ".json":
        return entry
    try:
        document = converter.convert(_convertible(entry)).document
    except Exception as error:
        reason = f"the converter failed: {str(error).strip().splitlines()[0] if str(error).strip() else repr(error)}"
        return InputResult(entry.document_id, "failed", entry.location, reason=reason)
    return msgspec.structs.replace(entry, supplied=document_to_json(document))


def _convertible(entry: Input) -> Any:
    from io import BytesIO

    from docling_core.types.io import DocumentStream

    if isinstance(entry.content, Path) and not entry.download:
        return entry.content
    content = entry.content.read_bytes() if isinstance(entry.content, Path) else entry.content
    return DocumentStream(name=entry.name, stream=BytesIO(content))


def _bytes_input(content: bytes, document_id: str | None, name: str | None) -> Input:
    name = Path(name or document_id or "").name
    if suffix_of(name) not in SUFFIXES:
        raise UsageError("bytes need a `name` or `document_id` whose suffix gives their format, such as report.pdf")
    return Input(name, name, content)


def _document_input(document: Any, document_id: str | None) -> Input:
    # Two documents can have one name, and the second would replace the first.
    if not document_id:
        raise UsageError("a DoclingDocument needs a `document_id`")
    return Input(document_id, f"{document.name}.json", document_to_json(document))
