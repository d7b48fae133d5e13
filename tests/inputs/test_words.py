import csv
import io
import json
import lzma
import unicodedata
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import LayerscopeError
from core.inputs.items.words import read_words
from core.inputs.reading.uploads import keep_upload
from core.inputs.tables import delimited
from core.inputs.tables.columns import UnclearColumnsError
from core.inputs.tables.ufsac import LEXICOGRAPHER_FILES
from core.inputs.text.spans import find_spans
from tests.support.commands import refused_by
from tests.support.helpers import write_table
from tests.support.inputs import docx, ods, parquet, write, zipped

HEADER = ["word", "context", "label"]
ROWS = [
    ["café", "Un café, s'il vous plaît.", "boisson"],
    ["null", 'The "null" result; again.', "none"],
    ["None", "None of it is nan.", "rien"],
    ["rivière", "La rivière déborde.", "lieu"],
]
BANKS = "The embankment hid a bank near the bank."


def as_text(separator=",", ending="\n", header=HEADER):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, delimiter=separator, lineterminator=ending).writerows([header, *ROWS])
    return buffer.getvalue()


def read(tmp_path, content):
    path = tmp_path / "words.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_words(path)


def cells(word_set):
    return [[word.word, word.context, word.label] for word in word_set.items]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(tmp_path, encoding, separator, ending):
    assert cells(read(tmp_path, as_text(separator, ending).encode(encoding))) == ROWS


