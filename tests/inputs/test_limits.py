"""Block boundaries do not change the result, and a file past a limit is refused."""

import gzip
import io
import tracemalloc
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import LayerscopeError, LimitError
from core.inputs.corpora import building
from core.inputs.corpora.building import read_corpus
from core.inputs.items import item_set
from core.inputs.items.words import read_words
from core.inputs.parallel import formats
from core.inputs.parallel.splits import read_parallel
from core.inputs.reading import files
from core.inputs.reading.decoding import TextFile
from core.inputs.reading.files import InputFile
from core.inputs.units import ItemSource
from tests.support.commands import refused_by
from tests.support.inputs import conllu, docx, ods, parquet, write

READERS = {
    "words": read_words,
    "corpus": lambda path: read_corpus([path]),
    "parallel": lambda path: read_parallel(path, "de", "en"),
}


@given(
    st.text("ab é,\r\n", max_size=40),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(4, 9),
)
def test_lines_are_the_same_wherever_the_blocks_end(text, encoding, size):
    file = InputFile("a", 0, 999, lambda: io.BytesIO(text.encode(encoding)))
    with patch.object(files, "BLOCK_BYTES", size):
        assert list(TextFile(file).lines()) == io.StringIO(text, newline="").readlines()


def test_an_encoding_that_shows_only_late_is_read_and_a_mixture_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1000)
    start = b"plain text\n" * 200
    write(tmp_path, {"a.txt": start + b"caf\xe9", "b.txt": "é".encode() + start + b"caf\xe9"})
    assert "café" in read_corpus([tmp_path / "a.txt"]).types
    with pytest.raises(LayerscopeError, match="line 201: the text is not UTF-8"):
        read_corpus([tmp_path / "b.txt"])


@pytest.mark.parametrize(
    ("reader", "name", "start", "repeated", "phrase"),
    [
        ("words", "a.csv", "word,context\n", "a,a b\n", "limit of 100 rows"),
        ("words", "a.csv", "word,context\n", "a", "line 2 is past the limit"),
        ("words", "a.xml", "<corpus>", "<a>", "Excessive depth"),
        ("corpus", "a.txt", "", "a", "without a space"),
        ("corpus", "a.txt", "", "a ", "limit of 100 tokens"),
        ("parallel", "a.tsv", "de\ten\n", "a\tb\n", "limit of 100 pairs"),
    ],
)
def test_a_file_past_a_limit_is_refused(
    tmp_path, monkeypatch, reader, name, start, repeated, phrase
):
    for module, limit in ((item_set, "ROWS"), (building, "TOKENS"), (formats, "PAIRS")):
        monkeypatch.setattr(module, f"MAX_{limit}", 100)
    content = gzip.compress(
        (start + repeated * (14_000_000 if repeated == "a" else 300)).encode(), 1
    )
    with pytest.raises(LayerscopeError, match=phrase):
        READERS[reader](write(tmp_path, {f"{name}.gz": content}) / f"{name}.gz")


@pytest.mark.parametrize("unit", ["word", "text"])
def test_a_sample_is_drawn_from_the_whole_of_a_table_past_the_limit(unit, tmp_path, monkeypatch):
    lines = "".join(f"w{row},w{row} here\n" for row in range(2, 20_002))
    path = write(tmp_path, {"a.csv": f"word,text\n{lines}"}) / "a.csv"
    monkeypatch.setattr(item_set, "MAX_ROWS", 100)
    with refused_by("layers", "--sample", LimitError):
        ItemSource(path, unit).load()
    first, again, other = (ItemSource(path, unit, 60, seed).load() for seed in (0, 0, 1))
    rows = [item.row for item in first.items]
    assert first.items == again.items != other.items and rows == sorted(set(rows))
    assert [item.context for item in first.items] == [f"w{row} here" for row in rows]
    assert {(row - 2) // 4000 for row in rows} == set(range(5))
    assert "A random 60 of the 20,000 rows are used." in first.notes


def test_sampling_holds_no_more_rows_than_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(item_set, "MAX_ROWS", 100)
    monkeypatch.setattr(files, "BLOCK_BYTES", 2**12)

    def peak(count):
        path = write(tmp_path, {"a.csv": "text\n" + "a\nb\nc\n\n" * count}) / "a.csv"
        tracemalloc.start()
        ItemSource(path, "text", 50).load()
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2000) * 2 > peak(20_000)


