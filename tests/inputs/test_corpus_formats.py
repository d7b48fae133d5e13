import csv
import gzip
import io
import json
import re
from xml.etree import ElementTree

import openpyxl
import pytest

from core.errors import LayerscopeError
from core.inputs.corpora.building import read_corpus
from core.inputs.tables.columns import UnclearColumnsError
from core.inputs.text.tokens import tokenise
from tests.support.commands import refused_by
from tests.support.inputs import conllu, docx, ods, parquet, texts_of, write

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
        "f.ods": ods(rows),
        "g.parquet": parquet([{"id": n, "text": text} for n, text in enumerate(TEXTS)]),
        "h.json": json.dumps([{"text": text} for text in TEXTS], indent=1),
        "i.json": json.dumps(TEXTS),
    }
    for name, content in tables.items():
        corpus = read(tmp_path, name, content)
        assert corpus.fingerprint == loose.fingerprint, name
        assert all(note.startswith("Read as") for note in corpus.notes), name


def test_an_unknown_text_column_is_asked_for_and_empty_rows_are_named(tmp_path):
    table = as_table([["id", "Réponse"], [1, "Oui."], [2, ""]])
    with refused_by("attention", "--column text=", UnclearColumnsError):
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
        ("a.txt", "Plain words.", True, "a.txt has no lemmas"),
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


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("a <app><rdg>red</rdg><rdg>rod</rdg></app> fox", "a red fox"),
        (
            "a <app> <rdg>rod</rdg> <rdgGrp><lem>red</lem><rdg>x</rdg></rdgGrp></app> fox",
            "a red fox",
        ),
        ("a <app><lem/><rdg>red</rdg></app> fox", "a fox"),
        ("a red<app from='#r'><rdg>rod</rdg></app> fox", "a red fox"),
        ("<choice><unclear>hat</unclear><unclear>hut</unclear></choice>", "hat"),
        ("<choice><seg>hat</seg> <seg>hut</seg></choice>s", "hats"),
        ("<choice><sic>x</sic><corr>hat</corr><corr>hut</corr></choice>", "hat"),
        ("h<subst> <del>u</del> <add>a</add> </subst>t", "hat"),
        ("<w>sea<lb/>side</w><lb/><w>town</w>", "seaside town"),
        ("<w>sea<lb/></w><w><lb/>side</w>", "sea side"),
        ('sea<pc force="weak">-</pc>\n<lb break="no"/>side', "seaside"),
        ('sea<pc force="weak">-</pc><lb/>side of<lb/>town', "seaside of town"),
        ("sea<pc>,</pc><lb/>side", "sea , side"),
        ("sea<note>No</note> side<note>No</note>", "sea side"),
    ],
)
def test_tei_gives_one_reading_and_whole_words(tmp_path, body, text):
    corpus = read(tmp_path, "a.xml", f"<TEI><text><body><p>{body}</p></body></text></TEI>")
    assert texts_of(corpus) == {"a.xml": text}


def test_tei_refuses_an_entity_that_it_cannot_resolve(tmp_path):
    text = '<!DOCTYPE TEI [<!ENTITY % iso SYSTEM "iso.ent"> %iso;]><TEI><body>{}</body></TEI>'
    assert read(tmp_path, "a.xml", text.format("caf&eacute;")).types == ["café"]
    with pytest.raises(LayerscopeError, match="yogh"):
        read(tmp_path, "a.xml", text.format("ni&yogh;t"))


@pytest.mark.parametrize(
    "header",
    [
        "****\u00a0*year_2\u00a0*sex_m",
        "**** *year_2*sex_m",
        "***** *year_2 *sex_m",
        "*****year_2 *sex_m",
    ],
)
def test_any_line_that_starts_with_four_stars_is_an_iramuteq_header(tmp_path, header):
    for first in ("**** *year_1 *draft", header):
        corpus = read(tmp_path, "a.txt", f"{first}\nOne text.\n{header}\nAnother.")
        assert list(texts_of(corpus).values()) == ["One text .", "Another ."]
        assert (corpus.metadata["year"][1], corpus.metadata["sex"][1]) == ("2", "m")


def test_a_banner_of_stars_is_not_an_iramuteq_header(tmp_path):
    assert "Tales" in read(tmp_path, "a.txt", "*********\n*****Tales*****\nOne text.").types


def test_a_tables_other_columns_are_metadata(tmp_path):
    table = as_table([["party", "text", "year"], ["green", "Yes, we do.", 1], ["", "No.", 2]])
    metadata = read(tmp_path, "a.csv", table).metadata
    assert (metadata["party"], metadata["year"]) == (["green", ""], ["1", "2"])
    line = json.dumps({"text": "Yes.", "meta": {"year": 1}, "tags": ["é"]})
    metadata = read(tmp_path, "a.jsonl", line).metadata
    assert (metadata["meta.year"], metadata["tags"]) == (["1"], ['["é"]'])