def test_workbook_json_lines_and_decomposed_accents_read_alike(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My words"], [], ["Mot", "Sentence", "TOPIC"], *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    from_book = read_words(tmp_path / "words.xlsx")
    assert cells(from_book) == ROWS
    assert [word.row for word in from_book.items] == [4, 5, 6, 7]
    lines = "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)
    assert cells(read(tmp_path, lines)) == ROWS
    decomposed = read(tmp_path, unicodedata.normalize("NFD", as_text()))
    assert decomposed.fingerprint == read(tmp_path, as_text()).fingerprint


@given(
    st.lists(st.lists(st.text('ab,;" \né', min_size=1), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_is_read_back(table, separator):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, delimiter=separator).writerows(table)
    found = list(delimited.rows(io.StringIO(buffer.getvalue(), newline=""), separator, "x"))
    squeezed = [["".join(cell.split()) for cell in row] for row in table]
    assert [["".join(cell.split()) for cell in row] for row in found] == squeezed


def test_an_unmatched_quote_merges_no_rows(tmp_path):
    lines = ["word\tcontext", 'a\t"a start', "b\tb here", 'c\tc ends"']
    assert [word.word for word in read(tmp_path, "\n".join(lines)).items] == ["a", "b", "c"]
    with pytest.raises(LayerscopeError, match="line 3"):
        read(tmp_path, 'word,context\na,a one\nb,"b two\nc,c three\n')


def test_only_whole_words_match_and_a_repeat_is_reported(tmp_path):
    assert find_spans("bank", BANKS) == [(21, 25), (35, 39)]
    starts = ["", "35", ""]
    rows = [
        {"word": w, "context": BANKS, "start": s}
        for w, s in zip(["bank", "bank", "hid"], starts, strict=True)
    ]
    found = read_words(write_table(tmp_path / "w.csv", rows))
    assert [(word.start, word.end) for word in found.items] == [(21, 25), (35, 39), (15, 18)]
    assert found.notes[0].startswith("Row 2: the word occurs more than once")


@pytest.mark.parametrize(
    ("word", "context", "written"),
    [
        ("bank", "Bank fees rose.", "Bank"),
        ("Re-entry", "Re-entry failed.", "Re-entry"),
        ("ice cream", "I like ice cream.", "ice cream"),
        ("銀行", "我去銀行了", "銀行"),
        ("l'eau", "Il boit l’eau.", "l’eau"),
        ("C++", "We use C++ here.", "C++"),
    ],
)
def test_awkward_words_are_found(word, context, written):
    assert context[slice(*find_spans(word, context)[0])] == written


def test_bad_rows_are_reported_by_number_and_the_rest_kept(tmp_path):
    lines = ["word,context,start", "a,a b,", "lobes,no such,", "", ",empty,", "b,a b,0", "b,a b,x"]
    text = "\n".join([*lines, "b,a, b,2", "b,a b,2", "c,c,"])
    found = read(tmp_path, text)
    assert [word.row for word in found.items] == [2, 9, 10]
    reasons = {item.row: item.reason for item in found.skipped}
    expected = {3: "not in its context", 5: "empty", 6: "character 0", 7: "number", 8: "4 cells"}
    assert reasons.keys() == expected.keys()
    assert all(phrase in reasons[row] for row, phrase in expected.items())


def test_labels_that_differ_by_case_or_spaces_are_one(tmp_path):
    found = read(tmp_path, "word,context,label\na,a,Body\nb,b,body \nc,c, body\nd,d,\n")
    assert [word.label for word in found.items] == ["body", "body", "body", ""]
    assert len(found.notes) == 2


def test_labels_that_differ_by_width_or_a_final_full_stop_are_one(tmp_path):
    labels = ["body", "body.", "ｂｏｄｙ", ".", ""]
    found = read(tmp_path, "word,context,label\n" + "".join(f"a,a,{one}\n" for one in labels))
    assert [word.label for word in found.items] == ["body", "body", "body", ".", ""]
    assert 'The label "body." is read as "body".' in found.notes


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (b"", "is empty. Give a file"),
        (b"a,b\n1,2\n", "no header"),
        (b"word,context\n", "at least 3"),
        (b"word,context,Word\na,a,b\n", "two columns"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"PK\x03\x04broken", "not a readable Excel"),
        (b'[{"word": "a", "context"', "JSON is broken"),
        (parquet([{"word": "a"}])[:-9], "not a whole Parquet"),
    ],
)
def test_an_unusable_file_is_refused_with_its_name(tmp_path, content, phrase):
    with pytest.raises(LayerscopeError, match=f"words.csv.*{phrase}"):
        read(tmp_path, content)


def test_an_upload_stays_in_the_home_whatever_its_name(home):
    path = keep_upload("../../elsewhere.csv", b"text")
    assert path.resolve().parent.parent == (home / "uploads").resolve()
    assert path.read_bytes() == b"text"


def test_unclear_columns_are_asked_for_and_can_be_chosen(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("My words;;\n" + as_text(";", header=["Lemme", "Exemple", "Champ"]), "utf-8")
    with refused_by("layers", "--column word=", UnclearColumnsError) as asked:
        read_words(path)
    assert asked.value.headings == ["Lemme", "Exemple", "Champ"]
    assert (
        cells(read_words(path, {"word": "lemme", "context": "Exemple", "label": "Champ"})) == ROWS
    )
    with pytest.raises(LayerscopeError, match='"Absent"'):
        read_words(path, {"word": "Lemme", "context": "Exemple", "label": "Absent"})
    with pytest.raises(LayerscopeError, match="word, context, label, start"):
        read_words(path, {"topic": "Champ"})
    path.write_text(as_text().partition("\n")[2], "utf-8")
    assert cells(read_words(path, {"word": "1", "context": "2", "label": "3"})) == ROWS


def test_ambiguous_headings_are_never_resolved_silently(tmp_path):
    with pytest.raises(UnclearColumnsError, match='both "sentence" and "text"'):
        read(tmp_path, as_text(header=["word", "sentence", "text"]))
    found = read(tmp_path, as_text(header=["word", "context", "field"]))
    assert "Choose one if it is: field" in found.notes[0]


def test_ufsac_gives_each_sense_tagged_word_its_lexicographer_file(tmp_path):
    words = [
        ("The", ""),
        ("hand", "hand%1:08:00::"),
        ("gave_up", "give_up%2:40:00::;give_up%2:40:01::"),
        (",", ""),
        ("hand", "hand%1:08:00::;hand%1:18:00::"),
    ]
    inner = "".join(f'<word surface_form="{form}" wn30_key="{key}"/>' for form, key in words)
    path = tmp_path / "words.xml.xz"
    path.write_bytes(lzma.compress(f"<corpus><sentence>{inner}</sentence></corpus>".encode()))
    found = read_words(path).items
    assert {word.context for word in found} == {"The hand gave up, hand"}
    assert [(word.word, word.start, word.label) for word in found] == [
        ("hand", 4, "noun.body"),
        ("gave up", 9, "verb.possession"),
        ("hand", 18, ""),
    ]


def test_real_ufsac_is_read_whole_with_wordnets_own_file_names(public_data):
    path = public_data / "formats" / "ufsac-arabic.xml.xz"
    found = read_words(path)
    tagged = lzma.decompress(path.read_bytes()).count(b"wn30_key=")
    assert len(found.items) + len(found.skipped) == tagged
    with zipfile.ZipFile(next(public_data.rglob("wordnet.zip"))) as wordnet:
        listed = wordnet.read("wordnet/lexnames").decode().splitlines()
    assert tuple(line.split()[1] for line in listed) == LEXICOGRAPHER_FILES


def strict_workbook():
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for usual, strict in (
        (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
        (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
    ):
        usual, strict = b"schemas.openxmlformats.org/" + usual, b"purl.oclc.org/ooxml/" + strict
        members = {name: content.replace(usual, strict) for name, content in members.items()}
    return zipped(members)


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FORMATS = {
    "list.json": json.dumps(RECORDS, indent=2),
    "two-lists.json": json.dumps({"authors": [{"name": "A"}], "data": RECORDS}),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}, indent=2),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "columns.json": json.dumps({key: [record[key] for record in RECORDS] for key in HEADER}),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "a.parquet": parquet(RECORDS),
    "a.ods": ods([["My words"], HEADER, *ROWS]),
    "a.docx": docx(rows=[HEADER, *ROWS]),
    "strict.xlsx": strict_workbook(),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_words(tmp_path, name):
    assert cells(read_words(write(tmp_path, {name: FORMATS[name]}) / name)) == ROWS


def test_other_columns_are_kept_and_do_not_change_the_hash(tmp_path):
    text = "word,context,year,note\na,a,1990,\nb,b,1991,rare\nc,c,,\n"
    found = read(tmp_path, text)
    assert found.metadata == {2: {"year": "1990"}, 3: {"year": "1991", "note": "rare"}, 4: {}}
    assert found.fingerprint == read(tmp_path, "word,context\na,a\nb,b\nc,c\n").fingerprint


KWIC_ROWS = (
    "a\tA key broke, so another\tkey\twas cut.\n"
    "b\t</s> <s> She lost the\tkey\t. </s> <s> Then\n"
    "c\tIl boit l'\teau\t\n"
    "d\t我去\t銀行\t了。\n"
)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("File\tLeft Context\tHit\tRight Context\n", {}),
        ("corpus\tnews\nquery\tkey\nReference\tLeft\tKWIC\tRight\n", {}),
        ("docname\tpre\tkeyword\tpost\n", {}),
        ("Référence\tContexte gauche\tPivot\tContexte droit\n", {}),
        ("", {"left": "2", "node": "3", "right": "4"}),
        ("id\tL\tN\tR\n", {"left": "L", "word": "N", "right": "R"}),
    ],
)
def test_a_kwic_export_gives_the_node_in_its_joined_context(tmp_path, header, columns):
    found = read_words(write(tmp_path, {"a.txt": header + KWIC_ROWS}) / "a.txt", columns)
    assert [(word.context, word.start, word.end) for word in found.items] == [
        ("A key broke, so another key was cut.", 24, 27),
        ("She lost the key. Then", 13, 16),
        ("Il boit l'eau", 10, 13),
        ("我去銀行了。", 2, 4),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "left,match-2,match-1,match,match+1,match+2,right\nShe has,lost,the,key,again,.,Oh dear\n",
        "match+2,match+1,match,match-1,match-2\n. Oh dear,again,key,the,She has lost\n",
        "left,match,right,match-1,match+1\nShe has lost the,key,again . Oh dear,the,again\n",
    ],
)
def test_the_words_beside_a_match_are_part_of_its_context(tmp_path, table):
    found = read_words(write(tmp_path, {"a.csv": table}) / "a.csv")
    (word,) = found.items
    assert word.context.replace(" .", ".") == "She has lost the key again. Oh dear"
    assert (word.start, word.end) == (17, 20)


