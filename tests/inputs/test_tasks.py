"""The columns decide the task, and labels are read as tools write them."""

import json

import pytest

from core.inputs.items import item_set
from core.inputs.tasks.source import TaskSource
from tests.support.commands import refused_by
from tests.support.inputs import write, zipped

TEXTS = [f"The {thing} number {n} is late" for n, thing in enumerate(["bill", "box", "van"] * 4)]
ANSWERS = [f"Please call the desk on line {n} today" for n in range(12)]


def load(folder, name, content, **options):
    write(folder, content if isinstance(content, dict) else {name: content})
    return TaskSource(folder / name, options.pop("unit", ""), **options).load()


def table(heading, *columns, between=","):
    rows = (between.join(map(str, row)) for row in zip(*columns, strict=False))
    return "\n".join([heading, *rows] if heading else rows)


def labels_of(found):
    return [item.label for item in found.items]


def linked(found):
    texts = [item.context for item in found.items]
    return [(texts[one.first - 1], texts[one.second - 1], one.score) for one in found.links]


@pytest.mark.parametrize(
    ("content", "task", "unit"),
    [
        (table("text,label", TEXTS, "abc" * 4), "labels", "text"),
        (table("text,labels", TEXTS, "abc" * 4), "labels", "text"),
        (table("message,team", TEXTS, "abc" * 4), "labels", "text"),
        (table("", TEXTS, "01" * 6, between="\t"), "labels", "text"),
        (table("word,context,label", ["late"] * 12, TEXTS, "ab" * 6), "labels", "word"),
        (table("query,document", TEXTS, ANSWERS), "retrieval", "text"),
        (table("question,answer", TEXTS, ANSWERS), "retrieval", "text"),
        (table("asked,replied", TEXTS, ANSWERS), "retrieval", "text"),
        (table("sentence1,sentence2,label", TEXTS, ANSWERS, "01" * 6), "pairs", "text"),
        (table("", TEXTS, ANSWERS, [1.5, 2, 4.2] * 4), "pairs", "text"),
    ],
)
def test_the_columns_decide_the_task_and_the_unit(content, task, unit, tmp_path):
    found = load(tmp_path, "a.csv", content)
    assert (found.task, found.unit, len(found.links or found.items)) == (task, unit, 12)


def test_unclear_columns_name_the_flag_that_settles_them(tmp_path):
    content = table("question,answer,category", TEXTS, ANSWERS, "abc" * 4)
    with refused_by("rank", "labels or retrieval. Try --task labels"):
        load(tmp_path, "a.csv", content)
    assert linked(load(tmp_path, "a.csv", content, task="retrieval"))[0] == (
        TEXTS[0],
        ANSWERS[0],
        1,
    )
    assert labels_of(load(tmp_path, "a.csv", content, task="labels")) == list("abc" * 4)
    with refused_by("rank", "--column text=HEADING --column label=HEADING"):
        load(tmp_path, "a.csv", table("x,y,z", TEXTS, ANSWERS, TEXTS[::-1]))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["a", "#N/A", "b", "NaN", "NULL", "NA"], ["a", "b"]),
        (["0", "-1", "1.0", "2", "1", "2.0"], ["0", "1", "2", "1", "2"]),
        (["EU", "NA", "APAC"], ["EU", "NA", "APAC"]),
        (["-1", "1", "1"], ["-1", "1", "1"]),
        (["-1", "0", "1"], ["-1", "0", "1"]),
        (["b#a", "a", '"[""a"", ""c""]"'], ["a · b", "a", "a · c"]),
        (['"food, drink"', "travel", "C#"], ["food, drink", "travel", "C#"]),
    ],
)
def test_a_missing_label_is_never_a_class(written, expected, tmp_path):
    found = load(tmp_path, "a.csv", table("text,label", TEXTS, written))
    assert labels_of(found) == expected
    missing = len(written) - len(expected)
    assert any(f"no label, in {missing} rows" in note for note in found.notes) == bool(missing)


