import pytest

from pincite import NotFoundError, Store, UsageError
from stores import MODEL, found, ids, note, outcomes, pincite, python

SECRET = "The harbour master earns 91,250 under contract KX-77."


@pytest.fixture
def mixed(store, tmp_path):
    store.ingest(note(tmp_path / "open.md", "The harbour master works under contract.\n\n## Fog\n\nFog comes."))
    store.ingest(note(tmp_path / "pay.md", SECRET), readers=["staff", "board"])
    return store


def in_chroma(store):
    store.close()
    code = "import chromadb, json, sys; c = chromadb.PersistentClient(sys.argv[1]).get_collection('pincite'); "
    return set(python(code + "print(json.dumps(c.get()['ids']))", store.path / "chroma"))


def test_only_the_owner_and_the_groups_find_it(mixed):
    everything, public = set(ids(mixed)), set(ids(mixed, "open.md"))
    assert found(mixed) == found(mixed.as_reader("board")) == everything
    assert found(mixed.as_reader()) == found(mixed.as_reader("crew").as_reader("staff")) == public
    assert in_chroma(mixed) == public and mixed.verify(repair=True) == [] and in_chroma(mixed) == public


@pytest.mark.parametrize("most_compared", [0, 100])
@pytest.mark.parametrize("options", [{}, {"mode": "keyword"}, {"mode": "dense"}, {"kind": "text"}])
def test_an_outsiders_results_are_those_of_a_store_without_it(mixed, tmp_path, monkeypatch, options, most_compared):
    monkeypatch.setattr("pincite.query.ranking.candidates.MOST_COMPARED", most_compared)
    mixed.search("pay", **options)  # What it leaves in memory is shared with readers.
    without = Store(tmp_path / "without")
    without.ingest(tmp_path / "open.md", model=MODEL)
    query = "pay of the harbour master KX-77 91,250"
    assert mixed.as_reader("crew").search(query, **options) == without.search(query, **options)


def test_to_an_outsider_every_version_is_unknown(mixed, tmp_path):
    (old,) = ids(mixed, "pay.md")
    run = mixed.ingest(note(tmp_path / "pay.md", "Now 95,000."))
    outsider = mixed.as_reader("crew")
    assert outsider.cite_many([old, *ids(mixed, "pay.md")]) == {} and outsider.diff(run.run_id) == []
    by_name = (outsider.report, outsider.document, outsider.diff, outsider.draw, lambda name: ids(outsider, name))
    for call, argument in [
        *((call, "pay.md") for call in by_name),
        (lambda key: outsider.review(key, "rejected"), old),
    ]:
        with pytest.raises(NotFoundError):
            call(argument)
    assert [d.document_id for d in outsider.status().documents] == ["open.md"] and not outsider.status().retired_chunks
    mixed.forget("pay.md")
    assert outsider.cite_many([old]) == {} and mixed.as_reader("staff").cite(old).state == "forgotten"


def test_a_restriction_lasts_until_it_is_changed(store, tmp_path):
    path = note(tmp_path / "pay.md", SECRET)
    store.ingest(path)
    assert "1 updated" in pincite("ingest", path, "--readers", "staff", "--store", store.path).stdout
    restricting = store.status().runs[-1]
    assert in_chroma(store) == set()
    store.ingest(note(path, "Now 95,000."))
    store.reindex(max_tokens=100)
    store.rollback(restricting)
    assert found(store.as_reader()) == in_chroma(store) == set()
    repeated = Store(tmp_path / "repeated")
    repeated.ingest(manifest=store.path / "manifests" / f"{restricting}.json", index=False)
    assert repeated.status().documents[0].readers == ["staff"]
    pincite("ingest", path, "--public", "--store", store.path)
    assert found(store.as_reader()) == in_chroma(store) == set(ids(store))


def test_a_reader_can_add_bytes_and_nothing_else(mixed, tmp_path):
    reader = mixed.as_reader("crew")
    assert outcomes(reader.ingest(b"Roster.", name="roster.txt", readers="crew")) == {"roster.txt": "added"}
    refused = [
        lambda: reader.ingest(b"Gone.", name="pay.md"),
        lambda: reader.ingest(b"Mine.", name="a.txt", readers="staff"),
        lambda: reader.ingest(b"Mine.", name="a.txt", max_tokens=64),
        lambda: reader.ingest(tmp_path / "pay.md", document_id="copy"),
        lambda: reader.forget("open.md"),
        reader.reindex,
        reader.verify,
    ]
    for call in refused:
        with pytest.raises(UsageError):
            call()
