import pytest

from core.errors import LayerscopeError
from core.inputs.corpora.building import read_corpus
from core.inputs.tables.columns import UnclearColumnsError
from tests.support.commands import refused_by
from tests.support.inputs import parquet, texts_of, write

ROWS = [
    ("Dogs", "NNS", "dog"),
    ("do", "VBP", "do"),
    ("n't", "RB", "not"),
    ("like", "VB", "like"),
    ("U.S.", "NP", "<unknown>"),
    ('"', "``", '"'),
    ('"', "''", '"'),
    ("food", "NN", "food"),
    (".", "SENT", "."),
] * 3
FORMS = " ".join(row[0] for row in ROWS)
LEMMAS = " ".join(['dog do not like U.S. " " food .'] * 3)


def lines(layout):
    return "".join(layout.format(*row, n=n) + "\n" for n, row in enumerate(ROWS, start=1))


def read(tmp_path, name, content, **options):
    return read_corpus([write(tmp_path, {name: content}) / name], **options)


def tag_of(corpus, word):
    return corpus.tags[corpus.types.index(word)]


@pytest.mark.parametrize("name", ["a.vrt", "a.txt", "a.xml"])
@pytest.mark.parametrize("layout", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}"])
def test_a_vertical_file_gives_documents_with_tags_lemmas_and_attributes(tmp_path, name, layout):
    document = "<text id='{}' genre=\"a &amp; b\">\n<s>\n" + lines(layout) + "<g/>\n</s>\n</text>\n"
    content = "<corpus>\n" + document.format("x") + document.format("y") + "</corpus>"
    corpus = read(tmp_path, name, content)
    assert list(texts_of(corpus).values()) == [FORMS] * 2 and tag_of(corpus, "Dogs") == "NNS"
    assert (corpus.metadata["id"], corpus.metadata["genre"]) == (["x", "y"], ["a & b"] * 2)
    assert list(texts_of(read(tmp_path, name, content, lemmas=True)).values()) == [LEMMAS] * 2


def test_a_vertical_file_may_declare_its_columns_and_escape_its_tokens(tmp_path):
    content = (
        "<!-- #vrt positional-attributes: ref word pos -->\n<s>\n1\t&amp;\tCC\n2\t<\tSYM\n</s>"
    )
    corpus = read(tmp_path, "a.vrt", content)
    assert texts_of(corpus) == {"a.vrt": "& <"} and tag_of(corpus, "&") == "CC"


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.tt"])
def test_treetagger_output_is_recognised(tmp_path, name):
    content = lines("{0}\t{1}\t{2}").replace("\n", "\r\n")
    corpus = read(tmp_path, name, content)
    assert texts_of(corpus) == {name: FORMS} and tag_of(corpus, "food") == "NN"
    assert texts_of(read(tmp_path, name, content, lemmas=True)) == {name: LEMMAS}


def test_bare_tokens_keep_their_tokenisation(tmp_path):
    assert texts_of(read(tmp_path, "a.txt", lines("{0}"))) == {"a.txt": FORMS}
    with pytest.raises(LayerscopeError, match="no lemmas"):
        read(tmp_path, "a.txt", lines("{0}"), lemmas=True)


@pytest.mark.parametrize("role", ["word", "token", "text"])
@pytest.mark.parametrize(
    ("layout", "word", "tag"),
    [
        ("{0}\t{1}", "1", "2"),
        ("{0} {1} B-NP O", "1", "2"),
        ("{n}\t{1}\t{0}\t_", "3", "2"),
        ("{n} {0} {1}", "2", "3"),
        ("{0}|{1}|{2}", "1", "2"),
        ("{0};{1};{2}", "1", "2"),
        ("{0}/{1}", "1", "2"),
        ("{0}_{1}", "1", "2"),
        ("{2}\t{1}\t{0}", "3", "2"),
    ],
)
def test_any_other_layout_is_asked_about_and_never_read_as_prose(tmp_path, role, layout, word, tag):
    with refused_by("attention", r"a token on each line.*--column word=1", UnclearColumnsError):
        read(tmp_path, "a.txt", lines(layout))
    corpus = read(tmp_path, "a.txt", lines(layout), columns={role: word, "tag": tag})
    assert texts_of(corpus) == {"a.txt": FORMS} and tag_of(corpus, "Dogs") == "NNS"


