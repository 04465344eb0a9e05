"""A store that a release wrote (see freeze.py) opens whole."""

import json
import tarfile
from pathlib import Path

import msgspec
import pytest

from pincite import Store
from stores import ids, note

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def released(request, tmp_path):
    """The store, and what its release answered."""
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    with Store(tmp_path / "store") as store:
        yield store, json.loads((tmp_path / "answers.json").read_text())


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def best_document(store, query, **options):
    return store.search(query, **options)[0].document_id


def test_it_answers_as_its_release_did(released):
    store, answers = released
    assert as_json(list(store.records())) == answers["records"]
    citations = store.cite_many(answers["citations"])
    assert as_json({key: citation.to_dict() for key, citation in citations.items()}) == answers["citations"]
    assert {citation.state for citation in citations.values()} == {"current", "retired", "forgotten"}
    for mode in ("hybrid", "dense", "keyword"):
        assert best_document(store, "spring tide", mode=mode) == "files/tides.md"
        assert best_document(store, "lighthouse harbour", mode=mode) != "files/rumour.md"
        assert best_document(store.as_reader("payroll"), "pilot earns", mode=mode) == "files/wages.md"
        assert best_document(store.as_reader(), "pilot earns harbour", mode=mode) != "files/wages.md"
    assert len(store.search("harbour", k=20, metadata={"year": 2025}, kind="table")) == 1
    assert store.diff("tides.md")[0].lost_share > 0
    assert store.report("accounts.pdf").tables
    assert store.verify() == []


def test_its_ids_still_resolve_after_it_is_built_again_and_changed(released, tmp_path):
    store, answers = released
    assert not store.reindex(force=True).failed
    store.ingest(note(tmp_path / "files" / "ferries.md", "The ferry leaves at noon."))
    citations = store.cite_many(answers["citations"])
    for chunk_id, then in answers["citations"].items():
        now = as_json(citations[chunk_id].to_dict())
        assert (now["state"] == "forgotten") == (then["state"] == "forgotten")
        for field in ("chunk_text", "regions", "source_version") if then["record"] else ():
            assert now["record"][field] == then["record"][field]
    (table,) = (record["chunk_id"] for record in answers["records"] if "table" in record["kinds"])
    (cell,) = store.cite(table, row="Cranes", column="2025").matches
    assert (cell.text, cell.page_no, cell.precision) == ("1,577", 1, "cell")
    assert [store.cite(key).record.review_status for key in ids(store, "rumour.md")] == ["rejected"]
    assert best_document(store, "when does the ferry leave") == "files/ferries.md"
    assert store.verify() == []
