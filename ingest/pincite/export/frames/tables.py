"""All the frames of one stored document."""

import pandas as pd

from pincite.export.frames.columns import COLUMNS, Row, rows_to_frame
from pincite.export.frames.images import image_rows
from pincite.export.frames.structure import cell_rows, object_rows, outline_rows, page_rows, reference_rows
from pincite.export.frames.text import line_rows, span_rows
from pincite.export.frames.view import View
from pincite.store.parts import Parts


def frames(parts: Parts, name: str, password: str | None = None) -> dict[str, pd.DataFrame]:
    """`password` opens a locked PDF, to crop its pictures."""
    view = View(parts, name)
    rows = {
        "pages": page_rows(view),
        "spans": span_rows(view),
        "cells": cell_rows(view),
        "images": image_rows(view, password),
        "outline": outline_rows(view),
        "objects": object_rows(view),
        "references": reference_rows(view),
    }
    made = {frame: rows_to_frame(frame, view.document_id, its_rows) for frame, its_rows in rows.items()}
    if view.layout.runs:
        made["lines"] = rows_to_frame("lines", view.document_id, line_rows(view))
    else:  # No change of type is known, so each line is one span.
        made["lines"] = made["spans"][["document_id", *COLUMNS["lines"]]].copy()
    made["summary"] = rows_to_frame("summary", view.document_id, [_summary(view, made)])
    return {frame: made[frame] for frame in COLUMNS}


def _summary(view: View, made: dict[str, pd.DataFrame]) -> Row:
    return {
        "source_version": view.version.source_version,
        "document_hash": view.version.document_hash,
        "title": next((item.content for item in view.items if item.label == "title"), None),
        "parsing_method": view.layout.parsing_method,
        "pages": len(made["pages"]),
        "lines": len(made["lines"]),
        "tables": (made["objects"]["kind"] == "table").sum(),
        "figures": len(made["images"]),
        "captions": made["objects"]["caption_ref"].count(),
        "headings": len(made["outline"]),
        "references": len(made["references"]),
        "resolved_references": made["references"]["target_ref"].count(),
        "chunks": len(view.records),
    }
