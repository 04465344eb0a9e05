"""The public Python interface. The command line is a layer over it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, Unpack

from pincite.errors import UsageError
from pincite.extras import extra
from pincite.limits import GivenLimits, resolve_limits
from pincite.manifest import Manifest, Metadata
from pincite.query.cite import Citation, cite_many, unknown_id
from pincite.recipe import Options
from pincite.record import Record
from pincite.store.access import check_groups
from pincite.store.parts import Parts
from pincite.store.place import PlaceOptions

if TYPE_CHECKING:
    from docling_core.types.doc import DoclingDocument
    from pandas import DataFrame
    from PIL.Image import Image

    from pincite.compare.difference import Difference
    from pincite.embed.own import Embedder, Endpoint
    from pincite.evaluate.questions import GivenQuestions
    from pincite.evaluate.results import Evaluation
    from pincite.query.context import Context
    from pincite.query.filters import SearchOptions
    from pincite.query.graph.graph import Graph
    from pincite.query.ground import Grounding
    from pincite.query.listing import Listed
    from pincite.query.outline import Section
    from pincite.query.pages import PageImage
    from pincite.query.search import Hit
    from pincite.query.status import Status
    from pincite.query.table import Table
    from pincite.report import Report
    from pincite.run.building import Spark
    from pincite.run.intake import Converter, Sources
    from pincite.run.models import ReadyModel
    from pincite.run.reindex import Reindexed
    from pincite.run.writer import OnProgress

PathLike = str | os.PathLike[str]


class Store:
    """A folder of documents, their records and their index. The first ingest creates it."""

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        chroma: str | None = None,
        collection: str | None = None,
        tenant: str | None = None,
        database: str | None = None,
        chroma_headers: Mapping[str, str] | None = None,
        embedder: "Embedder | Endpoint | None" = None,
    ) -> None:
        """`chroma` is a server's URL, or "embedded". A run that writes saves the place, but never its credentials."""
        self.path = Path(path or os.environ.get("PINCITE_STORE") or "pincite-store").expanduser().resolve()
        self._embedder = embedder
        if embedder is not None:
            from pincite.embed.own import admit

            admit(embedder)
        url = chroma or os.environ.get("PINCITE_CHROMA")
        self._parts = Parts(self.path, PlaceOptions(url, collection, tenant, database, chroma_headers))

    def as_reader(self, groups: str | Iterable[str] = ()) -> Self:
        """This store as someone in these groups sees it: a document restricted to others does not exist in it."""
        reader = copy(self)
        reader._parts = self._parts.for_reader(check_groups(groups))
        return reader

    def ingest(
        self,
        sources: "Sources | None" = None,
        *,
        document_id: str | None = None,
        name: str | None = None,
        metadata: Metadata | None = None,
        readers: str | Iterable[str] | None = None,
        converter: "Converter | None" = None,
        manifest: PathLike | None = None,
        root: PathLike | None = None,
        prune: bool = False,
        index: bool = True,
        visual: str | None = None,
        password: str | None = None,
        limits: GivenLimits = None,
        spark: "Spark | None" = None,
        on_progress: "OnProgress | None" = None,
        **options: Unpack[Options],
    ) -> Manifest:
        """Store files, folders, URLs, bytes or a DoclingDocument, and return the run's manifest.

        An input that fails is logged and listed in `failed`, and the others are still stored.
        """
        from pincite.run.request import IngestRequest, run_ingest

        groups = None if readers is None else check_groups(readers)
        if options.get("model") is None and manifest is None:
            options["model"] = self._embedder
        request = IngestRequest(
            sources,
            document_id,
            name,
            metadata,
            groups,
            converter,
            manifest,
            root,
            prune,
            index,
            password,
            limits,
            options,
            spark,
            visual=visual,
        )
        return run_ingest(self._parts, request, on_progress)

    def documents(self, *names: str) -> "list[Listed]":
        """The id, title, size and metadata of every document, or of those named."""
        from pincite.query.listing import listing

        return listing(self._parts, names)

    def records(self, document: str | None = None) -> Iterator[Record]:
        """The current records in document order, of every document or of one."""
        catalog = self._parts.catalog
        for found in [catalog.find_document(document)] if document else catalog.documents():
            yield from catalog.records(found.version_no)

    def document(self, document: str) -> "DoclingDocument":
        """The retained DoclingDocument that a document's current refs resolve in."""
        from docling_core.types.doc import DoclingDocument

        version = self._parts.catalog.find_document(document).version
        return DoclingDocument.load_from_json(self._parts.folder.document(version.document_hash))

    def export(
        self,
        document: str,
        out: PathLike,
        *,
        to: str | None = None,
        pages: int | tuple[int, int] | None = None,
        password: str | None = None,
    ) -> list[Path]:
        """Write a document to a file whose extension gives the format, or into a folder. Returns the files."""
        from pincite.export.formats import plan_output
        from pincite.export.stored import export_stored

        return export_stored(self._parts, document, plan_output(Path(out), to, pages), password)

    def search(self, query: str, k: int = 5, **options: "Unpack[SearchOptions]") -> "list[Hit]":
        """The best `k` chunks that pass the filters, best first."""
        from pincite.query.search import search

        return search(self._parts, query, k, options)

    def context(
        self, query: str, max_tokens: int = 4000, *, k: int | None = None, **options: "Unpack[SearchOptions]"
    ) -> "Context":
        """Numbered passages for a prompt: the best `k` hits that fit in `max_tokens`, widened where text goes on."""
        from pincite.query.context import context

        return context(self._parts, query, max_tokens, k, options)

    def ground(self, answer: str, chunk_ids: str | Sequence[str]) -> "Grounding":
        """Where the chunks print each quote and number of an answer. It does not show that the answer is right."""
        from pincite.query.ground import ground

        return ground(self._parts, answer, _listed(chunk_ids))

    def cite(
        self, chunk_id: str, *, row: str | None = None, column: str | None = None, quote: str | None = None
    ) -> Citation:
        """What an id stands for, also once it is retired, and where in it a cell or a quote is printed."""
        if citation := self.cite_many([chunk_id], row=row, column=column, quote=quote).get(chunk_id):
            return citation
        raise unknown_id(chunk_id)

    def cite_many(
        self, chunk_ids: Iterable[str], *, row: str | None = None, column: str | None = None, quote: str | None = None
    ) -> dict[str, Citation]:
        """The citation of each id that the store ever issued. The others are left out."""
        return cite_many(self._parts, chunk_ids, quote, row, column)

    def outline(self, document: str) -> "Section":
        """A document's heading tree, with each section's pages and chunk ids."""
        from pincite.query.outline import outline

        return outline(self._parts, document)

    def table(self, chunk_id: str) -> "Table":
        """The whole table that a chunk is a piece of, joined over page breaks."""
        from pincite.query.table import table

        return table(self._parts, chunk_id)

    def frames(self, document: str, *, password: str | None = None) -> "dict[str, DataFrame]":
        """A document's pages, lines, spans, cells, images, outline, objects, references and summary, by name."""
        with extra("parquet"):
            from pincite.export.frames.tables import frames

        return frames(self._parts, document, password)

    def graph(self, *documents: str, entities: bool | str = False) -> "Graph":
        """The linked parts of the documents named, or of all. `entities` adds names: True, or a NER model."""
        from pincite.query.graph.graph import Graph

        return Graph(self._parts, documents, entities)

    def report(self, document: str) -> "Report":
        """What was read from a document, what was left out or repaired, and what is in doubt."""
        from pincite.query.report import report

        return report(self._parts, document)

    def draw(self, document: str, page_no: int = 1, *, password: str | None = None) -> "Image":
        """A page with its items, their order and its table cells drawn on it."""
        from pincite.query.draw import draw

        return draw(self._parts, document, page_no, password)

    def page(self, document: str, page_no: int = 1, *, password: str | None = None) -> "PageImage":
        """A page of the current version as a viewer shows it, with its size in points."""
        from pincite.query.pages import document_page

        return document_page(self._parts, document, page_no, password)

    def diff(
        self, first: str, second: str | None = None, *, old: str | None = None, new: str | None = None
    ) -> "list[Difference]":
        """What a run changed, how the store differs after two runs, or how two versions of a document differ.

        `old` and `new` choose a document's versions, each by a run's id or the start of a `source_version`.
        """
        from pincite.query.diff import diff

        return diff(self._parts, first, second, old, new)

    def evaluate(
        self,
        questions: "GivenQuestions",
        k: int = 5,
        *,
        compare: PathLike | Sequence[PathLike] = (),
        within_document: bool = False,
        password: str | None = None,
        on_progress: "OnProgress | None" = None,
        **options: "Unpack[SearchOptions]",
    ) -> "Evaluation":
        """Score evidence, retrieval and citations on a file or list of questions, also under other manifests."""
        from pincite.evaluate.run import EvaluationRequest, run_evaluation

        manifests = [compare] if isinstance(compare, str | os.PathLike) else compare
        if manifests:
            self._parts.catalog.access.require_owner()
        request = EvaluationRequest(questions, k, within_document, manifests, password, options)
        return run_evaluation(self._parts, request, on_progress)

    def status(self, *, check_files: bool = True) -> "Status":
        """`check_files` reads each document's original file, to see whether it has changed."""
        from pincite.query.status import status

        return status(self._parts, check_files)

    def reindex(
        self,
        documents: Sequence[str] = (),
        *,
        force: bool = False,
        dry_run: bool = False,
        allow_loss: bool = False,
        manifest: PathLike | None = None,
        password: str | None = None,
        limits: GivenLimits = None,
        spark: "Spark | None" = None,
        on_progress: "OnProgress | None" = None,
        **options: Unpack[Options],
    ) -> "Reindexed":
        """Redo the stages whose inputs changed, for all documents or those named, from the retained files."""
        from pincite.run.reindex import ReindexRequest, run_reindex

        request = ReindexRequest(
            _listed(documents), force, dry_run, allow_loss, manifest, password, limits, options, spark
        )
        return run_reindex(self._parts, request, on_progress)

    def rollback(self, run_id: str) -> Manifest:
        """Restore the documents and settings as they were before a run. A forget or a rejection stays."""
        from pincite.run.upkeep import rollback

        return rollback(self._parts, run_id)

    def document_id(self, name: str) -> str:
        """The id that a file name stands for, also after its document was pruned."""
        return self._parts.catalog.find_document(name, retired_too=True).document_id

    def forget(self, *documents: str) -> int:
        """Erase every version of the documents for good, and return how many chunk ids now answer `forgotten`."""
        from pincite.run.upkeep import forget

        return forget(self._parts, documents)

    def review_queue(self, limit: int = 50, offset: int = 0) -> tuple[list[Record], int]:
        """Some of the current records that need a review, in document order, and how many there are in all."""
        from pincite.query.review_queue import review_queue

        return review_queue(self._parts, limit, offset)

    def review(self, chunk_ids: str | Sequence[str], decision: Literal["approved", "rejected"]) -> None:
        """Record a decision. A rejected chunk leaves search, and can still be cited."""
        from pincite.run.upkeep import review

        if decision not in ("approved", "rejected"):
            raise UsageError(f'a decision is "approved" or "rejected", not {decision!r}')
        review(self._parts, _listed(chunk_ids), decision)

    def verify(self, *, repair: bool = False) -> list[str]:
        """One line for each disagreement between files, records, refs and index. `repair` first rebuilds the index."""
        from pincite.query.verify import verify
        from pincite.run import session, upkeep

        if repair:
            upkeep.repair(self._parts)
        with session.write_lock(self._parts):
            return verify(self._parts)

    def fetch_models(self, *, manifest: PathLike | None = None, **options: Unpack[Options]) -> "list[ReadyModel]":
        """Download and convert every model that an ingest with these settings, and a search, would need."""
        from pincite.run.models import fetch_models

        return fetch_models(self._parts, Path(manifest) if manifest else None, options)

    def convert(self, content: bytes, name: str) -> bytes:
        """A file as DoclingDocument JSON, read in a worker under the store's settings and limits. Nothing is stored."""
        from pincite.export.convert import convert_bytes

        return convert_bytes(content, name, self._parts.recipe.read, resolve_limits(self._parts.saved_limits()))

    def prepare(self) -> None:
        """For a long-lived process: make the store if there is none, and load all that a search needs."""
        if self._parts.saved_recipe() is None:
            self.ingest([])
        self.fetch_models()
        if self._parts.is_indexed:
            self.context("pincite")

    def close(self) -> None:
        """Let go of the catalog and of Chroma. They open again when next used."""
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listed(one_or_many: str | Sequence[str]) -> Sequence[str]:
    return [one_or_many] if isinstance(one_or_many, str) else one_or_many
