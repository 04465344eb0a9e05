"""Whatever is done to a store, every id resolves unchanged or says it was forgotten, and search finds only today's."""

import shutil
import tempfile
from pathlib import Path

import msgspec
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pincite import Store
from stores import MODEL, found, note

NAMES = st.sampled_from(["a.md", "b.md"])
SECTIONS = st.lists(
    st.sampled_from(
        [
            "## Tides\n\n" + "The tide turns at noon by the harbour wall. " * 5,
            "## Tides\n\n" + "The tide turns at dusk by the harbour wall. " * 5,
            "## Dues\n\n| Boat | Dues |\n|---|---|\n| Tern | 40 |\n| Auk | 12 |",
            "## Fog\n\nFog comes in autumn.",
        ]
    ),
    min_size=1,
    unique=True,
)


def unreviewed(record):
    return msgspec.structs.replace(record, review_status="passed", findings=[])


class AnyHistory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.docs = note(self.root / "docs" / "stays.md", "Always here.").parent
        self.store = Store(self.root / "store")
        self.issued, self.forgotten, self.rejected = {}, set(), set()
        self.current_before = {}
        self.store.ingest(self.docs, model=MODEL)

    def teardown(self):
        self.store.close()
        shutil.rmtree(self.root)

    def current(self):
        return {record.chunk_id for record in self.store.records()}

    def run(self, action, *arguments, **options):
        before = self.current()
        action(*arguments, **options)
        self.current_before[self.store.status().runs[-1]] = before

    @rule(name=NAMES, sections=SECTIONS)
    def edit(self, name, sections):
        self.run(self.store.ingest, note(self.docs / name, "\n\n".join(sections)))
        # What is ingested again after a forget is new to the store.
        self.forgotten -= self.current()

    @rule(max_tokens=st.sampled_from([40, 256]), force=st.booleans())
    def reindex(self, max_tokens, force):
        self.run(self.store.reindex, max_tokens=max_tokens, force=force)
        self.forgotten -= self.current()

    @rule(name=NAMES)
    def prune(self, name):
        (self.docs / name).unlink(missing_ok=True)
        self.run(self.store.ingest, self.docs, prune=True)
        self.forgotten -= self.current()
        assert f"docs/{name}" not in {record.document_id for record in self.store.records()}

    @precondition(lambda self: self.current_before)
    @rule(data=st.data())
    def roll_back(self, data):
        runs = list(self.current_before)
        run_id = runs[data.draw(st.integers(0, len(runs) - 1))]
        self.run(self.store.rollback, run_id)
        assert self.current() == self.current_before[run_id]

    @rule(name=NAMES)
    def forget(self, name):
        of_document = {key for key, record in self.issued.items() if record.document_id == f"docs/{name}"}
        if of_document - self.forgotten:
            self.store.forget(name)
            self.forgotten |= of_document
            self.rejected -= of_document
            self.current_before = {run_id: ids - of_document for run_id, ids in self.current_before.items()}

    @rule(data=st.data())
    def reject(self, data):
        chunk_id = data.draw(st.sampled_from(sorted(self.current())))
        self.store.review(chunk_id, "rejected")
        self.rejected.add(chunk_id)

    @invariant()
    def ids_resolve_and_search_is_current(self):
        current = {record.chunk_id: record for record in self.store.records()}
        self.issued = {key: unreviewed(record) for key, record in current.items()} | self.issued
        for chunk_id, record in self.issued.items():
            citation = self.store.cite(chunk_id)
            if chunk_id in self.forgotten:
                assert citation.state == "forgotten"
                continue
            assert citation.state == ("current" if chunk_id in current else "retired")
            assert unreviewed(citation.record) == record and set(citation.superseded_by) <= current.keys()
        out = {key for key, r in current.items() if r.review_status == "rejected" or "succeeds_rejected" in r.findings}
        assert found(self.store) == current.keys() - out and self.rejected & current.keys() <= out
        assert self.store.verify() == []


AnyHistory.TestCase.settings = settings(
    derandomize=True, deadline=None, max_examples=8, stateful_step_count=16, suppress_health_check=list(HealthCheck)
)
TestAnyHistory = AnyHistory.TestCase