USES = [
    ("go", "She went home.", 4, 8),
    ("key", "A key, two keys.", 11, 15),
    ("go", " We  go.", 5, 7),
]


@pytest.mark.parametrize(
    ("header", "span", "columns"),
    [
        ("word\tcontext\tstart", "{}:{}", {}),
        ("word\tcontext\tstart", "{:02}:{:02}:00", {}),
        ("word\tcontext\tspan", "[{}, {}]", {}),
        ("word\tcontext\tstart\tend", "{}\t{}", {}),
        ("lemma\tcontext\tstart\tend", "{}\t{}", {}),
        ("lemma\tcontext\twhere", "{}-{}", {"span": "where"}),
        ("lemma\tcontext\tstart1\tend1", "{}\t{}", {"word": "lemma", "start": "start1"}),
    ],
)
def test_a_span_gives_the_word_as_written(tmp_path, header, span, columns):
    rows = [f"{lemma}\t{text}\t{span.format(*ends)}" for lemma, text, *ends in USES]
    found = read_words(write(tmp_path, {"a.tsv": "\n".join([header, *rows])}) / "a.tsv", columns)
    assert [(w.word, w.start, w.end) for w in found.items] == [
        ("went", 4, 8),
        ("keys", 11, 15),
        ("go", 4, 6),
    ]
    assert list(found.metadata[2].values()) == ["go"]


def test_a_span_that_cuts_a_word_is_skipped_and_an_inclusive_end_is_understood(tmp_path):
    rows = ["key,A key.,2:4", "a,a,0:1", "b,b,0:1", "go,She went home.,4:6", "go,She went.,4:99"]
    found = read(tmp_path, "\n".join(["word,context,start", *rows]))
    assert (found.items[0].start, found.items[0].end) == (2, 5)
    assert [item.row for item in found.skipped] == [5, 6]
    assert "4 to 6 of its context are not a whole word" in found.skipped[0].reason


def test_typography_does_not_hide_a_word(tmp_path):
    rows = [
        "window,A win\u00addow opened.,",
        "office,The o\ufb03ce \ufb01le.,",
        "file,O\ufb03ce \ufb01le.,5",
    ]
    rows += ["re-run,A re\u2011run.,", "שלום\u200f,אמר שלום,", "opened,A win\u00addow opened.,"]
    found = read(tmp_path, "\n".join(["word,context,start", *rows]))
    written = [word.context[word.start : word.end] for word in found.items]
    assert written == ["window", "office", "file", "re\u2011run", "שלום", "opened"]
