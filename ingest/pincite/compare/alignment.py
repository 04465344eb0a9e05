"""Pairs the passages of an edited document with their former selves, on the evidence of text, section and order.

Wording that stands once on each side is followed wherever it moved. What that leaves, such as boilerplate and tables
of new numbers, is looked for in its own section, and then between the neighbours that were found.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple
from zlib import crc32

from pincite.compare.words import text_to_words

Section = tuple[str, ...]
Links = dict[int, set[int]]
"""From a position among the old passages to positions among the new."""

_SHINGLE = 3
_LEAST_SHARE = 0.25
"""Of the distinctive wording of the shorter passage. Unrelated passages share a stock phrase or two."""
_LEAST_LIKENESS = 0.6
_FEW_WORDS = 3 * _SHINGLE
"""Too few for shingles, such as a label and some of the cells of its row."""
_CHARACTERS_UNSAMPLED = 2_000_000
"""Beyond this, only a sample of the shingles is kept, so that memory stays flat."""
_REPEATED = -1


class Passage(NamedTuple):
    text: str
    section: Section
    is_table: bool


def align(old: Sequence[Passage], new: Sequence[Passage]) -> Links:
    everything = range(len(old)), range(len(new))
    links: Links = {at: set() for at in everything[0]}
    _follow_wording(old, new, *everything, links)
    for olds, news in _section_pairs(old, new, links):
        # Where the section is the whole document, its wording has been followed already.
        if not all(links[at] for at in olds) and (len(olds), len(news)) != (len(old), len(new)):
            _follow_wording(old, new, olds, news, links)
        _follow_neighbours(old, new, olds, news, links)
        _fill_gaps(olds, news, links, lambda a, b: old[a].is_table == new[b].is_table)
    _fill_gaps(*everything, links, lambda a, b: _alike(old[a], new[b]))
    return links


def _follow_wording(
    old: Sequence[Passage], new: Sequence[Passage], olds: Sequence[int], news: Sequence[int], links: Links
) -> None:
    """Links the passages that have no link yet: by all their words, and by those that are not numbers."""
    waiting = {at for at in olds if not links[at]}
    stride = 1 + sum(len(old[at].text) for at in olds) // _CHARACTERS_UNSAMPLED
    for before, after in zip(_owners(old, olds, stride), _owners(new, news, stride), strict=True):
        old_sizes, new_sizes = Counter(before.values()), Counter(after.values())
        shared = Counter((at, after.get(shingle, _REPEATED)) for shingle, at in before.items() if at in waiting)
        pairs = {(a, b): count for (a, b), count in shared.items() if b != _REPEATED}
        strong = {(a, b) for (a, b), n in pairs.items() if n >= _LEAST_SHARE * min(old_sizes[a], new_sizes[b])}
        for a, b in pairs:
            # A row or a sentence that slid over the boundary between two chunks is little, but it is next door.
            if (a, b) in strong or (a, b - 1) in strong or (a, b + 1) in strong:
                links[a].add(b)


def _follow_neighbours(
    old: Sequence[Passage], new: Sequence[Passage], olds: Sequence[int], news: Sequence[int], links: Links
) -> None:
    """Repeated wording that was merged into a neighbour, or split off from one, forwards and then backwards."""
    inside = set(news)
    unclaimed = inside.difference(*(links[at] for at in olds))
    for order, step, outermost in ((olds, 1, max), (olds[::-1], -1, min)):
        edge = news[::step][0]
        for at in order:
            if not links[at]:
                # Of two that hold it, one that has no predecessor yet is the likelier.
                near = sorted(inside.intersection((edge, edge + step)), key=lambda n: (n not in unclaimed, n * step))
                links[at].update(islice((found for found in near if _held_in(old[at], new[found])), 1))
                unclaimed -= links[at]
            for found in sorted(links[at]):
                while found + step in unclaimed and _split_off(new[found + step], old[at], new[found]):
                    found += step
                    links[at].add(found)
                    unclaimed.remove(found)
            edge = outermost(links[at], default=edge)


def _split_off(piece: Passage, whole: Passage, beside: Passage) -> bool:
    """A copy of the piece beside it is another passage's repeat."""
    return piece.text != beside.text and _held_in(piece, whole)


