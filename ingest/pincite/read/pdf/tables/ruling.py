"""Turns the page's drawn rules and the edges of its fills into whole lines, from pieces that touch end to end."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from pincite.read.pdf.page import Page, Rule

# In points: pieces of one drawn line differ by a stroke's width, whatever the size of the text.
SAME_LINE = 1.6
TOUCH = 2.5


class Ruling(Struct):
    """Each list is sorted by position."""

    horizontal: list[Rule]
    vertical: list[Rule]
    shade_edges: list[Rule]
    """The top and bottom edges of shaded areas, which part rows as a rule does."""


def page_to_ruling(page: Page) -> Ruling:
    shades: dict[str, list[Rule]] = {}
    for fill in page.fills:
        left, top, right, bottom = fill.box
        if not fill.colour.lower().endswith("ffffff"):
            shades.setdefault(fill.colour, []).extend([Rule(top, left, right), Rule(bottom, left, right)])
    edges = [edge for same_colour in shades.values() for edge in same_colour]
    return Ruling(joined(page.horizontal_rules), joined(page.vertical_rules), joined(edges))


def joined(rules: list[Rule]) -> list[Rule]:
    levels: list[list[Rule]] = []
    for rule in sorted(rules, key=lambda rule: rule.at):
        if levels and rule.at - levels[-1][0].at <= SAME_LINE:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    whole: list[Rule] = []
    for level in levels:
        first = len(whole)
        for rule in sorted(level, key=lambda rule: rule.start):
            if len(whole) > first and rule.start <= whole[-1].end + TOUCH:
                whole[-1].end = max(whole[-1].end, rule.end)
            else:
                whole.append(Rule(level[0].at, rule.start, rule.end))
    return whole


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    position = lambda rule: rule.at  # noqa: E731
    return rules[bisect_left(rules, low, key=position) : bisect_right(rules, high, key=position)]


def coverage(rules: list[Rule], start: float, end: float) -> float:
    """The share of a stretch that the rules cover together."""
    covered, reached = 0.0, start
    for rule in sorted(rules, key=lambda rule: rule.start):
        stop = min(rule.end, end)
        if stop > reached and rule.start < stop:
            covered += stop - max(rule.start, reached)
            reached = stop
    return covered / (end - start) if end > start else 0.0
