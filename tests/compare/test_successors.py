import random
import re

from docling_core.types.doc import DocItemLabel
from hypothesis import given, settings
from hypothesis import strategies as st

from chunking import new_document, prov
from editions import edition, figures, prose, side_of
from pincite.compare.successors import find_successors

NOTICE = "These statements look ahead, and what happens may differ from them in ways that matter."


def successors(old, new):
    """Each old record, with the records that succeed it."""
    by_id = {record.chunk_id: record for record in new.records}
    found = find_successors(old.records, new.records)
    return [(record, [by_id[chunk_id] for chunk_id in found[record.chunk_id]]) for record in old.records]


def moves(old, new):
    return {record.headings[-1]: [each.headings[-1] for each in found] for record, found in successors(old, new)}


def labels(*records):
    return {label for record in records for label in re.findall(r"row\d+", record.chunk_text)}


def paged(*items):
    document = new_document()
    for text, page_no, top, bottom in items:
        document.add_text(DocItemLabel.TEXT, text, prov=prov(page_no, top, bottom, (0, len(text))))
    return side_of(document, "a" * 64, merge_peers=False, max_tokens=64)


def test_sections_renamed_reordered_and_deleted():
    old = edition({"Cranes": [prose(1)], "Berths": [prose(2)], "Tides": [prose(3)], "Fees": [prose(4)]})
    new = edition({"Charges": [prose(4)], "Cranes": [prose(1), prose(9, 1)], "Pilots": [prose(5)], "Tides": [prose(3)]})
    assert moves(old, new) == {"Cranes": ["Cranes"], "Berths": [], "Tides": ["Tides"], "Fees": ["Charges"]}


def test_boilerplate_stays_in_its_section_and_goes_with_it():
    old = edition({name: [NOTICE] for name in ("North", "East", "South", "West")})
    new = edition({name: [NOTICE] for name in ("West", "North", "South")})
    assert moves(old, new) == {"North": ["North"], "East": [], "South": ["South"], "West": ["West"]}


def test_deleted_section_is_not_succeeded_through_its_boilerplate():
    old = edition({"North": [prose(1, 1), NOTICE], "East": [prose(2, 1), NOTICE]})
    assert moves(old, edition({"North": [prose(1, 1), NOTICE]})) == {"North": ["North"], "East": []}


def test_tables_of_one_form_whose_numbers_all_changed():
    old = edition({"North": [figures(1)], "East": [figures(2)], "South": [figures(3)]})
    new = edition({"South": [figures(4)], "North": [figures(5)], "East": [figures(6)]})
    assert moves(old, new) == {name: [name] for name in ("North", "East", "South")}


def test_table_with_new_numbers_under_a_new_heading():
    old = edition({"Intro": [prose(1)], "Results 2024": [figures(1)]})
    new = edition({"Results 2025": [figures(2)], "Intro": [prose(1)]})
    assert moves(old, new)["Results 2024"] == ["Results 2025"]


def test_rewritten_section_is_at_the_same_place():
    old = edition({"Cranes": [prose(1)], "Fees": [prose(2)]})
    assert moves(old, edition({"Cranes": [prose(1)], "Fees": [prose(3)]}))["Fees"] == ["Fees"]


def test_row_inserted_at_the_top_of_a_long_table():
    rows = figures(1, [f"row{n}" for n in range(200)])
    old = edition({"Sheet": [rows]}, max_tokens=96)
    new = edition({"Sheet": [[rows[0], ["first", "1", "2"], *rows[1:]]]}, max_tokens=96)
    for record, found in successors(old, new):
        assert labels(record) <= labels(*found)
        assert all(labels(record) & labels(each) for each in found)


def test_same_bytes_read_another_way_are_matched_by_position():
    old = paged(("Tlie fcc", 1, 100, 120), ("ls pald", 1, 200, 220), ("Gone", 2, 100, 120))
    new = paged(("The fee", 1, 101, 121), ("is paid", 1, 199, 219))
    texts = [[each.chunk_text for each in found] for _, found in successors(old, new)]
    assert texts == [["The fee"], ["is paid"], []]


def test_same_bytes_have_no_successor_on_another_page():
    assert successors(paged((NOTICE, 1, 100, 120)), paged((NOTICE, 2, 100, 120)))[0][1] == []


def test_pieces_that_share_their_items_box_are_told_apart_by_text():
    old, new = paged((prose(1, 30), 1, 100, 500)), paged((prose(1, 30), 1, 101, 501))
    assert len(old.records) > 3
    assert all([each.chunk_text for each in found] == [record.chunk_text] for record, found in successors(old, new))


def test_records_of_several_versions_at_once():
    first, second, third = (edition({"Cranes": [prose(1), f"Edition {n}."], "Fees": [prose(2)]}) for n in range(3))
    found = find_successors([*first.records, *second.records], third.records)
    assert list(found.values()) == [[record.chunk_id] for record in third.records] * 2
    assert not any(find_successors(first.records, []).values())


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(48, 200), st.integers(48, 200))
def test_another_budget_leads_to_exactly_the_chunks_with_the_same_rows(seed, before, after):
    sections = {"Sheet": [figures(seed, [f"row{n}" for n in range(40)])], "Text": [prose(seed, 12)]}
    old, new = edition(sections, max_tokens=before), edition(sections, max_tokens=after)
    for record, found in successors(old, new):
        assert found
        assert not labels(record) or found == [each for each in new.records if labels(record) & labels(each)]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(1, 7))
def test_shuffled_and_renamed_sections_are_followed_and_dropped_ones_are_not(seed, length):
    texts = [[prose(f"{seed} {n}", 10)] for n in range(8)]
    kept = random.Random(seed).sample(range(8), length)
    old = edition({f"Old {n}": texts[n] for n in range(8)}, max_tokens=64)
    for record, found in successors(old, edition({f"New {n}": texts[n] for n in kept}, max_tokens=90)):
        n = int(record.headings[-1].split()[1])
        assert {each.headings[-1] for each in found} == ({f"New {n}"} if n in kept else set())


def test_boilerplate_that_is_merged_into_its_neighbour_or_split_off():
    sections = {name: [prose(name, 2), NOTICE, prose(name * 2, 2), NOTICE] for name in ("North", "East")}
    apart, merged = edition({**sections, "End": ["One."]}, merge_peers=False), edition(sections)
    for old, new in ((apart, merged), (merged, apart)):
        for record, found in successors(old, new):
            assert found == [each for each in new.records if each.headings == record.headings]


def test_equal_paragraphs_pair_in_order():
    old, new = (edition({"Terms": [NOTICE] * 6, "End": [end]}, merge_peers=False) for end in ("One.", "Two."))
    assert [found for _, found in successors(old, new)] == [[record] for record in new.records]
