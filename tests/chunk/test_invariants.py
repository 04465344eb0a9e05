"""Whatever the document and settings: within budget, counted exactly, nothing lost, and spans that tell the truth."""

from docling_core.types.doc import DocItemLabel, RefItem, TableItem
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from chunking import cell, new_document, records_of, table_of, tokenizer

WORDS = st.sampled_from(["lock", "Weir.", "1,204", "(a)", "|", "\n", " ", "水门。", "Đà", "x" * 30, "*", "end:"])
SHORT = st.lists(WORDS, max_size=4).map(" ".join)
TEXTS = st.one_of(SHORT, SHORT, st.builds(lambda text, times: text * times, SHORT, st.integers(2, 40)))
CELLS = st.tuples(TEXTS, st.sampled_from([1, 1, 1, 2]), st.sampled_from([1, 1, 1, 2]))
TABLES = st.tuples(st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=1, max_size=6), TEXTS, TEXTS)
BLOCKS = st.one_of(st.tuples(st.integers(0, 3), TEXTS), st.tuples(st.just("table"), TABLES))
SETTINGS = st.fixed_dictionaries(
    {
        "max_tokens": st.sampled_from([32, 64, 200]),
        "table_format": st.sampled_from(["compact", "triplet", "markdown"]),
        "repeat_table_header": st.booleans(),
        "omit_header_on_overflow": st.booleans(),
        "merge_peers": st.booleans(),
    }
)


def build(blocks):
    document = new_document()
    for kind, content in blocks:
        if kind == "table":
            rows, caption, footnote = content
            cells = [
                cell(text, row, column, height, width, column_header=row < len(rows) // 2)
                for row, values in enumerate(rows)
                for column, (text, height, width) in enumerate(values)
            ]
            table = document.add_table(table_of(cells), caption=document.add_text(DocItemLabel.CAPTION, caption))
            table.footnotes.append(document.add_text(DocItemLabel.FOOTNOTE, footnote, parent=table).get_ref())
        elif kind:
            document.add_heading(content, level=kind)
        else:
            document.add_text(DocItemLabel.TEXT, content)
    return document


def texts_named(span, document):
    item = RefItem(cref=span.self_ref).resolve(document)
    if not isinstance(item, TableItem):
        return {span.self_ref: item.text}
    return {
        (span.self_ref, each.start_row_offset_idx, each.start_col_offset_idx): each.text
        for each in item.data.table_cells
        if each.start_row_offset_idx in range(*(span.rows or (0, item.data.num_rows)))
        and each.start_col_offset_idx in range(*(span.columns or (0, item.data.num_cols)))
    }


def solid(text):
    return "".join(text.replace("&#124;", "|").split())


@settings(derandomize=True, deadline=None, max_examples=100, database=None, phases=[Phase.generate])
@given(st.lists(BLOCKS, max_size=5), SETTINGS)
def test_any_document(blocks, chosen):
    document = build(blocks)
    records = records_of(document, **chosen)
    assert len({record.chunk_id for record in records}) == len(records)
    shown = set()
    for record in records:
        assert record.chunk_text.strip()
        assert record.spans
        assert tokenizer().count_inputs([record.embedding_text]) == [record.token_count]
        assert record.token_count <= chosen["max_tokens"]
        for span in record.spans + record.context_spans:
            for key, text in texts_named(span, document).items():
                start, end = span.chars or (0, len(text))
                assert solid(text[start:end]) in solid(record.embedding_text)
                shown.update((key, offset) for offset in range(start, end))
    texts = {item.self_ref: item.text for item in document.texts}
    for table in document.tables:
        texts |= {
            (table.self_ref, c.start_row_offset_idx, c.start_col_offset_idx): c.text for c in table.data.table_cells
        }
    assert shown >= {(key, at) for key, text in texts.items() for at, char in enumerate(text) if not char.isspace()}
