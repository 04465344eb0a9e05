"""Finds a table's columns, from the phrases that stand above each other and the white space that few lines cross."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from statistics import median_low

from msgspec import Struct

from pincite.read.pdf.tables.phrases import NUMBER_GAP, Line, Phrase, words_to_phrase


class Column(Struct):
    left: float
    right: float
    lines: set[int]
    """The indexes of the lines that have a phrase in this column alone."""


def find_columns(lines: list[Line]) -> list[Column]:
    """The fullest lines speak first. A later phrase that lies over two columns spans them and widens neither."""
    columns: list[Column] = []
    for index, line in sorted(enumerate(lines), key=lambda item: (-len(item[1].phrases), -item[0])):
        if len(line.phrases) < 2:
            break
        for phrase in line.phrases:
            start, end = overlapped(columns, phrase.left, phrase.right)
            if start == end:
                columns.insert(start, Column(phrase.left, phrase.right, {index}))
            elif end - start == 1:
                column = columns[start]
                column.left, column.right = min(column.left, phrase.left), max(column.right, phrase.right)
                column.lines.add(index)
    return _without_false_gaps(columns, lines)


def overlapped(columns: list[Column], left: float, right: float) -> tuple[int, int]:
    """The range of columns that a stretch touches; an empty range, at its place, when it lies in a gap."""
    start = bisect_right(columns, left, key=lambda column: column.right)
    return start, max(start, bisect_left(columns, right, key=lambda column: column.left))


def place(columns: list[Column], phrase: Phrase) -> tuple[int, int]:
    """The range of columns that a phrase belongs to: those it touches, or else the nearest."""
    start, end = overlapped(columns, phrase.left, phrase.right)
    if start < end:
        return start, end
    if start == len(columns) or (start and phrase.left - columns[start - 1].right < columns[start].left - phrase.right):
        return start - 1, start
    return start, start + 1


def cut_at_gaps(line: Line, columns: list[Column]) -> Line:
    """Cuts the phrases that ran together because their columns stand close."""
    phrases = []
    for phrase in line.phrases:
        start, end = overlapped(columns, phrase.left, phrase.right)
        if end - start < 2:
            phrases.append(phrase)
            continue
        runs = [[phrase.words[0]]]
        space = median_low([b.left - a.right for a, b in pairwise(phrase.words)] or [0.0])
        for before, word in pairwise(phrase.words):
            gap = word.left - before.right
            wide = gap > min(NUMBER_GAP * word.size, max(1.5 * space, 0.35 * word.size))
            is_value = (
                words_to_phrase([word]).is_amount and words_to_phrase([before]).is_amount and before.text[-1] != ","
            )
            ends = place(columns, words_to_phrase([before]))[1]
            if (wide or is_value) and ends <= place(columns, words_to_phrase([word]))[0]:
                runs.append([])
            runs[-1].append(word)
        phrases += map(words_to_phrase, runs)
    return Line(phrases, line.top, line.bottom, line.size)


def column_edges(columns: list[Column], left: float, right: float) -> list[float]:
    return [left, *((a.right + b.left) / 2 for a, b in pairwise(columns)), right]


def _without_false_gaps(columns: list[Column], lines: list[Line]) -> list[Column]:
    """Joins neighbours that no line fills both of, or that far more lines run across than keep apart. Narrow gaps go first."""
    crossings = [0] * len(columns)
    for line in lines:
        for phrase in line.phrases if len(line.phrases) > 1 else ():
            start, end = overlapped(columns, phrase.left, phrase.right)
            for index in range(start + 1, end):
                crossings[index] += 1
    gaps = sorted((b.left - a.right, b.left, crossings[index]) for index, (a, b) in enumerate(pairwise(columns), 1))
    for width, x, across in gaps:
        index = bisect_left(columns, x, key=lambda column: column.left)
        before, after = columns[index - 1], columns[index]
        apart = len(before.lines & after.lines)
        interleaved = min(len(before.lines), len(after.lines)) < 3 or width < lines[0].size
        if (not apart and interleaved) or (apart and across > 2 * apart):
            columns[index - 1 : index + 1] = [Column(before.left, after.right, before.lines | after.lines)]
    return columns
