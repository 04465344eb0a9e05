import pytest

from raw_pdf import first_page, raw_pdf, shown, words_of

WORD, PATCH = shown("word"), "60 690 80 30 re "
LAYER = {"resources": "/Properties << /L 5 0 R >>", "more": ["<< /Type /OCG /Name (notes) >>"]}


def image(box="80 0 0 30 60 690"):
    return f"q {box} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "


@pytest.fixture
def path(tmp_path):
    return tmp_path / "drawn.pdf"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"3 Tr {WORD}", id="without ink"),
        pytest.param(f"1 g {WORD}", id="white on white"),
        pytest.param(f"{PATCH} f {WORD}", id="black on black"),
        pytest.param(f"{WORD} 1 g {PATCH} f", id="under a fill"),
        pytest.param(WORD + image(), id="under an image"),
        pytest.param(f"0 0 50 50 re W n {WORD}", id="clipped"),
        pytest.param(f"/OC /L BDC {WORD} EMC", id="in a hidden layer"),
    ],
)
def test_unseen_text_is_counted_and_left_out(path, content):
    hidden = "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >>"
    page = first_page(raw_pdf(path, shown("seen", y=500) + content, catalog=hidden, **LAYER))
    assert [word.text for word in page.words] == ["seen"] and page.left_out == {"invisible": 1}


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"{PATCH} f 1 g {WORD}", id="white on black"),
        pytest.param(f"60 690 m 200 690 l 60 780 l f 1 g {WORD}", id="white on a triangle"),
        pytest.param(f"{WORD} /Faint gs 1 1 0 rg {PATCH} f", id="under a highlighter"),
        pytest.param(f"{WORD} 1 g {PATCH} f 0 g {WORD}", id="covered and printed again"),
        pytest.param(f"{PATCH} W n {WORD}", id="within its clip"),
        pytest.param(f"{image('612 0 0 792 0 0')} 3 Tr {WORD}", id="an OCR layer over its scan"),
        pytest.param(WORD + image("612 0 0 792 0 0"), id="an OCR layer under its scan"),
    ],
)
def test_text_that_shows_is_kept(path, content):
    assert words_of(path, content, resources="/ExtGState << /Faint << /ca 0.4 >> >>") == ["word"]


def test_a_corrected_value_replaces_the_one_painted_over(path):
    assert words_of(path, f"{shown('100')} 1 g {PATCH} f 0 g {shown('250')}") == ["250"]


def test_a_passage_printed_twice_is_read_once(path):
    again = shown("to be") + shown("or to", y=680)
    assert words_of(
        path, shown("to be ") + shown("or to ", y=680) + "".join(shown(n, y=99 * n) for n in range(1, 7)) + again
    ) == ["to", "be", "or", "to", *"123456"]


def test_text_off_the_page_is_counted(path):
    assert first_page(raw_pdf(path, WORD, page="/CropBox [0 0 612 600]")).left_out == {"off_page": 1}
