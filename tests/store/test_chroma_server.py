import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from pincite import Store, StoreError, UsageError
from pincite.store.index import import_chroma
from stores import MODEL, files_holding, found, ids, note, pincite


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", str(port)]
    process = subprocess.Popen([*command, "--path", tmp_path_factory.mktemp("server")], stdout=subprocess.DEVNULL)
    url = f"http://127.0.0.1:{port}"
    for _ in range(600):
        with suppress(httpx.TransportError):
            httpx.get(f"{url}/api/v2/heartbeat")
            break
        time.sleep(0.1)
    yield url
    process.kill()
    process.wait()


@pytest.fixture
def name():
    return f"docs-{uuid.uuid4().hex}"


@pytest.fixture
def guarded(server):
    """A gateway that lets through only pilot:hunter2."""

    class Gateway(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = httpx.Response(401, text="who are you?")
            if self.headers.get("Authorization") == "Basic cGlsb3Q6aHVudGVyMg==":
                headers = {"Content-Type": "application/json"}
                answer = httpx.request(self.command, server + self.path, content=body, headers=headers)
            self.send_response(answer.status_code)
            self.send_header("Content-Length", str(len(answer.content)))
            self.end_headers()
            self.wfile.write(answer.content)

        do_GET = do_POST = do_PUT = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as gateway:
        threading.Thread(target=gateway.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{gateway.server_port}"
        gateway.shutdown()


def test_the_place_is_saved_with_its_tenant_and_database(server, name, tmp_path):
    httpx.post(f"{server}/api/v2/tenants", json={"name": "harbour"})
    httpx.post(f"{server}/api/v2/tenants/harbour/databases", json={"name": "notes"})
    place = ["--chroma", server, "--collection", name, "--tenant", "harbour", "--database", "notes"]
    pincite("ingest", note(tmp_path / "a.md", "Fog."), "--model", MODEL, *place, cwd=tmp_path)
    store = Store(tmp_path / "pincite-store")
    plain = import_chroma().HttpClient(server, tenant="harbour", database="notes").get_collection(name)
    assert set(plain.get()["ids"]) == found(store) == set(ids(store))
    assert not (store.path / "chroma").exists() and store.verify() == []


def test_in_a_shared_collection_only_our_entries_are_touched(server, name, tmp_path):
    shared = import_chroma().HttpClient(server).create_collection(name, embedding_function=None)
    shared.add(["theirs"], [[0.01] * 384], [{"document_id": "a.md"}], ["Not ours."])
    one, two = (Store(tmp_path / folder / "store", chroma=server, collection=name) for folder in ("one", "two"))
    one.ingest(note(tmp_path / "one/a.md", "Fog."), model=MODEL)
    two.ingest(note(tmp_path / "two/a.md", "Rain."), model=MODEL)
    assert [hit.chunk_text for hit in one.search("Rain.", k=1)] == ["Fog."]
    with pytest.raises(UsageError, match="holds other data"):
        one.reindex(model="intfloat/e5-small-v2")
    one.ingest(note(tmp_path / "one/a.md", "Sleet."))
    assert one.verify(repair=True) == two.verify() == []
    one.forget("a.md")
    assert set(shared.get()["ids"]) == {"theirs", *ids(two)}


def test_an_index_moves_to_a_server_and_back_without_embedding(server, name, store, tmp_path):
    store.ingest(note(tmp_path / "a.md", "Fog."))
    assert Store(store.path, chroma=server, collection=name).verify(repair=True) == []
    on_server = import_chroma().HttpClient(server).get_collection(name)
    assert on_server.count() == 1
    assert Store(store.path, chroma="embedded").ingest(tmp_path / "a.md").embedded == 0
    assert on_server.count() == 0 and found(store) == set(ids(store))


def test_credentials_reach_the_server_and_never_the_store(guarded, name, tmp_path):
    store = Store(tmp_path / "store", chroma=f"http://pilot:hunter2@{guarded}", collection=name)
    store.ingest(note(tmp_path / "a.md", "Fog."), model=MODEL)
    assert len(found(store)) == 1 and files_holding(store.path, "hunter2") == []
    with pytest.raises(StoreError, match="who are you"):
        Store(store.path).search("fog")