@pytest.mark.parametrize("above", ["token\tpos\tlemma\n", "Tagged on Monday\n\n", "<a><b>\n"])
def test_a_header_a_title_or_markup_is_no_token(tmp_path, above):
    corpus = read(tmp_path, "a.txt", above + lines("{0}\t{1}\t{2}"))
    assert texts_of(corpus) == {"a.txt": FORMS} and bool(corpus.notes) == ("Monday" in above)


def test_a_column_of_sentence_numbers_is_not_the_text(tmp_path):
    records = [{"Sentence #": 1, "Word": word, "POS": tag} for word, tag, _ in ROWS]
    assert texts_of(read(tmp_path, "a.parquet", parquet(records))) == {"a.parquet": FORMS}


def test_docstart_lines_divide_documents(tmp_path):
    content = ("-DOCSTART- -X- O\n\n" + lines("{0} {1} O")) * 2
    corpus = read(tmp_path, "a.txt", content, columns={"word": "1"})
    assert list(texts_of(corpus).values()) == [FORMS] * 2


def test_a_table_of_tokens_is_read_by_its_headings(tmp_path):
    records = [{"doc_id": d, "token": w, "pos": t, "lemma": x} for d in "xy" for w, t, x in ROWS]
    tabbed = "\n".join(["doc_id\ttoken\tpos\tlemma", *("\t".join(r.values()) for r in records)])
    for name, content in {"a.parquet": parquet(records), "a.tsv": tabbed}.items():
        corpus = read(tmp_path, name, content, columns={"text": "token"}, lemmas=True)
        assert list(texts_of(corpus).values()) == [LEMMAS] * 2
        assert corpus.metadata["doc_id"] == ["x", "y"] and tag_of(corpus, "dog") == "NNS"


@pytest.mark.parametrize(
    "text",
    [
        "the red fox runs fast .\nthe old king sleeps well .\n" * 20,
        "Then I saw it.\nNow I hear it.\n" * 20,
        "猫在花园里睡觉。\n狗在河边唱歌。\n" * 20,
        "\tSo long as men can breathe,\n\tor eyes can see.\n" * 20,
        "ANNA\tWhere have you been?\nBEN\tDown by the river.\n" * 20,
        "One,\ntwo,\nthree.\n" * 20,
    ],
)
def test_prose_in_regular_lines_is_still_prose(tmp_path, text):
    assert "plain text" in read(tmp_path, "a.txt", text).description


def test_tags_that_spell_their_words_are_not_taken_for_lemmas(tmp_path):
    sentence = "She\tPP\tshe\nwent\tVVD\tgo\nto\tTO\tto\nwork\tNN\twork\nin\tIN\tin\n"
    content = f"<text>\n{sentence}New\u00a0York\tNP\tNew\u00a0York\n</text>\n"
    corpus = read(tmp_path, "a.vrt", content, lemmas=True)
    assert list(texts_of(corpus).values()) == ["she go to work in New York"]
    assert tag_of(corpus, "go") == "VVD"


@pytest.mark.parametrize("mark", "/_")
def test_running_text_with_a_tag_on_each_word_gives_its_words_and_tags(tmp_path, mark):
    line = "\tThe|at cat|nn ate|vbd 1/2|cd of|in it|ppo .|.\n\n".replace("|", mark)
    corpus = read(tmp_path, "ca01", line * 3)
    assert list(texts_of(corpus).values()) == [" ".join(["The cat ate 1/2 of it ."] * 3)]
    assert tag_of(corpus, "1/2") == "cd"
