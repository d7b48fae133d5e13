"""A decoder's test, as people write one."""

import json

import pytest

from core import LayerscopeError
from core.inputs.tasks.questions import read_questions
from tests.support.helpers import write_table

CHOICES = ["red", "2", 'it\'s "blue"']
LAYOUTS = {
    "from 0": lambda n: {"query": "Which?", "choices": CHOICES, "gold": n},
    "from 1": lambda n: {"question": "Which?", "options": CHOICES, "answer": n + 1},
    "in full": lambda n: {"question": "Which?", "choices": CHOICES, "answer": CHOICES[n]},
    "columns": lambda n: {
        "Question": "Which?",
        **dict(zip("ABC", CHOICES, strict=True)),
        "Answer": "ABC"[n],
    },
    "hellaswag": lambda n: {"ctx": "Which?", "endings": CHOICES, "label": str(n)},
}


def read(rows, folder, suffix="jsonl", **columns):
    path = folder / f"test.{suffix}"
    if suffix == "csv":
        write_table(path, rows)
    else:
        path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return read_questions(path, columns, None, 0)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_questions(layout, suffix, tmp_path):
    found = read([LAYOUTS[layout](n) for n in range(3)], tmp_path, suffix)
    expected = [("Which?", tuple(CHOICES), answer) for answer in CHOICES]
    assert [(one.context, one.choices, one.label) for one in found.items] == expected


def test_arc_as_the_hub_has_it_and_a_row_with_no_right_answer(tmp_path):
    rows = [
        {"question": "Which?", "choices": {"text": CHOICES, "label": list("ABC")}, "answerKey": key}
        for key in ("C", "1", "D", "A")
    ]
    found = read(rows, tmp_path)
    assert [one.label for one in found.items] == [CHOICES[2], "red", "red"]
    assert [row.row for row in found.skipped] == [3]


@pytest.mark.parametrize("row", [{"text": "A b\nc."}, {"context": "A b", "continuation": " c."}])
def test_the_next_word_is_given_or_is_the_last(row, tmp_path):
    (one,) = (found := read([row], tmp_path)).items
    assert (found.task, one.context, one.label) == ("next word", "A b", "c.")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"query": "Which?", "choices": ["a", "b", "c"], "gold": 1}, "from 0 or from 1"),
        ({"query": "Which?", "choices": CHOICES}, "no test for a decoder"),
        ({"text": "A ticket.", "label": "billing"}, "no test for a decoder"),
    ],
)
def test_what_is_unclear_is_refused(row, message, tmp_path):
    with pytest.raises(LayerscopeError, match=message):
        read([row], tmp_path)