def test_a_row_of_data_is_not_taken_for_the_header(tmp_path):
    rows = [
        [n, kind, f"These are the words of {n}."] for n, kind in enumerate(["letter", "speech"])
    ]
    with pytest.raises(UnclearColumnsError, match="id, kind, transcript"):
        read(tmp_path, "a.csv", as_table([["id", "kind", "transcript"], *rows]))
    numbered = as_table([[n, f"Words of {n}."] for n in range(5)])
    assert len(read(tmp_path, "b.csv", numbered, columns={"text": "2"}).documents) == 5


def test_conllu_comments_that_hold_for_a_document_are_metadata(tmp_path):
    sentence = conllu("1 a a X")
    text = f"# newdoc id = x\n# genre = news\n# sent_id = 1\n# speaker = A\n{sentence}"
    text += f"# sent_id = 2\n# speaker = B\n{sentence}# newdoc id = y\n# genre = chat\n{sentence}"
    corpus = read(tmp_path, "a.conllu", text)
    assert corpus.metadata == {
        "file": ["a.conllu"] * 2,
        "id": ["x", "y"],
        "genre": ["news", "chat"],
    }
    assert corpus.notes[0].endswith("one of them: speaker.") and corpus.has_lemmas


def test_text_between_doc_lines_has_their_attributes(tmp_path):
    text = '<doc id="1" title="A &amp; B">\nOne text here.\n</doc>\n<doc id="2">\nAnd more.\n</doc>'
    corpus = read(tmp_path, "wiki_00", text)
    assert list(texts_of(corpus).values()) == ["One text here .", "And more ."]
    assert corpus.metadata["title"] == ["A & B", ""]


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        (
            "a.txt",
            "***\u00a0START OF THE PROJECT GUTENBERG EBOOK X ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK X ***",
        ),
        (
            "a.txt",
            "***START OF THIS PROJECT GUTENBERG EBOOK A\nB***",
            "End of Project Gutenberg's X",
        ),
        (
            "a.html",
            "<p>*** START OF THE PROJECT GUTENBERG EBOOK X ***</p>",
            "<p>*** END OF THE PROJECT GUTENBERG EBOOK X ***",
        ),
    ],
)
def test_a_gutenberg_book_is_read_without_its_licence(tmp_path, name, start, end):
    corpus = read(tmp_path, name, f"Terms of use.\n{start}\nThe story.\n{end}\nThe licence.")
    assert texts_of(corpus) == {name: "The story ."} and "START and END" in corpus.notes[0]


def test_a_word_documents_fields_and_text_boxes_are_read_once(tmp_path):
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    body = (
        f"<w:sdt><w:sdtContent><w:p>{run('See ')}<w:fldSimple>{run('two')}</w:fldSimple>"
        f"<w:moveFrom>{run('No')}</w:moveFrom><w:r><c:AlternateContent xmlns:c='urn:c'>"
        f"<c:Choice>{box}</c:Choice><c:Fallback>{box}</c:Fallback></c:AlternateContent></w:r>"
        "</w:p></w:sdtContent></w:sdt>"
    )
    assert read(tmp_path, "a.docx", docx(body)).document_text(0) == "See two\n\nBoxed"


def test_a_long_cell_is_read_and_the_limit_of_the_csv_module_is_left_alone(tmp_path):
    usual = csv.field_size_limit(1000)
    try:
        corpus = read(tmp_path, "a.csv", as_table([["id", "text"], [1, "Yes, no. " * 20_000]]))
    finally:
        assert csv.field_size_limit(usual) == 1000
    assert len(corpus.tokens) == 80_000


def test_a_word_document_gives_the_text_that_a_reader_sees(tmp_path):
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Un é</w:t></w:r><w:r><w:t>té</w:t>"
        "<w:br/><w:t>long</w:t><w:tab/><w:instrText>PAGE</w:instrText></w:r>"
        "<w:del><w:r><w:delText>No</w:delText></w:r></w:del><w:ins><w:r><w:t>et</w:t></w:r></w:ins>"
        "</w:p>"
    )
    corpus = read(tmp_path, "a.docx", docx(body, [["très", "chaud"]]))
    assert texts_of(corpus) == {"a.docx": "Un été long et très chaud"}
    lines = ("**** *year_1", "One text.", "**** *year_2", "Another.")
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    assert read(tmp_path, "b.docx", docx(body)).metadata["year"] == ["1", "2"]
    with pytest.raises(LayerscopeError, match="not a readable Word document"):
        read(tmp_path, "c.docx", docx(body)[:-30])
