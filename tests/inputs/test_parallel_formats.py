import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import run_sweep
from core.errors import LayerscopeError
from core.inputs.parallel import splits
from core.inputs.parallel.splits import read_parallel
from core.inputs.tables.columns import UnclearColumnsError
from tests.support.commands import refused_by
from tests.support.inputs import docx, ods, parquet, write

PAIRS = [(f'Größe {n}, "ja" & so', f"size {n}; <yes>") for n in range(30)]
GERMAN, ENGLISH = ("\n".join(side) for side in zip(*PAIRS, strict=True))


def table(rows, separator=","):
    csv.writer(buffer := io.StringIO(newline=""), delimiter=separator).writerows(rows)
    return buffer.getvalue()


def tmx(units):
    def unit(texts):
        sides = (f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in texts.items())
        return f"<tu><note>No</note>{''.join(sides)}</tu>"

    return f"<tmx><header/><body>{''.join(map(unit, units))}</body></tmx>"


WAYS = {
    "text.de": {"text.de": GERMAN, "text.en": ENGLISH},
    "corpus_en.txt": {"corpus_de.txt": GERMAN, "corpus_en.txt": ENGLISH},
    "a.csv": {"a.csv": table([["Title"], ["Englisch", "Deutsch"], *(p[::-1] for p in PAIRS)], ";")},
    "b.csv": {"b.csv": table([["Target", "id", "Source"], *((b, 1, a) for a, b in PAIRS)])},
    "c.txt": {"c.txt": "\n".join(map("\t".join, PAIRS))},
    "d.jsonl": {
        "d.jsonl": "\n".join(json.dumps({"translation": {"en": b, "de": a}}) for a, b in PAIRS)
    },
    "f.parquet": {"f.parquet": parquet([{"translation": {"de": a, "en": b}} for a, b in PAIRS])},
    "g.json": {"g.json": json.dumps({"data": [{"de": a, "en": b} for a, b in PAIRS]})},
    "h.ods": {"h.ods": ods([("de", "en"), *PAIRS])},
    "i.docx": {"i.docx": docx(rows=[("German", "English"), *PAIRS])},
    "german.txt": {"german.txt": GERMAN, "english.txt": ENGLISH},
    "e.tmx": {
        "e.tmx": tmx({"EN-GB": escape(b), "de_DE": escape(a)} for a, b in PAIRS).encode("utf-16")
    },
}


