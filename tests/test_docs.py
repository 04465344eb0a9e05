"""The manual's examples run, its other commands exist, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from pincite import Store
from pincite.apps.cli.commands import make_app
from stores import MODEL, PROJECT, QUESTION

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
RUNNERS = {"python": [sys.executable, "-c"], "bash": ["bash", "-e", "-o", "pipefail", "-c"]}


def blocks(page, language):
    return "\n".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text()))


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder with the examples and a store of the sample, and the id of its chunk with the cash flows."""
    first = tmp_path_factory.mktemp("docs") / "first"
    shutil.copytree(PROJECT / "examples", first / "examples")
    shutil.copy(PROJECT / "README.md", first)
    with Store(first / "pincite-store") as store:
        store.ingest(first / "examples" / "sample.pdf", model=MODEL)
        chunk_id = store.search(QUESTION)[0].chunk_id
    # With its saved root gone, each copy of the store takes its own parent for the root.
    return first.rename(first.with_name("moved")), chunk_id


@pytest.mark.parametrize(
    ("page", "language"),
    [pytest.param(page, kind, id=f"{page.name}-{kind}") for page in PAGES for kind in RUNNERS if blocks(page, kind)],
)
def test_examples_run(page, language, desk, tmp_path):
    folder, chunk_id = desk
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    code = blocks(page, language).replace("CHUNK_ID", chunk_id)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([*RUNNERS[language], code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Not found in this chunk" not in done.stdout and "Nothing was found" not in done.stdout + done.stderr


def test_commands_that_are_not_run_exist_with_their_options():
    root = get_command(make_app())
    script = "\n".join(blocks(page, "sh") for page in PAGES).replace("\\\n", "")
    lines = re.findall(r"(?m)^pincite (.*)", script)
    assert lines
    for line in lines:
        command, words = root, shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if re.match(r"--?\w", word)} <= known, line


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in readme.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
