"""The retrieval check, on FinanceBench."""

import json
import os
from pathlib import Path
from statistics import fmean

from checks.command import TMP, run


def finance(folder):
    """FinanceBench: share of gold pages among the pages of the top five chunks. STORE keeps the index between runs."""
    store = os.environ.get("STORE", TMP / "store")
    run("ingest", *sorted(folder.glob("*.pdf")), "--store", store)
    questions = [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()]
    recall, pages_returned = {}, []
    for setting in ("shared", "single"):
        asked = [
            {"query": q["question"]} | ({"document": q["document"]} if setting == "single" else {}) for q in questions
        ]
        (TMP / "queries.jsonl").write_text("".join(json.dumps(query) + "\n" for query in asked))
        answers = (
            run("search", "--queries", TMP / "queries.jsonl", "-k", 5, "--json", "--store", store).strip().split("\n")
        )
        shares = []
        for question, answer in zip(questions, answers, strict=True):
            pages = {
                (Path(h["document_id"]).name, r["page_no"])
                for h in json.loads(answer)["hits"][:5]
                for r in h["regions"]
            }
            shares.append(fmean((question["document"], page) in pages for page in question["pages"]))
            pages_returned.append(len(pages))
        recall[setting] = fmean(shares)
    if fmean(pages_returned) > 7:
        return 0.0, f"{fmean(pages_returned):.1f} pages returned a question; the most is 7"
    return (
        recall["shared"],
        f"page recall@5 in a shared store; one document {recall['single']:.3f}; "
        f"{fmean(pages_returned):.1f} pages returned",
    )
