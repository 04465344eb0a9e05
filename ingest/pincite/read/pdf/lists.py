"""List items open with a bullet or a counter, and nest by how far it is indented."""

from pincite.read.pdf.block import Block, Sheet
from pincite.read.pdf.marks import BULLET, list_marker

_INDENT = 0.8
_DEEPEST = 5


def mark_lists(sheet: Sheet) -> None:
    indents: list[float] = []
    top = 0.0
    for block in sheet.blocks:
        if block.label != "text" or not _is_item(block):
            indents.clear()
            continue
        left, step = block.lines[0].left, _INDENT * block.size
        if block.box[1] < top:
            indents.clear()
        while indents and left < indents[-1] + step:
            indents.pop()
        block.label, block.level, top = "list_item", min(len(indents), _DEEPEST), block.box[1]
        indents.append(left)


def _is_item(block: Block) -> bool:
    words = block.lines[0].words
    marker = list_marker(words[0].text)
    if marker is None or (marker == words[0].text and len(words) == 1):
        return False
    # A capital with a full stop, before an ordinary space, is someone's initial.
    is_initial = marker[0].isupper() and marker[1:] == "." and words[1].left - words[0].right < 0.45 * block.size
    return bool(BULLET.match(marker)) or not is_initial
