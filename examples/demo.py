"""Ingest the sample PDF, answer a question, and draw where the answer is printed."""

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
    for region in hit.regions:
        print(f"Page {region.page_no}, box {list(region.box)}")

    store.cite(hit.chunk_id).save_image("citation.png")
    print(f"Chunk {hit.chunk_id} is highlighted in {Path('citation.png').resolve()}")
