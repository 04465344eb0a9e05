"""For each chunk of a version, the tables, figures and notes that its own text refers to."""

from functools import cache

from pincite.store.parts import Parts

Referrals = dict[str, dict[str, list[str]]]
"""A chunk's id, to each target's ref in the order of mention, to the target's chunk ids. It holds no text."""

EXPANDED_KINDS = ("table", "figure", "note")
"""A section or an appendix is too long to be what a sentence needs beside it."""


def referrals(parts: Parts, version_no: int) -> Referrals:
    from pincite.query.graph.holders import Holders
    from pincite.query.graph.marks import all_references

    document, layout = parts.retained(parts.catalog.version(version_no))
    holders = Holders(document, parts.catalog.records(version_no), layout.continuations)
    chunks_of = cache(holders.of_target)
    found: Referrals = {}
    for reference in all_references(document, layout):
        if (target := reference.target_ref) and reference.kind in EXPANDED_KINDS:
            for chunk_id in holders.of_source(reference):
                # A note that names itself points to nothing new.
                if chunk_id not in chunks_of(target):
                    found.setdefault(chunk_id, {})[target] = chunks_of(target)
    return found
