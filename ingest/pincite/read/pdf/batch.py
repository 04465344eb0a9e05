"""The work that needs only one page at a time. It may run in a child process, so it never imports Docling."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from pincite.read.pdf.block import Block, Sheet
from pincite.read.pdf.extract import extract_pages
from pincite.read.pdf.figures import find_figures
from pincite.read.pdf.lines import words_to_lines
from pincite.read.pdf.page import Page
from pincite.read.pdf.paragraphs import lines_to_paragraphs
from pincite.read.pdf.tables.find import find_tables


class Batch(NamedTuple):
    path: Path
    page_numbers: range
    password: str | None


def read_batch(batch: Batch) -> bytes:
    """The batch's sheets as MessagePack, which passes between processes far faster than pickled words."""
    return msgspec.msgpack.encode([page_to_sheet(page) for page in extract_pages(*batch)])


def decode_sheets(encoded: bytes) -> list[Sheet]:
    return msgspec.msgpack.decode(encoded, type=list[Sheet])


def page_to_sheet(page: Page) -> Sheet:
    tables = find_tables(page)
    in_cells = {id(word) for table in tables for cell in table.cells for line in cell.lines for word in line}
    lines = words_to_lines([word for word in page.words if id(word) not in in_cells])
    blocks = find_figures(page, lines_to_paragraphs(page.page_no, lines), [table.box for table in tables])
    blocks += [Block(page.page_no, table.box, label="table", table=table) for table in tables]
    return Sheet(page.page_no, page.width, page.height, page.turn, page.label, page.left_out, blocks)
