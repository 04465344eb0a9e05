"""Checks of speed against the stock stack."""

import json
import sys
from pathlib import Path
from statistics import median

from checks.command import TMP, run, timed

PROJECT = Path(__file__).parents[2]


def stock_seconds(pdf, store):
    return timed("ingest", pdf, "--store", TMP / store, command=[sys.executable, str(PROJECT / "eval/stock.py")])


def warm_up():
    run("ingest", PROJECT / "examples/sample.pdf", "--store", TMP / "warm-up")


def speed(pdf):
    """Whole-process ingest of one PDF into a new store: how many times faster than stock.py."""
    warm_up()
    pairs = [(stock_seconds(pdf, f"stock{n}"), timed("ingest", pdf, "--store", TMP / f"ours{n}")) for n in range(2)]
    count = "import chromadb, sys; print(chromadb.PersistentClient(sys.argv[1]).get_collection('pincite').count())"
    indexed = int(run("-c", count, TMP / "ours1/chroma", command=[sys.executable]))
    if not 0 < run("records", "--store", TMP / "ours1").count("\n") <= indexed:
        return 0.0, f"Chroma holds {indexed} entries, fewer than the records"
    return median(a / b for a, b in pairs), "times stock.py (" + ", ".join(
        f"{a:.1f} s vs {b:.1f} s" for a, b in pairs
    ) + ")"


def reindex(pdf):
    """Reading and chunking everything again: how many times faster than stock.py, which must start over."""
    warm_up()
    store = TMP / "store"
    stock, first = stock_seconds(pdf, "stock"), timed("ingest", pdf, "--store", store)
    before = run("records", "--store", store)
    unchanged, forced = timed("ingest", pdf, "--store", store), timed("reindex", "--force", "--store", store)
    if run("records", "--store", store) != before:
        return 0.0, "records changed although nothing else did"
    run("reindex", "--max-tokens", 384, "--store", store)
    old = [json.loads(line) for line in before.split("\n") if line][::20]
    pages = lambda record: {region["page_no"] for region in record["regions"]}  # noqa: E731
    now = {r["chunk_id"]: pages(r) for r in map(json.loads, run("records", "--store", store).strip().split("\n"))}
    for record in old:
        answer = json.loads(run("cite", record["chunk_id"], "--json", "--store", store))
        successors = [now.get(chunk_id, set()) & pages(record) for chunk_id in answer["superseded_by"]]
        if answer["record"]["regions"] != record["regions"] or not successors or not all(successors):
            return 0.0, f"{record['chunk_id']} lost its regions, or its successors are not current chunks of its pages"
    return (
        stock / forced,
        f"times stock.py ({stock:.1f} s; first ingest {first:.1f} s; forced {forced:.1f} s; "
        f"unchanged {unchanged:.2f} s); {len(old)} old ids resolve",
    )
