"""Pieces of one drawn line become one rule, where they lie level and touch end to end."""

from collections.abc import Iterator

from pincite.read.pdf.page import Rule


def whole_rules(pieces: list[Rule], drift: float, reach: float) -> Iterator[tuple[float, Rule]]:
    """Each with the position of its lane: the pieces within `drift` of that. Gaps up to `reach` are bridged."""
    lanes: list[list[Rule]] = []
    for piece in sorted(pieces, key=lambda piece: piece.at):
        if lanes and piece.at - lanes[-1][0].at <= drift:
            lanes[-1].append(piece)
        else:
            lanes.append([piece])
    for lane in lanes:
        rules: list[Rule] = []
        for piece in sorted(lane, key=lambda piece: piece.start):
            if rules and piece.start <= rules[-1].end + reach:
                rules[-1].end = max(rules[-1].end, piece.end)
            else:
                rules.append(Rule(piece.at, piece.start, piece.end))
        yield from ((lane[0].at, rule) for rule in rules)
