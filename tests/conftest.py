import shutil

import pytest

from pincite import Store
from stores import MODEL, SAMPLE


@pytest.fixture
def store(tmp_path):
    """An empty store that uses a small model. Its root is `tmp_path`."""
    with Store(tmp_path / "store") as opened:
        opened.ingest([], model=MODEL, index=False)
        yield opened


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """The sample PDF, indexed. Tests must not change it."""
    folder = tmp_path_factory.mktemp("sample")
    with Store(folder / "store") as opened:
        opened.ingest(shutil.copy(SAMPLE, folder), model=MODEL, metadata={"year": 2025})
        yield opened
