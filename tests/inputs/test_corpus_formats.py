import csv
import gzip
import io
import json
import re
from xml.etree import ElementTree

import openpyxl
import pytest

from core.errors import LayerscopeError
from core.inputs.columns import UnclearColumnsError
from core.inputs.corpora import read_corpus
from core.inputs.tokens import tokenise
from tests.support.inputs import conllu, texts_of, write

TEXTS = ['Un "été", long;\nchaud.', "null", "Oui, non, peut-être."]


def read(tmp_path, name, content, **options):
    return read_corpus([write(tmp_path, {name: content}) / name], **options)


def as_table(rows, separator=","):
    csv.writer(buffer := io.StringIO(newline=""), delimiter=separator).writerows(rows)
    return buffer.getvalue()


def test_a_text_column_in_any_table_is_the_corpus_of_its_cells(tmp_path):
    loose = read_corpus([write(tmp_path / "loose", {f"{n}.txt": t for n, t in enumerate(TEXTS)})])
    rows = [["id", "Texte"], *enumerate(TEXTS)]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(workbook := io.BytesIO())
    tables = {
        "a.csv": as_table([["Mon corpus"], [], *rows], ";").encode("cp1252"),
        "b.txt": as_table(rows, "\t").encode("utf-16"),
        "c.csv": as_table([row[1:] for row in rows], ";"),
        "d.jsonl.gz": gzip.compress("\n".join(json.dumps({"text": t}) for t in TEXTS).encode()),
        "e.xlsx": workbook.getvalue(),
    }
    for name, content in tables.items():
        corpus = read(tmp_path, name, content)
        assert (corpus.fingerprint, corpus.notes) == (loose.fingerprint, ()), name


def test_an_unknown_text_column_is_asked_for_and_empty_rows_are_named(tmp_path):
    table = as_table([["id", "Réponse"], [1, "Oui."], [2, ""]])
    with pytest.raises(UnclearColumnsError, match="--column text="):
        read(tmp_path, "a.csv", table)
    corpus = read(tmp_path, "a.csv", table, columns={"text": "Réponse"})
    assert texts_of(corpus) == {"a.csv, row 2": "Oui ."} and "row 3" in corpus.notes[0]


def test_conllu_gives_forms_or_lemmas_with_the_commonest_tag(tmp_path):
    text = "# newdoc\n" + conllu("1-2 Au _ _", "1 À à ADP", "2 le le DET", "2.1 x x X", "3 # # SYM")
    text += "# newdoc id = b\n" + conllu("1 le il PRON", "2 le le DET", "3 vit _ VERB")
    forms = read(tmp_path, "a.txt", text.replace("\n", "\r\n"))
    assert sorted(texts_of(forms).values()) == ["le le vit", "À le #"]
    assert dict(zip(forms.types, forms.tags, strict=True))["le"] == "DET"
    lemmas = read(tmp_path, "a.conllu", text, lemmas=True)
    assert sorted(texts_of(lemmas).values()) == ["il le vit", "à le #"]


@pytest.mark.parametrize(
    ("name", "content", "lemmas", "phrase"),
    [
        ("a.conllu", conllu("1 a a X") + "2 b b X\n", False, "line 3: CoNLL-U needs"),
        ("a.conllu", conllu("1 a _ X"), True, "has no lemmas"),
        ("a.txt", "Plain words.", True, "not CoNLL-U"),
        ("a.xml", "<TEI><text><body><p>cut", False, "broken or cut short"),
        ("a.xml", "<TEI><teiHeader>Only</teiHeader></TEI>", False, "no <body>"),
        ("a.txt", "<?xml version='1.0'?><other>words</other>", False, "supported corpus format"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, lemmas, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        read(tmp_path, name, content, lemmas=lemmas)


def test_a_file_that_fails_half_way_leaves_no_word_behind(tmp_path):
    files = {"a.txt": "Sound words.", "b.conllu": conllu("1 stray a X") + "# newdoc\n"}
    files["b.conllu"] += conllu("1 more a X") + "broken\n"
    corpus = read_corpus([write(tmp_path / "c", files)])
    assert sorted(corpus.types) == [".", "Sound", "words"] and not corpus.tags
    assert "b.conllu, line 6" in corpus.notes[0]


def test_tei_gives_the_edited_text_of_its_body(tmp_path):
    text = """<?xml version="1.0" encoding="ISO-8859-2"?>
    <!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY me "Łukasz">]>
    <TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>No</teiHeader><text><front>No</front><body>
    <l><hi>O</hi>ne<note>No <hi>no</hi></note></l>
    <l>t<choice> <sic>x</sic> <corr>w</corr> </choice>o
    th-
    <lb break="no"/> ree<lb/><w>caf&eacute;</w><w>&me;</w> <orig>olde</orig></l>
    </body><back>No</back></text></TEI>"""
    corpus = read(tmp_path, "a.xml", text.encode("iso8859-2"))
    assert texts_of(corpus) == {"a.xml": "One two three café Łukasz olde"}


def test_iramuteq_keeps_its_compounds_and_a_novels_stars_are_text(tmp_path):
    corpus = read(tmp_path, "a.txt", "Title\r0001 *a_1\rLa Sainte_Alliance.\r****\r1848 vint.")
    assert sorted(texts_of(corpus).values()) == ["1848 vint .", "La Sainte_Alliance ."]
    assert "above its first header" in corpus.notes[0]
    assert len(read(tmp_path, "b.txt", "One scene.\n****\nAnother.").documents) == 1


def test_real_files_agree_with_other_ways_of_reading_them(public_data):
    def real(name, **options):
        return read_corpus([public_data / "formats" / name], **options)

    body = ElementTree.parse(public_data / "formats" / "macbeth.xml").find(".//{*}body")
    assert texts_of(real("macbeth.xml"))["macbeth.xml"].split() == tokenise(
        " ".join(body.itertext())
    )
    sequoia = (public_data / "formats" / "fr_sequoia-ud-dev.conllu").read_text("utf-8")
    lemmas = real("fr_sequoia-ud-dev.conllu", lemmas=True)
    assert len(lemmas.tokens) == len(re.findall(r"^\d+\t", sequoia, re.M))
    assert (lemmas.types[0], lemmas.tags[0]) == ("le", "DET")
    for name, documents in (("manifeste_pc.txt", 4), ("alceste_test.txt", 2)):
        corpus = real(name)
        assert len(corpus.documents) == documents and "*" not in corpus.types
