"""The options of a search, and the chunks that its filters let through."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, get_args

from pincite.errors import UsageError
from pincite.manifest import Metadata
from pincite.record import ReviewStatus
from pincite.store.catalog import Catalog
from pincite.store.database import as_list

Mode = Literal["hybrid", "dense", "keyword"]


class SearchOptions(TypedDict, total=False):
    document: str | Sequence[str] | None
    """Ids or file names."""
    pages: int | tuple[int, int] | None
    """One page, or the first and the last."""
    heading: str | None
    """Part of any heading in the path, in any letter case."""
    kind: str | None
    review_status: ReviewStatus | None
    metadata: Metadata | None
    mode: Mode | None
    rerank: str | None
    """A cross-encoder's name or folder."""
    visual: bool | None
    """Also rank pages by their images."""
    expand: bool | None
    """Add the tables, figures and notes that hits refer to. Off in `search` and on in `context`, unless given."""


def check_options(options: SearchOptions) -> None:
    if unknown := options.keys() - SearchOptions.__annotations__.keys():
        raise UsageError(f"no such option: {', '.join(sorted(unknown))}")
    for name, allowed in (("mode", get_args(Mode)), ("review_status", get_args(ReviewStatus))):
        if options.get(name) not in (None, *allowed):
            raise UsageError(f"{name} is one of {', '.join(allowed)}, not {options.get(name)!r}")


def allowed_chunks(catalog: Catalog, options: SearchOptions) -> dict[int, str] | None:
    """The number and document of each searchable chunk that passes the filters, or None where there are none."""
    conditions = _conditions(catalog, options)
    if not conditions:
        return None
    conditions.append(_visible(catalog))
    sql = f"SELECT chunk, document_id FROM facets WHERE {' AND '.join(condition for condition, *_ in conditions)}"
    return dict(catalog.db.execute(sql, *(value for _, *values in conditions for value in values)))


def allowed_ids(catalog: Catalog, options: SearchOptions, chunk_ids: Sequence[str]) -> set[str]:
    """Those of the ids that are searchable and pass the filters."""
    conditions = [("chunk_id IN (SELECT value FROM json_each(?))", as_list(chunk_ids)), _visible(catalog)]
    conditions += _conditions(catalog, options)
    sql = "SELECT chunk_id FROM chunks JOIN facets USING (chunk, document_id) WHERE "
    sql += " AND ".join(condition for condition, *_ in conditions)
    return set(catalog.db.column(sql, *(value for _, *values in conditions for value in values)))


def chunks_on_pages(catalog: Catalog, options: SearchOptions) -> list[tuple[str, str, int]]:
    """The id, document and page of each searchable chunk that passes the filters, once for each page that does."""
    conditions = [_visible(catalog), *_conditions(catalog, options)]
    if (pages := options.get("pages")) is not None:
        conditions.append(("page.value BETWEEN ? AND ?", *((pages, pages) if isinstance(pages, int) else pages)))
    sql = "SELECT chunk_id, document_id, page.value FROM chunks JOIN facets USING (chunk, document_id),"
    sql += f" json_each(pages) page WHERE {' AND '.join(condition for condition, *_ in conditions)} ORDER BY chunk"
    return catalog.db.execute(sql, *(value for _, *values in conditions for value in values)).fetchall()


def _visible(catalog: Catalog) -> tuple[Any, ...]:
    return "document_id NOT IN (SELECT value FROM json_each(?))", as_list(catalog.access.hidden())


def _conditions(catalog: Catalog, options: SearchOptions) -> list[tuple[Any, ...]]:
    """Each is SQL over `facets`, followed by its parameters."""
    conditions: list[tuple[Any, ...]] = []
    if (document_ids := _documents(catalog, options)) is not None:
        conditions.append(("document_id IN (SELECT value FROM json_each(?))", as_list(document_ids)))
    if (pages := options.get("pages")) is not None:
        first, last = (pages, pages) if isinstance(pages, int) else pages
        if not 1 <= first <= last < 2**31:
            raise UsageError(f"{first}-{last} is not a range of pages, which count from 1")
        conditions.append(("EXISTS (SELECT 1 FROM json_each(pages) WHERE value BETWEEN ? AND ?)", first, last))
    if heading := options.get("heading"):
        conditions.append(("instr(headings, ?)", heading.casefold()))
    if kind := options.get("kind"):
        conditions.append(("? IN (SELECT value FROM json_each(kinds))", kind.lower()))
    if status := options.get("review_status"):
        conditions.append(("review_status = ?", status))
    return conditions


def _documents(catalog: Catalog, options: SearchOptions) -> set[str] | None:
    names, wanted = options.get("document"), options.get("metadata")
    if not names and not wanted:
        return None
    named = [names] if isinstance(names, str) else names
    documents = map(catalog.find_document, named) if named else catalog.documents()
    return {document.document_id for document in documents if _has(document.details.metadata, wanted or {})}


def _has(metadata: Metadata, wanted: Metadata) -> bool:
    """Compared as text, since the command line has nothing else."""
    return all(
        key in metadata and str(metadata[key]).casefold() == str(value).casefold() for key, value in wanted.items()
    )