def _held_in(part: Passage, whole: Passage) -> bool:
    words, others = text_to_words(part.text), text_to_words(whole.text)
    if len(words) <= _FEW_WORDS:
        return set(words) <= set(others)
    shingles = set(_shingles(words))
    return len(shingles.intersection(_shingles(others))) > _LEAST_LIKENESS * len(shingles)


def _owners(passages: Sequence[Passage], positions: Sequence[int], stride: int) -> list[dict[int, int]]:
    """The passage that has each shingle, with numbers and without them."""
    owners: list[dict[int, int]] = [{}, {}]
    for at in positions:
        words = text_to_words(passages[at].text)
        for owner, kept in zip(owners, (words, _without_numbers(words)), strict=True):
            for shingle in _shingles(kept):
                if shingle % stride == 0 and owner.setdefault(shingle, at) != at:
                    owner[shingle] = _REPEATED
    return owners


def _shingles(words: list[str]) -> Iterator[int]:
    """Hashed from numbers, because the hash of a string differs between processes."""
    codes = list(map(crc32, map(str.encode, words)))
    return map(hash, zip(*(codes[start:] for start in range(min(_SHINGLE, len(codes)))), strict=False))


def _without_numbers(words: list[str]) -> list[str]:
    return [word for word in words if not word.isdigit()]


def _section_pairs(old: Sequence[Passage], new: Sequence[Passage], links: Links) -> list[tuple[list[int], list[int]]]:
    """An old section is the new one of its name, or the one that its text went to, or the one of its last heading."""
    sections = _by_section(new)
    before = _by_section(old)
    renamed = {section[-1:]: section for section in sections if section not in before}
    sources: dict[Section, list[int]] = defaultdict(list)
    for section, olds in before.items():
        votes = Counter(new[found].section for at in olds for found in sorted(links[at]))
        followed = votes.most_common(1)[0][0] if votes else renamed.get(section[-1:])
        if (target := section if section in sections else followed) is not None:
            sources[target] += olds
    return [(sorted(olds), sections[section]) for section, olds in sources.items()]


def _by_section(passages: Sequence[Passage]) -> dict[Section, list[int]]:
    sections: dict[Section, list[int]] = {}
    for at, passage in enumerate(passages):
        sections.setdefault(passage.section, []).append(at)
    return sections


def _fill_gaps(olds: Sequence[int], news: Sequence[int], links: Links, fits: Callable[[int, int], bool]) -> None:
    """Shares out the unclaimed passages between two linked neighbours among the unlinked ones between them."""
    claimed = {found for at in olds for found in links[at]}
    free = [at for at in news if at not in claimed]
    runs = [(linked, list(run)) for linked, run in groupby(olds, lambda at: bool(links[at]))]
    for index, (linked, run) in enumerate(runs):
        if linked:
            continue
        start = bisect_right(free, max(links[runs[index - 1][1][-1]])) if index else 0
        end = bisect_left(free, min(links[runs[index + 1][1][0]])) if index + 1 < len(runs) else len(free)
        gap = free[start:end]
        del free[start:end]
        for nth, at in enumerate(run):
            share = gap[nth * len(gap) // len(run) : -(-(nth + 1) * len(gap) // len(run))]
            links[at].update(found for found in share if fits(at, found))


def _alike(a: Passage, b: Passage) -> bool:
    first, second = (set(_without_numbers(text_to_words(passage.text))) for passage in (a, b))
    return a.is_table == b.is_table and len(first & second) >= _LEAST_LIKENESS * len(first | second)
