import json

import jsonschema
import pytest
from PIL import Image, ImageChops

from pincite import UsageError
from pincite.read.pictures import render_page
from stores import PROJECT, SAMPLE, note, pincite, python


def test_the_report_fits_its_schema_and_its_words_add_up(sample_store):
    report = json.loads(pincite("report", "sample.pdf", "--json", "--store", sample_store.path).stdout)
    jsonschema.validate(report, json.loads((PROJECT / "schema" / "report.json").read_text()))
    words, document = report["words"], sample_store.document("sample.pdf")
    texts = [item.text for item in document.texts] + [c.text for t in document.tables for c in t.data.table_cells]
    assert words["total"] == len(" ".join(texts).split()) == words["in_chunks"] + words["furniture"]
    assert [(t["rows"], t["columns"]) for t in report["tables"]] == [
        (table.data.num_rows, table.data.num_cols) for table in document.tables
    ]
    assert {item["parsing_method"] for item in report["items"]} == {"fast"}
    assert (list(report["chunks"]), report["findings"]) == (["passed"], [])


def test_the_report_is_shown_as_text(sample_store):
    shown = pincite("report", "sample.pdf", "--store", sample_store.path).stdout
    assert "fast on page" in shown and "#/tables/0" in shown and "0 findings" in shown


def test_a_report_and_a_drawing_import_no_docling(sample_store):
    code = (
        "import json, sys, pincite; store = pincite.Store(sys.argv[1]); store.report('sample.pdf');"
        " store.draw('sample.pdf'); print(json.dumps([name for name in sys.modules if name.startswith('docling')]))"
    )
    assert python(code, sample_store.path) == []


def test_a_table_is_outlined_where_it_is_printed(sample_store, tmp_path):
    place = sample_store.document("sample.pdf").tables[0].prov[0]
    out = tmp_path / "page.png"
    pincite("draw", "sample.pdf", "--page", place.page_no, "--out", out, "--store", sample_store.path)
    plain, scale = render_page(SAMPLE, place.page_no, None)
    drawn = ImageChops.difference(Image.open(out), plain)
    x, y = round(place.bbox.r * scale), round(plain.height - place.bbox.b * scale)
    assert drawn.crop((x - 2, y - 2, x + 3, y + 3)).getbbox()
    assert not drawn.crop((plain.width - 20, 0, plain.width, plain.height)).getbbox()


@pytest.mark.parametrize(("options", "cause"), [(["--page", 99], "no page 99"), (["--out", "a.txt"], "picture format")])
def test_a_wrong_page_or_file_is_a_wrong_call(sample_store, tmp_path, options, cause):
    done = pincite("draw", "sample.pdf", *options, "--store", sample_store.path, check=False, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_a_source_without_pages_has_a_report_and_no_drawing(store, tmp_path):
    store.ingest(note(tmp_path / "fog.md", "Thick all day."), index=False)
    report = store.report("fog.md")
    assert (report.pages, report.words.in_chunks, report.labels) == ([], 5, {"title": 1, "text": 1})
    with pytest.raises(UsageError, match="no pages"):
        store.draw("fog.md")