def test_a_spreadsheets_leftover_rows_do_not_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(item_set, "MAX_ROWS", 100)
    path = write(tmp_path, {"a.csv": "word,context\n" + "a,a b\n" * 100 + ",\n" * 500}) / "a.csv"
    found = read_words(path)
    assert len(found.items) == 100 and "only the first 100 empty rows" in found.notes[0]


def test_a_file_that_unpacks_past_its_limit_is_refused(tmp_path):
    path = write(tmp_path, {"a.gz": gzip.compress(bytes(3 * 2**20))}) / "a.gz"
    with pytest.raises(LimitError, match="limit of 2 MB, unpacked"):
        list(InputFile.at(path, 2 * 2**20).blocks())


def test_entities_that_multiply_are_refused(tmp_path):
    entities = "".join(f"<!ENTITY e{n + 1} '" + f"&e{n};" * 10 + "'>" for n in range(9))
    text = f'<!DOCTYPE TEI [<!ENTITY e0 "ha ">{entities}]><TEI><body>&e9;</body></TEI>'
    with pytest.raises(LayerscopeError, match="amplification"):
        read_corpus([write(tmp_path, {"a.xml": text}) / "a.xml"])


def test_an_entity_that_names_a_file_is_never_fetched(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    text = f'<!DOCTYPE TEI [<!ENTITY a SYSTEM "{secret.as_uri()}">]><TEI><body>&a;</body></TEI>'
    with pytest.raises(LayerscopeError, match="never fetched"):
        read_corpus([write(tmp_path, {"a.xml": text}) / "a.xml"])


SAMPLES = [
    ("words", "a.csv", 'word,context,start\na,"a, b",0\nb,b c,\nc,c é,\n'),
    ("words", "a.jsonl", '{"word": "a", "context": "a b", "start": 0}\n' * 3),
    (
        "words",
        "a.xml",
        '<corpus><sentence><word surface_form="a" wn30_key="a%1:08:"/></sentence></corpus>',
    ),
    ("corpus", "a.conllu", conllu("1 a a X", "2 b b X")),
    ("corpus", "a.xml", '<TEI><body><p>a<lb break="no"/>b</p></body></TEI>'),
    ("corpus", "a.html", "<html><meta charset=latin1><p>a &amp; b<![x]></p></html>"),
    ("words", "a.json", '[{"word": "a", "context": "a b", "span": [0, 1]}]'),
    ("words", "b.csv", "left,node,right\na,b,c\n"),
    ("words", "a.parquet", parquet([{"word": "a", "context": "a b"}])),
    ("words", "a.ods", ods([["word", "context"], ["a", "a b"]])),
    ("corpus", "a.docx", docx(rows=[["a", "b"]])),
    ("corpus", "a.vrt", '<doc id="1">\na\tX\ta\nb\tY\tb\n</doc>\n'),
    ("parallel", "a.tsv", 'de\ten\n"a\nb"\tc\n'),
    ("parallel", "a.tmx", '<tmx><tu><tuv lang="de"><seg>a</seg></tuv></tu></tmx>'),
]


@pytest.mark.parametrize(("reader", "name", "sample"), SAMPLES, ids=[s[1] for s in SAMPLES])
def test_a_corrupted_file_is_read_or_refused_and_never_crashes(tmp_path, reader, name, sample):
    outcomes = set()

    @given(st.integers(0, len(sample)), st.integers(0, 9), st.binary(max_size=4))
    def corrupt(at, removed, added):
        content = sample if isinstance(sample, bytes) else sample.encode()
        write(tmp_path, {name: content[:at] + added + content[at + removed :]})
        with suppress(LayerscopeError):
            READERS[reader](tmp_path / name)
        outcomes.add((at, removed, added))

    corrupt()
    assert len(outcomes) > 30
