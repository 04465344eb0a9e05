import ast
from pathlib import Path

import pytest

import pincite
from stores import QUESTION, SAMPLE


def test_every_public_name_loads_and_is_known_to_a_type_checker():
    imports = (node for node in ast.walk(ast.parse(Path(pincite.__file__).read_text())) if isinstance(node, ast.alias))
    assert {alias.asname for alias in imports if alias.asname} == set(pincite.__all__)
    assert [getattr(pincite, name).__name__ for name in pincite.__all__] == pincite.__all__


def test_a_year_and_a_path_need_not_be_strings(sample_store):
    hit = sample_store.search(QUESTION)[0]
    assert sample_store.cite(hit.chunk_id, row="Purchases of equipment", column=2025).matches[0].text == "(4,139)"
    assert sample_store.report(Path("sample.pdf")).document_id == "sample.pdf"


def test_a_hit_in_place_of_its_id_is_one_line(sample_store):
    hit = sample_store.search(QUESTION, mode="keyword")[0]
    with pytest.raises(pincite.UsageError, match="not a Hit"):
        sample_store.cite(hit)
    with pytest.raises(pincite.UsageError, match="not a Hit"):
        sample_store.ground("It was 4,139.", [hit])


def test_an_open_file_is_not_taken_for_a_list_of_paths(store):
    with SAMPLE.open("rb") as file, pytest.raises(pincite.UsageError, match="bytes of one file"):
        store.ingest(file)


def test_one_id_is_not_taken_for_its_letters(sample_store):
    chunk_id = next(sample_store.records()).chunk_id
    assert list(sample_store.cite_many(chunk_id)) == [chunk_id]