@pytest.mark.parametrize("name", WAYS)
def test_every_format_gives_the_same_seeded_split_by_file_folder_or_zip(tmp_path, name):
    folder = write(tmp_path / "text", WAYS[name])
    with zipfile.ZipFile(tmp_path / "text.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"inner/{file.name}")
    expected = splits._hold_out(PAIRS, np.arange(len(PAIRS)), ["dev", "test"], "")
    for path in (folder, folder / name, tmp_path / "text.zip"):
        text = read_parallel(path, "de", "en")
        assert text.splits == expected and "3 for dev and 3 for test" in text.notes[-1]


@given(st.lists(st.integers(0, 40), min_size=10, max_size=60).filter(lambda n: len(set(n)) > 2))
def test_a_held_out_split_loses_no_pair_and_avoids_leaks(numbers):
    pairs = [(str(n), f"-{n}") for n in numbers]
    drawn = splits._hold_out(pairs, splits._groups(pairs), ["dev", "test"], "")
    assert sorted(pair for own in drawn.values() for pair in own) == sorted(pairs)
    assert all(drawn.values()) and sum(len(set(own)) for own in drawn.values()) == len(set(pairs))
    if sum(pairs.count(pair) == 1 for pair in pairs) >= 2 * (len(pairs) // 10):
        assert len(drawn["dev"]) == len(drawn["test"]) == len(pairs) // 10


def test_near_copies_in_either_language_stay_in_one_split(tmp_path):
    def copies(n):
        german, english = (f"{word} {n} " + " ".join("abcdefghij") for word in ("Satz", "line"))
        return [
            (german, english),
            (f"{german} bitte", f"other {n}"),
            (f"anders {n}", f"{english}!"),
        ]

    write(tmp_path, {"a.csv": table([("de", "en"), *(p for n in range(20) for p in copies(n))])})
    text = read_parallel(tmp_path / "a.csv", "de", "en")
    numbers = [{german.split()[1] for german, _ in own} for own in text.splits.values()]
    assert list(map(len, numbers)) == [16, 2, 2] and "form 20 groups" in text.notes[0]


def test_one_pair_repeated_cannot_be_split(tmp_path):
    write(tmp_path, {"a.csv": table([("de", "en"), *[("ja", "yes")] * 30])})
    with pytest.raises(LayerscopeError, match="too few different pairs"):
        read_parallel(tmp_path / "a.csv", "de", "en")


def test_a_test_set_beside_a_given_file_is_named_as_unread(tmp_path):
    write(tmp_path, {"train.de": GERMAN, "train.en": ENGLISH, "test.de": "ja", "test.en": "yes"})
    text = read_parallel(tmp_path / "train.de", "de", "en")
    assert text.notes[-1] == "Not read: test.de, test.en."


def test_a_given_test_set_is_kept_and_unread_files_are_named(tmp_path):
    files = {"train.de": GERMAN, "train.en": ENGLISH, "test.csv": "de,en\nja,yes", "news.de": "x"}
    text = read_parallel(write(tmp_path / "text", files), "de", "en")
    assert (
        text.counts == {"train": 27, "dev": 3, "test": 1} and text.notes[-1] == "Not read: news.de."
    )


def test_unclear_columns_are_asked_for(tmp_path):
    files = {"a.csv": table([["fr", "it"], *PAIRS]), "b.csv": table([p * 2 for p in PAIRS])}
    for name in files:
        with refused_by("sweep", "--column de=", UnclearColumnsError):
            read_parallel(write(tmp_path, files) / name, "de", "en")
    text = read_parallel(tmp_path / "b.csv", "de", "en", {"de": "3", "en": "2"})
    assert set(text.splits["train"]) < set(PAIRS)
    write(tmp_path, {"c.csv": table([*PAIRS, ("a", "b", "c"), ("", "d")])})
    text = read_parallel(tmp_path / "c.csv", "de", "en")
    assert "column 1 is read as de" in text.notes[0] and "row 31" in text.notes[1]
    assert text.dropped["train"] == 1
    with pytest.raises(LayerscopeError, match="only one pair"):
        run_sweep(tmp_path / "c.csv", pairs="de-en,en-de")


def test_tmx_drops_codes_and_says_which_languages_it_has(tmp_path):
    unit = {"en": "a <bpt>{b</bpt><hi>bold</hi><ept>}</ept> word", "fr-CA": "CA", "fr-FR": "FR"}
    units = [{code: f"{text} {n}" for code, text in unit.items()} for n in range(10)]
    path = write(tmp_path, {"a.tmx": tmx([*units, {"en": "alone"}])}) / "a.tmx"
    text = read_parallel(path, "en", "fr")
    assert ("a bold word 0", "CA 0") in text.splits["train"] and text.dropped["train"] == 1
    assert "column for fr, as in fr=fr-fr" in text.notes[0]
    assert read_parallel(path, "en", "fr", {"fr": "fr-FR"}).splits["train"][0][1] == "FR 0"
    with pytest.raises(LayerscopeError, match=r'no "de"\. Its languages: en, fr-ca, fr-fr'):
        read_parallel(path, "en", "de")


def test_real_tmx(public_data):
    path = public_data / "formats" / "XuanZang.tmx"
    text = read_parallel(path, "en", "zh")
    assert sum(text.counts.values()) + text.dropped["train"] == path.read_bytes().count(b"<tu ")
    with pytest.raises(LayerscopeError, match="has 2 pairs and no dev set"):
        read_parallel(public_data / "formats" / "tmx_sample_document.tmx", "en", "fr")


def test_one_languages_sentences_are_not_cut_in_two_at_their_semicolons(tmp_path):
    with pytest.raises(LayerscopeError, match="one language only"):
        read_parallel(write(tmp_path, {"a.csv": f"en\n{ENGLISH}"}) / "a.csv", "de", "en")


def all_pairs(text):
    return sorted(pair for pairs in text.splits.values() for pair in pairs)


def test_columns_of_language_codes_are_not_the_header_and_give_each_rows_direction(tmp_path):
    rows = [["de", "en", *pair] for pair in PAIRS[:20]] + [
        ["en-GB", "de", b, a] for a, b in PAIRS[20:]
    ]
    rows.append(["fr", "en", "oui", "yes"])
    header = ["source_lang", "target_lang", "source", "target"]
    path = write(tmp_path, {"a.csv": table([header, *rows])}) / "a.csv"
    text = read_parallel(path, "de", "en")
    assert all_pairs(text) == sorted(PAIRS) and "its languages are fr and en" in text.notes[0]
    assert all_pairs(read_parallel(path, "en", "de")) == sorted(pair[::-1] for pair in PAIRS)
    for head in ([["l1", "l2", "one", "two"]], []):
        with pytest.raises(UnclearColumnsError):
            read_parallel(write(tmp_path, {"a.csv": table(head + rows[:20])}) / "a.csv", "de", "en")


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("one<ph>&lt;br/&gt;</ph>two", "one two"),
        ("one.<ph>&lt;br/&gt;</ph>Two", "one. Two"),
        ("one<ph>{1}</ph>two<ph>{2}</ph>.", "one two."),
        ("<ph>&lt;b&gt;</ph>o<ph>&lt;/b&gt;</ph>ne", "one"),
        ("one<ept>&lt;/li&gt;</ept><bpt>&lt;li&gt;</bpt>two", "one two"),
    ],
)
def test_a_tmx_placeholder_between_words_keeps_them_apart(tmp_path, segment, text):
    units = [{"en": f"{n} {segment}", "de": str(n)} for n in range(10)]
    path = write(tmp_path, {"a.tmx": tmx(units)}) / "a.tmx"
    assert read_parallel(path, "en", "de").splits["train"][0] == (f"0 {text}", "0")
