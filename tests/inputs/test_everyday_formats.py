"""Subtitles, notebooks, source code, WikiText and labelled lines give their text alone."""

import json

import pytest

from core.errors import LayerscopeError, LimitError
from core.inputs.corpora.building import read_corpus
from core.inputs.corpora.formats import corpus_file
from tests.support.inputs import parquet, read_one, write, written, zipped

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>Who's there?</i>
<font color="red">Café &amp; bar.</font>

2
00:00:03,000 --> 00:00:04,000
[door creaks]

3
00:00:05,000 --> 00:00:06,000
No.

4
00:00:09,000 --> 00:00:10,000
No.

5
00:00:11,000 --> 00:00:12,000
In
1999
"""
VTT = """WEBVTT
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start position:0%
\x20
<v Ann>we<00:00:01.200><c> set</c><00:00:01.500><c> out</c>

NOTE checked on Monday
and again

00:02.000 --> 00:02.010
we set out
\x20

cue-3
00:02.010 --> 00:04.000
we set out
at dawn

00:05.000 --> 00:06.000
at dawn
NOTE the hour
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("suffix", "content", "text"),
    [
        ("srt", SRT, "Who's there?\nCafé & bar.\nNo.\nNo.\nIn\n1999"),
        ("vtt", VTT, "we set out\nat dawn\nNOTE the hour"),
    ],
    ids=["srt", "vtt"],
)
def test_subtitles_give_each_spoken_line_once(tmp_path, line_end, suffix, content, text):
    for name in (f"a.{suffix}", "a.txt"):
        assert written(read_one(tmp_path, name, content.replace("\n", line_end))) == [text]