ROWS = list(zip(TEXTS, "abc" * 4, strict=True))
STUDIO = [
    {
        "id": 1,
        "data": {"text": text},
        "annotations": [{"result": [{"value": {"choices": [label]}}]}],
    }
    for text, label in ROWS
]
BY_CLASS = {f"{label}/{n}.txt": text for n, (text, label) in enumerate(ROWS)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(json.dumps({"id": 1, "text": t, "label": [c]}) for t, c in ROWS)),
        ("a.json", json.dumps(STUDIO)),
        ("a.json", json.dumps(ROWS)),
        ("a.txt", "\n".join(f"__label__{label} {text}" for text, label in ROWS)),
        ("a.csv", table("text,a,b,c", TEXTS, "100" * 4, "010" * 4, "001" * 4)),
        ("a.zip", zipped(BY_CLASS)),
        ("a", {f"a/{name}": text for name, text in BY_CLASS.items()}),
        (
            "a",
            {f"a/{c}.zip": zipped({f"{t}.txt": t for t, own in ROWS if own == c}) for c in "abc"},
        ),
    ],
    ids=["doccano", "studio", "pairs", "fasttext", "one-hot", "zip", "folders", "zips"],
)
def test_every_tools_export_gives_the_same_rows(name, content, tmp_path):
    found = load(tmp_path, name, content)
    assert sorted((item.context, item.label) for item in found.items) == sorted(ROWS)


def test_a_search_is_the_same_in_a_table_in_beir_and_in_squad(tmp_path):
    def lines(texts, letter):
        return "\n".join(
            json.dumps({"_id": f"{letter}{n}", "text": t}) for n, t in enumerate(texts)
        )

    documents = [*ANSWERS, "Nobody asks for this."]
    judged = [f"q{n}\td{n}\t1" for n in range(12)] + ["q0\td12\t0"]
    beir = {
        "b/corpus.jsonl": lines(documents, "d"),
        "b/queries.jsonl": lines(TEXTS, "q"),
        "b/qrels/test.tsv": "\n".join(["query-id\tcorpus-id\tscore", *judged]),
    }
    paragraphs = [
        {"context": text, "qas": [{"question": one} for one in TEXTS[n : n + 1]]}
        for n, text in enumerate(documents)
    ]
    write(tmp_path, {"more.txt": "\n".join(documents[10:])})
    for found in (
        load(tmp_path, "b", beir),
        load(tmp_path, "s.json", json.dumps({"data": [{"paragraphs": paragraphs}]})),
        load(
            tmp_path,
            "t.csv",
            table("query,document", TEXTS, ANSWERS),
            documents=tmp_path / "more.txt",
        ),
    ):
        assert linked(found) == [(*pair, 1) for pair in zip(TEXTS, ANSWERS, strict=True)]
        assert [item.context for item in found.items if item.label == "document"] == documents


def test_too_many_documents_are_sampled_but_never_a_relevant_one(tmp_path, monkeypatch):
    monkeypatch.setattr(item_set, "MAX_ROWS", 20)
    write(tmp_path, {"more.txt": "\n".join(f"Spare text {n}" for n in range(50))})
    content = table("query,document", TEXTS, ANSWERS)
    found = load(tmp_path, "t.csv", content, documents=tmp_path / "more.txt")
    documents = [item.context for item in found.items if item.label == "document"]
    assert len(documents) == 20 and set(ANSWERS) < set(documents)
    assert "Of the 62 documents" in found.notes[-1]


def test_a_pairs_score_may_be_a_word_or_have_a_decimal_comma(tmp_path):
    content = table("first;second;score", TEXTS, ANSWERS, ["yes", "No", "2,5", "?"], between=";")
    found = load(tmp_path, "a.csv", content)
    assert [one.score for one in found.links] == [1, 0, 2.5]
    assert [(one.row, "score" in one.reason) for one in found.skipped] == [(5, True)]
