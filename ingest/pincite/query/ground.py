"""Locate the quotes and numbers of a chatbot's answer in the chunks that it was given."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from msgspec import Struct

from pincite.errors import UsageError
from pincite.query.cite import unknown_id
from pincite.query.claims.answer import claiming_text, quotes_in
from pincite.query.claims.evidence import Evidence, Sources
from pincite.query.claims.numbers import claimed_numbers
from pincite.query.claims.separators import decimal_mark_of
from pincite.store.parts import Parts

MOST_CHARACTERS = 100_000
NOTE = "This locates evidence. It does not show that the answer is right."

Kind = Literal["quote", "number"]


class Claim(Struct, frozen=True):
    """A quote or a number. `text` is `answer[start:end]`."""

    kind: Kind
    text: str
    start: int
    end: int
    status: Literal["exact", "ambiguous", "not_found"]
    matches: list[Evidence]


class Grounding(Struct, frozen=True):
    claims: list[Claim]
    """In the answer's order."""
    retired: list[str]
    """Ids that were searched, though their documents have changed or gone since."""
    forgotten: list[str]
    """Ids that hold no evidence any more."""
    note: str = NOTE


def ground(parts: Parts, answer: str, chunk_ids: Iterable[str]) -> Grounding:
    if len(answer) > MOST_CHARACTERS:
        raise UsageError(f"the answer is longer than the limit of {MOST_CHARACTERS:,} characters")
    asked = list(dict.fromkeys(chunk_ids))
    chunks, forgotten = parts.catalog.chunks(asked), parts.catalog.forgotten(asked)
    for chunk_id in asked:
        if chunk_id not in chunks and chunk_id not in forgotten:
            raise unknown_id(chunk_id)
    sources = Sources(parts, chunks.values())
    find_quote, find_number = cache(sources.quote), cache(sources.number)
    claims = [_claim("quote", answer, q.start, q.end, find_quote(q.wordings)) for q in quotes_in(answer)]
    claiming = claiming_text(answer)
    decimal_mark = decimal_mark_of(claiming)
    for number in claimed_numbers(claiming):
        matches = find_number(number._replace(start=0, end=0), decimal_mark)
        claims.append(_claim("number", answer, number.start, number.end, matches))
    return Grounding(
        claims=sorted(claims, key=lambda claim: claim.start),
        retired=[chunk_id for chunk_id in asked if chunk_id in chunks and not chunks[chunk_id].current],
        forgotten=[chunk_id for chunk_id in asked if chunk_id not in chunks],
    )


def _claim(kind: Kind, answer: str, start: int, end: int, matches: list[Evidence]) -> Claim:
    return Claim(
        kind,
        answer[start:end],
        start,
        end,
        "ambiguous" if matches[1:] else "exact" if matches else "not_found",
        matches,
    )
