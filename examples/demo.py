"""Ingest the sample PDF, answer a question, and draw the table cell that holds the answer."""

import logging
from pathlib import Path

from pincite import Store

QUESTION = "What did we spend on equipment in 2025?"

logging.basicConfig(format="%(message)s")
logging.getLogger("pincite").setLevel(logging.INFO)

with Store("pincite-store") as store:
    (result,) = store.ingest(Path(__file__).with_name("sample.pdf")).inputs
    print(f"Ingested {result.document_id}: {result.chunks} chunks\n\n{QUESTION}\n")

    hit = store.search(QUESTION)[0]
    print(f"{hit.embedding_text}\n")

    citation = store.cite(hit.chunk_id, row="Purchases of equipment", column="2025")
    for match in citation.matches:
        print(f"{match.row}, {match.column}: {match.text} is on page {match.page_no}, in the box {list(match.box)}")
    citation.save_image("citation.png")
    print(f"The cell is highlighted in {Path('citation.png').resolve()}")
