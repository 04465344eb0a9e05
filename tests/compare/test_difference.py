import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from editions import edition, figures, prose
from pincite.compare.difference import Side, compare
from pincite.compare.tables import CellChange
from pincite.compare.words import lost_words, text_to_words


def lost(old, new):
    return lost_words(text_to_words(old), text_to_words(new))


def test_equal_ids_need_no_document():
    side = Side(edition({"Cranes": [prose(1)]}).records, b"not read")
    difference = compare("a", side, side)
    assert difference.is_empty
    assert difference.kept == 1


def test_chunks_changed_added_and_removed():
    old = edition({"Cranes": [prose(1)], "Berths": ["Nine berths were dredged."], "Fees": [prose(3)]})
    new = edition({"Cranes": [prose(1)], "Fees": [prose(3), "They rose."], "Pilots": [prose(4)]})
    found = compare("a", old, new)
    assert (found.kept, found.changed, found.same_text, found.added, found.removed) == (0, 2, 1, 1, 1)
    assert found.lost_sample == ["berths", "nine", "berths", "were", "dredged"]
    assert found.lost_share == pytest.approx(5 / 55)


def test_document_that_appears_or_goes():
    side = edition({"Cranes": [prose(1)]})
    assert (compare("a", None, side).added, compare("a", None, side).lost_share) == (1, 0)
    assert (compare("a", side, None).removed, compare("a", side, None).lost_share) == (1, 1)


def test_context_that_repeats_less_is_not_lost():
    sections = {"Cash flows of the year": [figures(1, [f"row{n}" for n in range(60)]), prose(1, 20)]}
    old, new = edition(sections, max_tokens=64, table_format="triplet"), edition(sections)
    found = compare("a", old, new)
    assert found.chunks_before > 5 * found.chunks_after
    assert (found.words_lost, found.tables, found.removed) == (0, [], 0)


def test_inserted_row_and_one_new_value():
    before = [["Item", "2025"], ["Sales", "10"], ["Costs", "7"]]
    after = [["Item", "2025"], ["Grants", "1"], ["Sales", "10"], ["Costs", "8"]]
    old = edition({"Same": [figures(1, ["Tugs"])], "Results": [before]})
    (table,) = compare("a", old, edition({"Results": [after], "Same": [figures(1, ["Tugs"])]})).tables
    assert (table.shape_before, table.shape_after, table.cells_changed) == ((3, 2), (4, 2), 3)
    assert table.cells[-1] == CellChange("Costs", "2025", "7", "8")


def test_table_that_became_text_loses_no_word():
    rows = figures(1)
    found = compare("a", edition({"Results": [rows]}), edition({"Results": [" ".join(map(" ".join, rows))]}))
    assert [(table.shape_before, table.shape_after) for table in found.tables] == [((4, 3), None)]
    assert found.words_lost == 0


def test_finding_is_new_only_where_the_predecessor_lacked_it():
    old, new = (edition({"Cranes": [prose(1), note], "Fees": [prose(2)]}) for note in ("Old.", "New."))
    old.records[0].findings = new.records[0].findings = new.records[1].findings = ["ocr"]
    assert compare("a", old, new).new_findings == {"ocr": 1}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The inter-\nnational ofﬁce opened", "the international office opened"),
        ("H A R B O U R report", "Harbour report"),
        ("theharbourmaster signed it", "the harbour master signed it"),
        ("港口 今年 扩建了 码头", "港口今年扩建了码头"),
        ("first comes this, then that", "then that, first comes this"),
    ],
)
def test_respaced_or_moved_text_is_not_lost(old, new):
    assert lost(old, new) == lost(new, old) == []


def test_half_of_a_chinese_text_is_lost():
    assert "".join(lost("港口今年扩建了码头。货物吞吐量增长一成", "港口今年扩建了码头。")) == "货物吞吐量增长一成"


def test_repeats_that_are_gone_are_lost():
    assert len(lost("the crane was repaired " * 10, "the crane was repaired")) == 36


@settings(derandomize=True)
@given(st.integers(0, 999), st.sets(st.integers(1, 150)))
def test_spaces_anywhere_lose_nothing(seed, cuts):
    letters = "".join(text_to_words(prose(seed, 8)))
    assert lost(prose(seed, 8), "".join(" " * (at in cuts) + letter for at, letter in enumerate(letters))) == []
