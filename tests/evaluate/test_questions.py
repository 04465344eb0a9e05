import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite import UsageError
from pincite.evaluate.intervals import bootstrap, wilson
from pincite.evaluate.questions import load_questions

GOOD = {"question": "Which\u2028boat?", "pages": [1], "answer": "ignored"}


@pytest.mark.parametrize("layout", ["\ufeff{0}\r\n\n  \n{0}\n", "\ufeff [{0},\n{0}]"])
def test_lines_or_an_array_with_a_bom_and_blank_lines(tmp_path, layout):
    (path := tmp_path / "q").write_text(layout.format(json.dumps(GOOD, ensure_ascii=False)), "utf-8")
    assert [question.question for question in load_questions(path)] == [GOOD["question"]] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "malformed"),
        ('{"pages": [1]}', "`question`"),
        ('{"question": "Why?"}', "it needs"),
        ('{"question": "Why?", "pages": [0]}', "pages"),
        ('{"question": "Why?", "quote": " "}', "quote"),
        ('{"question": "Why?", "cell": {"row": "a", "column": "b"}}', "`value`"),
    ],
)
def test_a_wrong_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "q").write_text(f"{json.dumps(GOOD)}\n\n{line}\n")
    with pytest.raises(UsageError, match=f"line 3: .*{cause}"):
        load_questions(path)


def test_no_questions_is_an_error():
    with pytest.raises(UsageError, match="no questions"):
        load_questions([])


def test_intervals_agree_with_known_values():
    scores = [1.0] * 50 + [0.0] * 50
    assert (wilson(scores).low, wilson(scores).high) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert (bootstrap(scores).low, bootstrap(scores).high) == pytest.approx((0.40, 0.60), abs=0.011)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.sampled_from([0.0, 1.0]), min_size=1, max_size=200))
def test_an_interval_holds_its_mean_and_repeats(scores):
    for method in (wilson, bootstrap):
        estimate = method(scores)
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert method(scores[::-1]) == estimate
