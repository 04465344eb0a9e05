"""The catalog: which documents, versions and records a store has, and which of them are current."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from pincite.errors import NotFoundError, UsageError
from pincite.manifest import Metadata
from pincite.reading import Finding
from pincite.recipe import Recipe
from pincite.record import Record
from pincite.store.database import Database, as_list

T = TypeVar("T")

_decode_record = msgspec.json.Decoder(Record).decode


class Version(Struct, frozen=True):
    """One source, read and chunked one way. The hashes name its retained files."""

    document_id: str
    name: str
    source_version: str
    supplied_hash: str | None
    document_hash: str
    layout_hash: str
    recipe: Recipe
    packages: dict[str, str]
    pages: int
    chunks: int
    original_hash: str | None = None
    """The engine's own document, where the audit repaired it."""
    losses: tuple[Finding, ...] = ()


class Document(Struct):
    document_id: str
    version_no: int
    version: Version
    location: str | None
    metadata: Metadata


class Chunk(Struct):
    """An id's record, and where it stands now."""

    record: Record
    current: bool
    version_no: int


def text_hash(text: str) -> bytes:
    return sha256(text.encode()).digest()[:16]


class Catalog:
    def __init__(self, database: Database) -> None:
        self.db = database

    def setting(self, key: str, shape: type[T]) -> T | None:
        value = self.db.value("SELECT value FROM config WHERE key = ?", key)
        return None if value is None else msgspec.json.decode(value, type=shape)

    def save_setting(self, key: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO config VALUES (?, ?)", key, msgspec.json.encode(value))

    def document(self, document_id: str) -> Document | None:
        return next(self._documents("WHERE d.document_id = ?", document_id), None)

    def documents(self) -> list[Document]:
        return list(self._documents("ORDER BY d.document_id"))

    def find_document(self, name: str) -> Document:
        """By its id, or by its file name where only one document has that."""
        if document := self.document(name):
            return document
        found = list(self._documents("WHERE substr(d.document_id, ?) = ?", -len(name) - 1, f"/{name}"))
        if len(found) > 1:
            raise UsageError(f"{name} names several documents: {', '.join(d.document_id for d in found)}")
        if not found:
            raise NotFoundError(f"{name}: no such document in the store")
        return found[0]

    def version(self, version_no: int) -> Version:
        facts = self.db.value("SELECT facts FROM versions WHERE version = ?", version_no)
        return msgspec.json.decode(facts, type=Version)

    def versions(self) -> dict[int, Version]:
        rows = self.db.execute("SELECT version, facts FROM versions")
        return {version_no: msgspec.json.decode(facts, type=Version) for version_no, facts in rows}

    def records(self, version_no: int) -> list[Record]:
        bodies = self.db.column("SELECT body FROM records WHERE version = ? ORDER BY record", version_no)
        return [_decode_record(body) for body in bodies]

    def chunks(self, chunk_ids: Iterable[str]) -> dict[str, Chunk]:
        """Those of the ids that were ever issued."""
        rows = self.db.execute(
            """SELECT c.chunk_id, body, current, version FROM chunks c JOIN records USING (record)
               WHERE c.chunk_id IN (SELECT value FROM json_each(?))""",
            as_list(chunk_ids),
        )
        return {key: Chunk(_decode_record(body), bool(current), version) for key, body, current, version in rows}

    def add_version(self, version: Version, records: Sequence[Record], run: int) -> int:
        facts = msgspec.json.encode(version)
        version_no = self.db.value(
            "INSERT INTO versions (document_id, run, facts) VALUES (?, ?, ?) RETURNING version",
            *(version.document_id, run, facts),
        )
        self.db.connection.executemany(
            "INSERT INTO records (version, chunk_id, text_hash, body) VALUES (?, ?, ?, ?)",
            ((version_no, r.chunk_id, text_hash(r.embedding_text), msgspec.json.encode(r)) for r in records),
        )
        return version_no

    def make_current(self, document_id: str, version_no: int, location: str | None, metadata: Metadata) -> None:
        """Retire the document's other chunks, and queue both them and the new ones for Chroma."""
        execute = self.db.execute
        queue = "INSERT OR IGNORE INTO unsynced SELECT chunk_id FROM chunks WHERE document_id = ? AND current"
        execute(queue, document_id)
        execute("UPDATE chunks SET current = 0 WHERE document_id = ? AND current", document_id)
        execute(
            """INSERT INTO chunks (chunk_id, document_id, record, current)
               SELECT chunk_id, ?, record, 1 FROM records WHERE version = ? ORDER BY record
               ON CONFLICT (chunk_id) DO UPDATE SET record = excluded.record, current = 1""",
            *(document_id, version_no),
        )
        execute(queue, document_id)
        execute(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)",
            *(document_id, version_no, location, msgspec.json.encode(metadata, order="sorted")),
        )

    def _documents(self, clause: str, *parameters: Any) -> Iterator[Document]:
        rows = self.db.execute(
            f"""SELECT d.document_id, version, facts, location, metadata
                FROM documents d JOIN versions USING (version) {clause}""",
            *parameters,
        ).fetchall()
        for document_id, version_no, facts, location, metadata in rows:
            version = msgspec.json.decode(facts, type=Version)
            yield Document(document_id, version_no, version, location, msgspec.json.decode(metadata))
