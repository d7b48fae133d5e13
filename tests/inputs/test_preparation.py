"""Lemmas, case, spoken text, tables of variables, and which words are kept."""

from pathlib import Path

import pytest

from core import LayerscopeError
from core.inputs.catalogue.entries import entries
from core.inputs.corpora.corpus import Corpus
from core.inputs.corpora.search import find
from core.inputs.corpora.sentences import contexts
from core.inputs.corpora.vocabulary import LANGUAGES, Selection, split_list
from core.progress import silent
from core.studies import concordance
from core.studies.corpus_settings import CorpusSettings
from tests.support.commands import refused_by
from tests.support.inputs import write

TREEBANK = """# sent_id = news_1
1	Les	le	DET	_	_	0	_	_	_
2	chats	chat	NOUN	_	_	0	_	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	0	_	_	_
4	le	le	DET	_	_	0	_	_	_
5	roi	roi	NOUN	_	_	0	_	_	_
6	.	.	PUNCT	_	_	0	_	_	_

# sent_id = wiki-s12
1	Un	un	DET	_	_	0	_	_	_
2	chat	chat	NOUN	_	_	0	_	_	_
"""
PLAYS = {
    "a.xml": "<TEI><text><body><head>Act 1</head><sp><speaker>ANN</speaker><l>Go<stage>Aside "
    "<stage>loudly</stage> now</stage>home</l></sp></body></text></TEI>",
    "a.html": "<html><h3>ACT I</h3><A NAME=speech1><b>ANN</b></a><blockquote>"
    "<A NAME=1.1>[Aside] Go</A><br><p><i>Exit</i></p>"
    "<A NAME=1.2>home</A><br><A NAME=1.3>DON</A><br></blockquote></html>",
    "b.html": '<html><p><span class="x speaker">ANN</span> Go <i>home</i></p>'
    '<div class="stage-direction">Exit <b>Ann</b></div></html>',
}


def read(folder, files, divide_by=None, **options):
    return CorpusSettings(write(folder, files), **options).read_corpus(silent, divide_by)[0]


def words(corpus):
    return " ".join(corpus.types[token] for token in corpus.tokens)


def lines(corpus, query):
    found = concordance.occurrences(corpus, find(corpus, query), None, 0)
    return [
        f"{row.before}[{row.first}]{row.after}".strip()
        for row in concordance.lines(corpus, found).itertuples()
    ]


def test_a_lemmas_lines_are_as_written_after_storing(tmp_path):
    corpus = read(tmp_path, {"a.conllu": TREEBANK}, "sent_id prefix", lemmas=True)
    corpus = Corpus.from_arrays(corpus.to_arrays())
    assert words(corpus) == "le chat de le roi . un chat"
    assert corpus.metadata["sent_id prefix"] == ["news", "wiki"]
    assert corpus.tags[corpus.types.index("chat")] == "NOUN"
    assert lines(corpus, "chat") == ["Les [chats] du roi.", "Un [chat]"]
    assert lines(corpus, "le") == ["[Les] chats du roi.", "Les chats [du] roi."]
    assert lines(corpus, "chats") == ["Les [chats] du roi."]
    sentence = contexts(corpus, find(corpus, "roi")).iloc[0]
    assert sentence.tolist() == ["Les chats du roi.", 13, 16]


def test_a_treebank_is_divided_only_when_asked(tmp_path):
    corpus = read(tmp_path, {"a.conllu": TREEBANK})
    assert len(corpus.documents) == 1 and corpus.varying == ("sent_id prefix",)
    assert not corpus.notes


def test_plain_text_is_lemmatised_and_folded_and_keeps_its_spelling(tmp_path):
    files = {"a.txt": "Les ouvriers étaient à Paris. L'ouvrier est là."}
    corpus = read(tmp_path, files, lemmatise=True, language="fr", fold_case=True)
    assert words(corpus) == "le ouvrier être à paris . le ouvrier être là ."
    assert corpus.frequencies.tolist() == sorted(corpus.frequencies, reverse=True)
    assert [line.count("[étaient]") for line in lines(corpus, "etre")] == [1, 0]
    with refused_by("attention", "--language"):
        read(tmp_path, files, lemmatise=True)
    with pytest.raises(LayerscopeError, match="no lemmatiser for Zulu"):
        read(tmp_path, files, lemmatise=True, language="zu")


@pytest.mark.parametrize("name", PLAYS)
def test_only_what_is_spoken_is_kept(name, tmp_path):
    assert "ANN" in read(tmp_path, {name: PLAYS[name]}).types
    corpus = read(tmp_path, {name: PLAYS[name]}, spoken_only=True)
    assert words(corpus) == "Go home" and not corpus.notes


def test_a_play_without_markup_is_read_whole_and_says_so(tmp_path):
    corpus = read(tmp_path, {"a.txt": "ANN. Go home"}, spoken_only=True)
    assert "ANN" in corpus.types and "No markup" in corpus.notes[0]


def test_a_table_names_files_however_people_write_them(tmp_path):
    files = {"Été.txt": "a", "b.txt": "b", "c.txt": "c", "d.txt": "d"}
    table = tmp_path / "about.csv"
    table.write_bytes(
        "Fichier;genre\nété.TXT;poème\nb ;poème \nC:\\x\\c.txt;roman\n".encode("utf-16")
    )
    (folder := tmp_path / "texts").mkdir()
    corpus = read(folder, files, variables=table)
    genres = dict(zip(corpus.documents, corpus.metadata["genre"], strict=True))
    assert genres == {"Été.txt": "poème", "b.txt": "poème", "c.txt": "roman", "d.txt": ""}
    assert "Read as UTF-16: about.csv" in corpus.notes[-2]
    assert "no row for 1 of the documents: d.txt" in corpus.notes[-1]
    for content, message in (
        ("file,genre\nz.txt,x", "names none"),
        ("file,genre\nb.txt,x\nB.txt,y", "row 3.*twice"),
        ("title,genre\nb.txt,x", 'headed "file"'),
    ):
        table.write_text(content)
        with pytest.raises(LayerscopeError, match=message):
            read(folder, files, variables=table)


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection("fr"), "Bourgeoisie lutte état abolir"),
        (Selection("fr", words=("État",), without=("LUTTE",)), "Bourgeoisie état abolir"),
        (Selection(tags=("NOUN",)), "Bourgeoisie lutte état"),
        (Selection("fr", ("NOUN",)), "Bourgeoisie lutte état"),
        (Selection(words=split_list("“Le”; lutte,\nabsent")), "Le lutte"),
    ],
)
def test_a_selection_keeps_its_words(selection, expected):
    listed = ["Le", "qu'", ",", "1848", "Bourgeoisie", "lutte", "état", "abolir"]
    kept = selection.keeps(listed, ["DET", "PRON", "PUNCT", "NUM", "NOUN", "NOUN", "NOUN", "VERB"])
    assert [word for word, stays in zip(listed, kept, strict=True) if stays] == expected.split()


def test_every_language_on_offer_has_a_stop_list():
    import stopwordsiso

    assert set(LANGUAGES) <= stopwordsiso.langs()


@pytest.mark.parametrize("name", ["shakespeare", "cicero"])
def test_every_catalogue_file_has_one_genre(name):
    entry = entries()[name]
    listed = [own for names in entry.variables["genre"].values() for own in names]
    assert sorted(listed) == sorted(Path(one.path).stem for one in entry.sources)
