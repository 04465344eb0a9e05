import ast
from pathlib import Path

import pincite


def test_every_public_name_loads_and_is_known_to_a_type_checker():
    imports = (node for node in ast.walk(ast.parse(Path(pincite.__file__).read_text())) if isinstance(node, ast.alias))
    assert {alias.asname for alias in imports if alias.asname} == set(pincite.__all__)
    assert [getattr(pincite, name).__name__ for name in pincite.__all__] == pincite.__all__


def test_one_id_is_not_taken_for_its_letters(sample_store):
    chunk_id = next(sample_store.records()).chunk_id
    assert list(sample_store.cite_many(chunk_id)) == [chunk_id]
