"""The baseline: what a capable user writes in an afternoon, every library at its defaults.

LiteParse (the fastest parser measured) -> DoclingDocument -> HybridChunker ->
sentence-transformers -> Chroma. It answers to the same convert, ingest and records
commands as pincite, so check.py can score it: PINCITE="python stock.py".
"""

import argparse
import json
import sys
from pathlib import Path

from docling_core.types.doc import (
    BoundingBox,
    DocItemLabel,
    DoclingDocument,
    ProvenanceItem,
    Size,
    TableCell,
    TableData,
)
from liteparse import LiteParse

MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"


def to_box(rect):
    return rect and BoundingBox(l=rect.x, t=rect.y, r=rect.x + rect.width, b=rect.y + rect.height)


def convert(path):
    if path.suffix != ".pdf":
        from docling.document_converter import DocumentConverter

        return DocumentConverter().convert(path).document
    doc = DoclingDocument(name=path.stem)
    parser = LiteParse(ocr_enabled=False, quiet=True, extract_blocks=True, output_format="markdown")
    for page in parser.parse(path).pages:
        doc.add_page(page.page_num, Size(width=page.width, height=page.height))
        for block in page.blocks or []:
            text = block.text or "\n".join(block.lines or [])
            prov = block.bbox and ProvenanceItem(
                page_no=page.page_num, bbox=to_box(block.bbox), charspan=(0, len(text))
            )
            if block.kind == "table":
                rows = ([block.header] if block.header else []) + block.rows
                cells = [
                    TableCell(
                        text=cell.text,
                        bbox=to_box(cell.bbox),
                        column_header=bool(block.header) and r == 0,
                        start_row_offset_idx=r,
                        end_row_offset_idx=r + 1,
                        start_col_offset_idx=c,
                        end_col_offset_idx=c + 1,
                    )
                    for r, row in enumerate(rows)
                    for c, cell in enumerate(row)
                ]
                doc.add_table(TableData(table_cells=cells, num_rows=len(rows), num_cols=max(map(len, rows))), prov=prov)
            elif block.kind == "heading":
                doc.add_heading(text, level=block.level, prov=prov)
            elif text:
                doc.add_text(DocItemLabel.TEXT, text, prov=prov)
    return doc


def records(path, tokenizer, max_tokens):
    from docling_core.transforms.chunker.hybrid_chunker import HybridChunker
    from docling_core.transforms.chunker.tokenizer.huggingface import HuggingFaceTokenizer

    doc = convert(path)
    chunker = HybridChunker(tokenizer=HuggingFaceTokenizer(tokenizer=tokenizer, max_tokens=max_tokens))
    for n, chunk in enumerate(chunker.chunk(doc)):
        provs = [prov for item in chunk.meta.doc_items for prov in item.prov]
        text = chunker.contextualize(chunk)
        yield {
            "chunk_id": f"{path.name}-{n}",
            "document_id": path.name,
            "headings": chunk.meta.headings or [],
            "chunk_text": chunk.text,
            "embedding_text": text,
            "token_count": len(tokenizer.encode(text)),
            "doc_item_refs": [item.self_ref for item in chunk.meta.doc_items],
            "item_provenance": [
                {
                    "self_ref": item.self_ref,
                    "prov": [p.model_dump(mode="json") for p in item.prov],
                    "missing": not item.prov,
                }
                for item in chunk.meta.doc_items
            ],
            "regions": [
                {"page_no": p.page_no, "box": p.bbox.to_top_left_origin(doc.pages[p.page_no].size.height).as_tuple()}
                for p in provs
            ],
        }


def ingest(args):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    rows = []
    for path in args.paths:
        try:
            rows += records(path, tokenizer, args.max_tokens)
        except Exception as error:
            print(f"{path}: {error}", file=sys.stderr)
    args.store.mkdir(parents=True, exist_ok=True)
    (args.store / "records.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    if args.no_index:
        return
    import chromadb
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer(args.model).encode([row["embedding_text"] for row in rows])
    client = chromadb.PersistentClient(args.store / "chroma", settings=chromadb.Settings(anonymized_telemetry=False))
    collection = client.get_or_create_collection("pincite", embedding_function=None)
    for at in range(0, len(rows), 5000):
        batch = rows[at : at + 5000]
        collection.upsert(
            [row["chunk_id"] for row in batch],
            vectors[at : at + 5000],
            [{"regions": json.dumps(row["regions"])} for row in batch],
            [row["chunk_text"] for row in batch],
        )


if __name__ == "__main__":
    cli = argparse.ArgumentParser()
    cli.add_argument("command", choices=["convert", "ingest", "records"])
    cli.add_argument("paths", nargs="*", type=Path)
    cli.add_argument("--store", type=Path)
    cli.add_argument("--out", type=Path)
    cli.add_argument("--to")
    cli.add_argument("--model", default=MODEL)
    cli.add_argument("--max-tokens", type=int, default=512)
    cli.add_argument("--no-index", action="store_true")
    args = cli.parse_args()
    if args.command == "convert":
        for path in args.paths:
            convert(path).save_as_json(args.out / f"{path.stem}.json")
    elif args.command == "ingest":
        ingest(args)
    else:
        print((args.store / "records.jsonl").read_text(), end="")
