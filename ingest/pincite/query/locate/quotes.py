"""Finds every place at which a chunk says a quote."""

import re
from collections.abc import Iterator
from functools import cached_property

from pincite.query.locate.folding import Edge, Folded, fold, fold_parts
from pincite.query.locate.shown import Shown, as_written

_OPENERS, _CLOSERS = "($€£¥₹₩₫", ")%€₫"
"""A match takes these in where they touch it, so that "1,577" is shown as the "$(1,577)" that it is."""


class QuoteFinder:
    """A quote may follow the print or the chunk's text, and may skip the numbers of a list."""

    def __init__(self, printed: list[Shown], triplets: bool) -> None:
        self._printed, self._triplets = printed, triplets

    def find(self, quote: str) -> list[list[Shown]]:
        """Each place once, as the pieces that it covers."""
        folded = fold(quote.replace("&#124;", "|"))
        runs = self._runs(folded) if folded.key else self._literal(quote.strip())
        places: dict[frozenset[object], list[Shown]] = {}
        for run in runs:
            pieces = {each.piece.identity: each for each in run if each.piece.kind != "filler" and each.piece.text}
            if pieces:
                places.setdefault(frozenset(pieces), list(pieces.values()))
        return list(places.values())

    @cached_property
    def _orders(self) -> list[tuple[list[Shown], Folded]]:
        orders = [self._printed]
        unmarked = [each for each in self._printed if each.piece.kind != "marker"]
        orders += (order for order in (as_written(self._printed, self._triplets), unmarked) if order != self._printed)
        return [(order, fold_parts(each.piece.text for each in order)) for order in orders]

    def _runs(self, quote: Folded) -> Iterator[list[Shown]]:
        for order, folded in self._orders:
            yield from (_between(order, start, end) for start, end in folded.find(quote))

    def _literal(self, quote: str) -> Iterator[list[Shown]]:
        """For a quote of nothing but marks, such as the dash of an empty amount."""
        alone = re.compile(rf"(?<!\S){re.escape(quote)}(?!\S)")
        for each in self._printed:
            yield from ([_cut(each, *found.span())] for found in alone.finditer(each.piece.text))


def _between(order: list[Shown], start: Edge, end: Edge) -> list[Shown]:
    run = order[start.part : end.part + 1]
    after = run[-1].piece.text[end.offset :]
    run[-1] = _cut(run[-1], 0, end.offset + len(after) - len(after.lstrip(_CLOSERS)))
    text = run[0].piece.text
    run[0] = _cut(run[0], len(text[: start.offset].rstrip(_OPENERS)), len(text))
    return run


def _cut(shown: Shown, start: int, end: int) -> Shown:
    return shown._replace(piece=shown.piece.cut((start, end)))
