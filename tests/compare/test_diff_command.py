import json

import pytest

from pincite import NotFoundError, Store, UsageError
from stores import MODEL, note, pincite


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Three runs: a note arrives, a value in its table changes, and then that changes again and a note is added."""
    folder = tmp_path_factory.mktemp("edited")
    runs, sources = [], []
    with Store(folder / "store") as store:
        for fee in (10, 12, 15):
            paths = [note(folder / "docs" / "fees.md", f"| Item | Fee |\n|---|---|\n| Pilot | {fee} |")]
            paths += [note(folder / "docs" / "tides.md", "High at noon.")] if fee == 15 else []
            runs.append(store.ingest(paths, model=MODEL, index=False).run_id)
            sources.append(next(store.records("fees.md")).source_version)
        yield store, runs, sources


def fees(differences):
    return [(cell.before, cell.after) for each in differences for table in each.tables for cell in table.cells]


def test_one_run_and_two_runs(edited):
    store, runs, _ = edited
    assert [(each.document_id, each.added) for each in store.diff(runs[0])] == [("docs/fees.md", 1)]
    assert fees(store.diff(runs[1])) == [("10", "12")]
    assert fees(store.diff(runs[0], runs[2])) == [("10", "15")]
    assert [each.removed for each in store.diff(runs[2], runs[0])] == [0, 1]
    assert store.diff(runs[1], runs[1]) == []


def test_versions_of_a_document(edited):
    store, runs, sources = edited
    assert fees(store.diff("fees.md")) == [("12", "15")]
    assert fees(store.diff("fees.md", old=sources[0][:10])) == [("10", "15")]
    assert fees(store.diff("fees.md", new=runs[1])) == [("10", "12")]
    assert fees(store.diff("fees.md", old=runs[2], new=sources[0])) == [("15", "10")]
    assert store.diff("tides.md")[0].added == 1


def test_names_that_fit_nothing(edited):
    store, runs, _ = edited
    with pytest.raises(NotFoundError, match="no such document or run"):
        store.diff("cranes.md")
    with pytest.raises(NotFoundError, match="neither a run nor a source version"):
        store.diff("fees.md", old="yesterday")
    with pytest.raises(NotFoundError, match="was not current"):
        store.diff("tides.md", old=runs[0])
    with pytest.raises(UsageError, match="two runs"):
        store.diff(runs[0], runs[1], old=runs[0])


def test_command_prints_text_and_json(edited):
    store, runs, _ = edited
    assert '"Pilot", "Fee": "12" → "15"' in pincite("diff", runs[2], "--store", store.path).stdout
    answer = json.loads(pincite("diff", "fees.md", "--from", runs[0], "--json", "--store", store.path).stdout)
    assert answer["documents"][0]["lost_sample"] == ["10"]
