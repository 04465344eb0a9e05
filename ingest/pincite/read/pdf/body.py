"""The body type is the size and font of most of the letters in a document's paragraphs."""

from collections import Counter
from typing import NamedTuple

from pincite.read.pdf.block import Sheet


class BodyType(NamedTuple):
    size: float
    font: str
    bold: bool
    italic: bool


def body_type(sheets: list[Sheet]) -> BodyType:
    letters: Counter[BodyType] = Counter()
    for sheet in sheets:
        for block in sheet.blocks:
            for line in block.lines:
                # Long notes and references at the foot of a page must not outvote the text above them.
                weight = 0.4 if line.top > 0.65 * sheet.height else 1
                letters[BodyType(round(line.size, 1), line.font, line.bold, line.italic)] += int(
                    weight * len(line.text)
                )
            for cell in block.table.cells if block.table else ():
                for word, *_ in cell.lines:
                    letters[BodyType(round(word.size, 1), word.font, word.bold, word.italic)] += 1
    return letters.most_common(1)[0][0] if letters else BodyType(10, "", False, False)
