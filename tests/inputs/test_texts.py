import json
import unicodedata

import pytest

from core import LayerscopeError
from core.inputs.items.texts import read_texts
from core.inputs.tables.columns import parse_choices
from core.inputs.units import ItemSource
from tests.support.helpers import write_table

ROWS = [
    {"Title": "Café?", "C++ code": "x", "Body": "One line,\nand another.", "Topic": "Food"},
    {"Title": "Knee", "C++ code": "y", "Body": "", "Topic": "body"},
    {"Title": "", "C++ code": "z", "Body": " ", "Topic": "food"},
]


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "posts.csv", ROWS)


def texts_of(item_set):
    return [item.context for item in item_set.items]


@pytest.mark.parametrize(
    "flags", [["text=title+body"], ["text=Title", "text=Body"], ["text=title, body"]]
)
def test_columns_are_joined_in_order_and_an_empty_text_is_skipped(table, flags):
    found = read_texts(table, parse_choices(flags))
    assert texts_of(found) == ["Café? One line,\nand another.", "Knee"]
    assert [item.word for item in found.items] == ["Café? One line, and another.", "Knee"]
    assert [item.label for item in found.items] == ["Food", "body"]
    assert [row.row for row in found.skipped] == [4]
    assert texts_of(read_texts(table, {"text": "body+title"}))[0].endswith("another. Café?")


def test_a_heading_may_hold_a_plus_and_a_headless_table_is_joined_by_number(table, tmp_path):
    assert texts_of(read_texts(table, {"text": "C++ code"})) == ["x", "y", "z"]
    (bare := tmp_path / "bare.tsv").write_text("1\ta\tb\n2\tc\td\n")
    assert texts_of(read_texts(bare, {"text": "3+2", "label": "1"})) == ["b a", "d c"]


def test_two_columns_that_could_be_the_text_are_not_guessed_between(table):
    with pytest.raises(LayerscopeError, match=r'"Title" and "Body".*text=HEADING\+HEADING'):
        read_texts(table)


def test_the_way_of_saving_changes_nothing(table, tmp_path):
    chosen = {"text": "title+body"}
    saved = unicodedata.normalize("NFD", table.read_text().replace("\n", "\r\n"))
    (other := tmp_path / "other.csv").write_bytes(saved.replace("Knee", " Knee ").encode("utf-16"))
    assert read_texts(other, chosen).fingerprint == read_texts(table, chosen).fingerprint
    (lines := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    assert texts_of(read_texts(lines, chosen)) == texts_of(read_texts(table, chosen))


def test_a_txt_file_has_a_text_on_each_line(tmp_path):
    (path := tmp_path / "lines.txt").write_text('Yes, "she" said.\n\nNo; never.\n')
    assert [(item.row, item.context) for item in read_texts(path).items] == [
        (1, 'Yes, "she" said.'),
        (3, "No; never."),
    ]


def test_a_sample_is_seeded_and_says_so():
    first, again, other = (ItemSource("starter", "text", 30, seed).load() for seed in (0, 0, 1))
    assert first.items == again.items != other.items and len(first.items) == 30
    assert "A random 30 of the 200 rows are used." in first.notes


def test_the_yahoo_questions_are_distinct_and_in_ten_topics(public_data):
    found = ItemSource("yahoo-questions", "text").load()
    assert 1000 < len(set(texts_of(found))) == len(found.items) <= 1100
    assert len({item.label for item in found.items}) == 10
    assert not any("\\n" in text or "<br" in text for text in texts_of(found))
