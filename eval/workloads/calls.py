"""Every command, with the same call in Python and over HTTP where those have one."""

import json
import re
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pincite


class Call(NamedTuple):
    command: list
    python: Callable[[pincite.Store], object] | None = None
    http: Callable[[object], object] | None = None


def get(path, **parameters):
    return lambda client: client.get(path, params=parameters).raise_for_status()


def post(path, **body):
    return lambda client: client.post(path, json=body).raise_for_status()


def search(query, *options, **named):
    command = ["search", query, *options]
    return Call(command, lambda store: store.search(query, **named), post("/search", query=query, **named))


def reading_calls(record, scratch: Path, pdf: Path):
    """`record` is a chunk of a table. Each repeat gets another, so that no cache of answers flatters it."""
    key, document, page = record.chunk_id, record.document_id, record.pages[0]
    query = _query(record)
    quote = max(re.split(r"[|\n]", record.chunk_text), key=len)[:80]
    row = record.chunk_text.splitlines()[-1].partition("|")[0] or quote
    answer, questions = f'It says "{quote}".', scratch / "questions.jsonl"
    questions.write_text(json.dumps({"question": query, "document": document, "pages": [page], "quote": quote}))

    return {
        "search": search(query),
        "search --mode keyword": search(query, "--mode", "keyword", mode="keyword"),
        "search --document": search(query, "--document", document, document=document),
        "context": Call(["context", query], lambda store: store.context(query), post("/context", query=query)),
        "cite": Call(["cite", key], lambda store: store.cite(key), get(f"/chunks/{key}")),
        "cite --quote": Call(
            ["cite", key, f"--quote={quote}"],
            lambda store: store.cite(key, quote=quote),
            get(f"/chunks/{key}", quote=quote),
        ),
        "cite --row --image": Call(
            ["cite", key, f"--row={row}", "--image", scratch / "row.png"],
            lambda store: store.cite(key, row=row).save_image(scratch / "row.png"),
            get(f"/chunks/{key}/image", row=row),
        ),
        "ground": Call(
            ["ground", answer, key],
            lambda store: store.ground(answer, [key]),
            post("/ground", answer=answer, chunk_ids=[key]),
        ),
        "records --document": Call(
            ["records", "--document", document],
            lambda store: deque(store.records(document), 0),
            get("/records", document=document),
        ),
        "report": Call(["report", document], lambda store: store.report(document), get("/report", document=document)),
        "draw": Call(
            ["draw", document, "--page", page, "--out", scratch / "page.png"], lambda store: store.draw(document, page)
        ),
        "graph": Call(["graph", document, key], lambda store: store.graph(document).neighbours(key)),
        "export": Call(
            ["export", document, "--out", scratch / "out.md"], lambda store: store.export(document, scratch / "out.md")
        ),
        "convert, one page": Call(
            ["convert", pdf, "--out", scratch],
            lambda store: pincite.convert(pdf, scratch),
            lambda client: client.post(
                "/convert", params={"name": pdf.name}, content=pdf.read_bytes()
            ).raise_for_status(),
        ),
        "status": Call(["status"], lambda store: store.status()),
        "eval, one question": Call(["eval", questions], lambda store: store.evaluate(questions)),
        "reindex --dry-run, nothing stale": Call(["reindex", "--dry-run"], lambda store: store.reindex(dry_run=True)),
        "mcp, start and end": Call(["mcp"]),
        "models fetch": Call(["models", "fetch"], lambda store: store.fetch_models()),
    }


def writing_calls(record, pdf: Path):
    """In an order in which each leaves what the next needs. `pdf` is one that the store has not seen."""
    key = record.chunk_id
    return {
        "ingest, one page": Call(["ingest", pdf], lambda store: store.ingest(pdf), lambda client: _upload(client, pdf)),
        "ingest, unchanged": Call(
            ["ingest", pdf], lambda store: store.ingest(pdf), lambda client: _upload(client, pdf)
        ),
        "review": Call(
            ["review", key, "--approve"],
            lambda store: store.review(key, "approved"),
            post("/reviews", chunk_ids=[key], decision="approved"),
        ),
        "search, the first after a write": search(_query(record)),
    }


def whole_store_calls(document, last_run):
    """Those that take long enough for the start of a process not to matter. `last_run` gives the latest run's id."""
    yield "reindex --force, one document", ["reindex", "--force", document]
    yield "diff", ["diff", last_run()]
    yield "rollback", ["rollback", last_run()]
    yield "records", ["records"]
    yield "verify", ["verify"]
    yield "forget", ["forget", document, "--yes"]


def _query(record):
    return " ".join(re.findall(r"[^\W\d]{3,}", record.chunk_text)[:12]) or "totals"


def _upload(client, pdf):
    job = client.post("/documents", params={"name": pdf.name}, content=pdf.read_bytes()).raise_for_status().json()
    while job["state"] in ("queued", "running"):
        time.sleep(0.02)
        job = client.get(f"/jobs/{job['job_id']}").raise_for_status().json()
    if job["error"]:
        raise RuntimeError(job["error"])
