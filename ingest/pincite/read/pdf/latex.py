"""A formula's words become LaTeX, on the evidence of their size, their baseline and their symbols."""

import re
from functools import cache
from itertools import groupby

from msgspec.structs import replace

from pincite.read.pdf.block import Line
from pincite.read.pdf.page import Word
from pincite.read.pdf.words import ASCENT
from pincite.reading import WordBox

_SCRIPT_SIZE = 0.87
_SCRIPT_SHIFT = 0.08
"""In font sizes."""
_SPECIAL = {**{sign: f"\\{sign}" for sign in "{}%#&$_"}, "\\": r"\backslash", "−": "-", "·": r"\cdot", "√": r"\surd"}
_SPECIAL |= {"×": r"\times", "÷": r"\div", "→": r"\to", "←": r"\leftarrow", "µ": r"\mu", "…": r"\ldots", "′": "'"}
_MATHS_COMMAND = re.compile(r"\\ensuremath\{(.+)\}")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def lines_to_latex(lines: list[Line], boxes: list[WordBox]) -> tuple[str, list[WordBox]]:
    """`boxes` has one entry for each word. They come back indexing the LaTeX."""
    latex, spans = "", []
    for line in lines:
        main = _main_word(line)
        for script, words in groupby(line.words, lambda word: _script(word, main)):  # noqa: B023
            latex += script and script + "{"
            for n, word in enumerate(words):
                latex += " " if latex and (n or not script) else ""
                spans.append((len(latex), len(latex := latex + _spelled(word.text))))
            latex += script and "}"
    return latex, [replace(box, start=start, end=end) for box, (start, end) in zip(boxes, spans, strict=True)]


def _main_word(line: Line) -> Word:
    """Indices can outnumber the rest, and a sum or a bracket is larger and off the baseline."""
    return max(line.words, key=lambda word: ("=" in word.text or word.text.isalnum(), word.size, "=" in word.text))


def _script(word: Word, main: Word) -> str:
    drop = (word.top + ASCENT * word.size - main.top - ASCENT * main.size) / main.size
    if word.size > _SCRIPT_SIZE * main.size or abs(drop) < _SCRIPT_SHIFT:
        return ""
    return "_" if drop > 0 else "^"


def _spelled(text: str) -> str:
    latex = ""
    for sign in text:
        latex += (" " if sign.isalpha() and _ENDS_IN_COMMAND.search(latex) else "") + _commands().get(sign, sign)
    return latex


@cache
def _commands() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    maths = {chr(code): _MATHS_COMMAND.fullmatch(latex) for code, latex in get_builtin_uni2latex_dict().items()}
    return {sign: found[1] for sign, found in maths.items() if found and not sign.isascii()} | _SPECIAL
