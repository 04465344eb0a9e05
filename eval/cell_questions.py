"""Print cell questions for `pincite eval`, drawn from the ground truth of the ICDAR 2013 Table Competition.

    python eval/cell_questions.py FOLDER > questions.jsonl

FOLDER holds each NAME.pdf beside its NAME-str.xml. The cells and pages are the organisers' labels. They mark no
headers, so a table's header is taken to be the rows above its first row with a label and a figure.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from lxml import etree

PER_TABLE = 4
FIGURE = re.compile(r"[-+(<$€]?\d[\d.,]*\)?%?")
WORD = re.compile(r"[^\W\d]{2}")


def extent(cell, axis):
    start = cell.get(f"start-{axis}")
    return range(int(start), int(cell.get(f"end-{axis}", start)) + 1)


def region_to_rows(region):
    """A spanning cell's text stands in each place that it covers."""
    places = {
        (row, column): " ".join((cell.findtext("content") or "").split())
        for cell in region.iter("cell")
        for row in extent(cell, "row")
        for column in extent(cell, "col")
    }
    rows, columns = (sorted(set(axis)) for axis in zip(*places, strict=True))
    return [[places.get((row, column), "") for column in columns] for row in rows]


def is_data(row, corner):
    return row[0] not in ("", corner) and any(map(FIGURE.fullmatch, row[1:]))


def header_depth(rows):
    return next((at for at, row in enumerate(rows) if at and is_data(row, rows[0][0])), len(rows))


def has_clear_header(rows):
    """A row with a label and cells of its own may be data, even though it has no plain figure."""
    return not any(row[0] not in ("", rows[0][0]) and any(row[1:]) for row in rows[1 : header_depth(rows)])


def named_cells(rows):
    """The figures that a row label and a column header name without doubt."""
    depth = header_depth(rows)
    header = [row for row in rows[:depth] if any(row[1:])]
    names = [" ".join(dict.fromkeys(filter(None, levels))) for levels in zip(*header, strict=True)]
    labels = Counter(row[0] for row in rows)
    return [
        {"row": row[0], "column": name, "value": value}
        for row in rows[depth:]
        if labels[row[0]] == 1 and WORD.search(row[0])
        for name, value in zip(names[1:], row[1:], strict=False)
        if name and names.count(name) == 1 and FIGURE.fullmatch(value)
    ]


def questions(truth):
    document = truth.name.removesuffix("-str.xml") + ".pdf"
    draw = random.Random(document)
    for region in etree.parse(truth).iter("region"):
        cells = named_cells(rows := region_to_rows(region))
        drawn = draw.sample(cells, min(PER_TABLE, len(cells)))
        for cell in drawn if has_clear_header(rows) else ():
            question = f"What is the figure for {cell['row']} under {cell['column']}?"
            yield {"question": question, "document": document, "pages": [int(region.get("page"))], "cell": cell}


if __name__ == "__main__":
    for truth in sorted(Path(sys.argv[1]).glob("*-str.xml")):
        for question in questions(truth):
            print(json.dumps(question))
