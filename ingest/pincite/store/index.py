"""Reach Chroma, embedded or on a server. It holds searchable chunks only, and can be made again from the catalog."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from pincite.embed.model import ModelSpec
from pincite.errors import PinciteError, StoreError
from pincite.store.collection import Collection
from pincite.store.lease import Lease
from pincite.store.place import Place

_MODEL_KEY = "pincite_model"


def import_chroma() -> Any:
    # Set here, not in our client's settings: a plain client in this process must have equal settings to share a folder.
    os.environ.setdefault("ANONYMIZED_TELEMETRY", "False")
    import chromadb

    import pincite.chroma  # noqa: F401  (registers the embedding function)

    return chromadb


def blank_unused_vector_files(folder: Path) -> None:
    """Until it first saves a vector index, Chroma fills its files with uninitialised memory, erased text and all."""
    for segment in folder.iterdir():
        if segment.is_dir() and not (segment / "index_metadata.pickle").exists():
            for name in ("data_level0.bin", "length.bin"):
                with suppress(FileNotFoundError), (segment / name).open("rb+") as file:
                    content = file.read()
                    if content != (blank := bytes(len(content))):
                        file.seek(0)
                        file.write(blank)


class Embedded:
    """The store's own Chroma folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.replaced = folder.with_suffix(".replaced")
        """Holds the old folder for the moment in which a new one takes its place."""
        self.lease = Lease(folder, self._open, lambda client: client.close())

    def exists(self) -> bool:
        return (self.folder / "chroma.sqlite3").exists() or self.replaced.exists()

    def fingerprint(self) -> str | None:
        """Changes when entries are added or removed. It spares a run with nothing to do the import of Chroma."""
        address = f"{(self.folder / 'chroma.sqlite3').as_uri()}?immutable=1"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
            return str(connection.execute("SELECT count(*), max(id) FROM embeddings").fetchone())
        return None

    def _open(self) -> Any:
        if self.replaced.exists() and not self.folder.exists():
            self.replaced.rename(self.folder)
        chromadb = import_chroma()
        try:
            return chromadb.PersistentClient(self.folder)
        except Exception:
            # Chroma would keep the half-started client and hand it out again, also after a repair.
            chromadb.api.client.Client._identifier_to_system.pop(str(self.folder), None)
            raise


class Index:
    def __init__(self, place: Place, headers: dict[str, str], embedded: Embedded, store_id: str) -> None:
        self.place, self.store_id = place, store_id
        self._headers, self._embedded = headers, embedded
        self._staged_name = f"{place.collection}-next"

    @contextmanager
    def open(self, model: ModelSpec) -> Iterator[Collection]:
        with self.client() as client:
            yield Collection(self._live(client, model), self.store_id)

    @contextmanager
    def staged(self, model: ModelSpec) -> Iterator[Collection]:
        """The collection that will take the live one's name once the catalog has switched to this model."""
        with self.client() as client:
            chroma = _find(client, self._staged_name)
            if chroma is not None and _model_of(chroma) is None:
                raise StoreError(f"the collection {self._staged_name} is in the way of the change of model")
            if chroma is not None and _model_of(chroma) != model.identity:
                client.delete_collection(self._staged_name)
            yield Collection(create_collection(client, self._staged_name, model), self.store_id)

    def withdraw(self, live_too: bool) -> None:
        """Drop our staged collection, and perhaps our entries in the live one."""
        with self.client() as client:
            if (staged := _find(client, self._staged_name)) is not None and _model_of(staged):
                client.delete_collection(self._staged_name)
            if live_too and (live := _find(client, self.place.collection)) is not None:
                collection = Collection(live, self.store_id)
                collection.remove(collection.ids())

    @contextmanager
    def client(self) -> Iterator[Any]:
        chromadb = import_chroma()  # Before the lease: other processes need not wait for an import.
        try:
            if self.place.is_embedded:
                with self._embedded.lease.use() as client:
                    yield client
                    blank_unused_vector_files(self._embedded.folder)
            else:
                yield _server_client(chromadb, self.place, tuple(self._headers.items()))
        except (PinciteError, OSError, sqlite3.Error):
            raise
        except Exception as error:  # Chroma's clients raise bare Exceptions too.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            if self.place.is_embedded:
                raise StoreError(f"Chroma failed: {cause}; `pincite verify --repair` rebuilds it") from error
            raise StoreError(f"the Chroma server at {self.place.url} failed: {cause}") from error

    def _live(self, client: Any, model: ModelSpec) -> Any:
        """Whoever first finds the catalog ahead of Chroma completes the switch, so a kill cannot leave it half done."""
        name = self.place.collection
        live = _find(client, name)
        if live is not None and _model_of(live) == model.identity:
            return live
        if (staged := _find(client, self._staged_name)) is not None and _model_of(staged) == model.identity:
            if live is not None:
                client.delete_collection(name)
            staged.modify(name=name)
            return staged
        if live is None:
            return create_collection(client, name, model)
        if _model_of(live):
            raise StoreError(f"the collection {name} holds vectors of {_model_of(live)}, not of {model.identity}")
        return live  # The user's own, made by another program.


def create_collection(client: Any, name: str, model: ModelSpec) -> Any:
    from pincite.chroma import PinciteEmbedding

    metadata = {_MODEL_KEY: model.identity}
    return client.get_or_create_collection(name, embedding_function=PinciteEmbedding(model), metadata=metadata)


def _find(client: Any, name: str) -> Any:
    from chromadb.errors import NotFoundError

    with suppress(NotFoundError):
        return client.get_collection(name)
    return None


def _model_of(chroma: Any) -> str | None:
    return (chroma.metadata or {}).get(_MODEL_KEY)


@lru_cache(maxsize=8)
def _server_client(chromadb: Any, place: Place, headers: tuple[tuple[str, str], ...]) -> Any:
    return chromadb.HttpClient(place.url, headers=dict(headers), tenant=place.tenant, database=place.database)