def test_a_notebook_gives_the_source_of_its_cells(tmp_path, caplog):
    output = {"output_type": "stream", "name": "stdout", "text": "printed"}
    cells = [
        {"cell_type": "markdown", "source": ["# Sums\n", "![a](data:image/png;base64,AAb+/=)"]},
        {"cell_type": "code", "source": [], "outputs": []},
        {"cell_type": "code", "source": "if x:\n    f(x)\n", "outputs": [output], "stray": 1},
    ]
    cells = [cell | {"metadata": {}} for cell in cells]
    book = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    corpus = read_one(tmp_path, "a.ipynb", json.dumps(book))
    assert written(corpus) == ["# Sums\n![a]()\n\nif x:\n    f(x)"] and not caplog.text


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.srt", "Only prose.", "no subtitle that can be read"),
        ("a.ass", "Only prose.", "no subtitle that can be read"),
        ("a.vtt", "", "is empty"),
        ("a.ipynb", '{"cells": [', "not a whole Jupyter notebook"),
        ("a.ipynb", "[1]", "not a whole Jupyter notebook"),
        ("a.ipynb", '{"nbformat": 4, "cells": 1}', "not a whole Jupyter notebook"),
        ("a.ipynb", '{"nbformat": 9}', "not a whole Jupyter notebook"),
        ("a.ipynb", "{}", "not a whole Jupyter notebook"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        read_one(tmp_path, name, content)


@pytest.mark.parametrize("name", ["a.srt", "a.ipynb"])
def test_a_file_that_is_read_whole_has_a_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(corpus_file, "MAX_WHOLE_BYTES", 100)
    with pytest.raises(LimitError, match="past the limit"):
        read_one(tmp_path, name, SRT)


CODE = {
    "Makefile": "all:\tone\n\tcc\ttwo\nrest:\tthree\n\tcc\tfour",
    "run": "#!/bin/sh\n" + "cp a/x b/x c/x\n" * 9 + "cp a/x b/x",
    "src/names.py": "max_n min_n top_n low_n\n" * 5 + "if x:\n\n    pass",
    "src/page.php": "<html>\n  <?php echo $a; ?>\n</html>",
    "src/site.css": "a\n,\nb\n{\n\tcolor:red\n}",
    "src/site.js": "function f() {\n  return a.b;\n}",
    "USAGE.md": "word\tNN\tword\nwords\tNNS\tword\n.\tSENT\t.",
}
NOT_CODE = {
    "src/__init__.py": "",
    ".git/config": "hidden",
    "node_modules/left/index.js": "theirs",
    "env/pyvenv.cfg": "home = there",
    "env/bin/activate": "theirs",
    "src/__pycache__/names.pyc": b"\0\1",
    "logo.png": b"\0\1",
    "package-lock.json": '{"text": "locked"}',
    "poetry.lock": "locked",
    "src/site.min.js": "squeezed",
}


def test_a_project_gives_its_own_code_as_written(tmp_path):
    folder = write(tmp_path / "project", CODE | NOT_CODE)
    archive = write(tmp_path, {"a.zip": zipped(CODE | NOT_CODE)}) / "a.zip"
    for path in (folder, archive):
        corpus = read_corpus([path])
        assert dict(zip(corpus.documents, written(corpus), strict=True)) == CODE
        assert corpus.notes == (
            "Left out: logo.png, package-lock.json, poetry.lock, src/site.min.js (binary, lock or "
            "minified).",
        )


WIKITEXT = [
    "",
    " = Elm Bridge = \n",
    "",
    " The well @-@ known bridge ( 1 @,@ 200 m ) at <unk> , by <unk> 's mill , is 2 @.@ 5 m . \n",
    " = = Its <unk> @-@ era past = = \n",
    ' It isn \'t " new " . \n',
    " = Oak Lane = \n",
    " It is short . \n",
]


def test_wikitext_is_restored_and_divided_into_its_articles(tmp_path):
    files = {
        "wiki.test.tokens": "".join(line or " \n" for line in WIKITEXT),
        "test.parquet": parquet([{"text": line} for line in WIKITEXT]),
    }
    for name, content in files.items():
        corpus = read_one(tmp_path, name, content)
        assert written(corpus) == [
            "Elm Bridge\n\nThe well-known bridge (1,200 m) at, by mill, is 2.5 m.\n"
            'Its era past\nIt isn\'t "new".',
            "Oak Lane\nIt is short.",
        ]
        assert len(corpus.notes) == 1 and "WikiText" in corpus.notes[0]


TICKETS = [
    ("My bill is wrong.", "money"),
    ("It never came.", "late post"),
    ("I paid.", "money"),
] * 2


@pytest.mark.parametrize(
    "layout", ["{0}\t{1}\n", "{1}\t{0}\t\r\n\r\n", "{0};{2}\n", "__label__{2} {0}\n"]
)
def test_a_lines_label_is_a_variable(tmp_path, layout):
    lines = (layout.format(text, label, label.replace(" ", "_")) for text, label in TICKETS)
    corpus = read_one(tmp_path, "a.txt", "".join(lines))
    labels = [label.replace("_", " ") for label in corpus.metadata["label"]]
    assert list(zip(written(corpus), labels, strict=True)) == TICKETS


def test_a_line_with_no_label_is_named(tmp_path):
    lines = "".join(f"{text}\t{label}\n" for text, label in TICKETS)
    corpus = read_one(tmp_path, "a.txt", f"My tickets\n\n{lines}")
    assert corpus.metadata["label"][:2] == ["", "money"]
    assert corpus.notes == ("Read with no label in a.txt: row 1.",)


@pytest.mark.parametrize(
    "text",
    [
        "It was late.\n" + "\tWe went home to bed.\n" * 9,
        "if x:\n\treturn a + b\nelse:\n\treturn a - b\n" * 5,
        "We came in; again\nThey went out; again\n" * 5,
        "-\tBuy some milk.\n-\tCall the bank.\n" * 5,
        "We sat down.\tThey stood up.\nHe ran off.\tShe did not see him go.\nOh no.\tIt is so.\n",
        "= A title =\nThe tag <unk> stands for a rare word, as in a @-@ b.\n",
    ],
)
def test_other_text_stays_as_it_is(tmp_path, text):
    assert written(read_one(tmp_path, "a.txt", text)) == [text.strip()]


@pytest.mark.parametrize(
    ("name", "content", "choice"),
    [
        ("a.csv", "body,year,title\nIt rained.,1,Wet\nSun.,2,\n", "title+body"),
        ("a.txt", "It rained.\t1\tWet\nSun.\t2\t\n", "3+1"),
        ("a.csv", "year,a+b\n1,Wet It rained.\n2,Sun.\n", "a+b"),
    ],
)
def test_a_corpus_joins_columns_as_texts_do(tmp_path, name, content, choice):
    corpus = read_one(tmp_path, name, content, columns={"text": choice})
    assert written(corpus) == ["Wet It rained.", "Sun."]
    assert list(corpus.metadata.values()) == [[name] * 2, ["1", "2"]]
    with pytest.raises(LayerscopeError, match='no column "head"'):
        read_one(tmp_path, name, content, columns={"text": "head+body"})
