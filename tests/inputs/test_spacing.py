"""Sentences and spacing come from the format, where it has them."""

import re

import pytest

from core.inputs.corpora.building import read_corpus
from tests.support.inputs import docx, read_one, sentences_of, texts_of, written


def sentence(comments, *words):
    """Each word is its id, form and lemma. A final + says that no space follows it."""
    rows = (
        [
            *word.removesuffix("+").split(),
            "X",
            *"_____",
            "SpaceAfter=No" * word.endswith("+") or "_",
        ]
        for word in words
    )
    return comments + "".join("\t".join(row) + "\n" for row in rows) + "\n"


FIRST = ("1 Vu voir", "2-3 au _", "2 à à", "3 le le", "4 ch. chapitre", "5 Deux deux")
SECOND = ("1 l' le+", "2 ami ami", "3 « «", "4-5 du _+", "4 de de", "5 le le", "6 » »", "7 ! !")


@pytest.mark.parametrize("lemmas", [False, True])
@pytest.mark.parametrize(
    ("comments", "expected"),
    [
        (("", ""), ["Vu au ch. Deux", "l'ami « du» !"]),
        (
            ("# text = Vu  au ch.Deux\n", "# text = l'ami «\u00a0du\u00a0»!\n"),
            ["Vu  au ch.Deux", "l'ami «\u00a0du\u00a0»!"],
        ),
    ],
)
def test_conllu_has_its_own_sentences_as_written(tmp_path, lemmas, comments, expected):
    content = sentence(comments[0], *FIRST) + sentence(comments[1], *SECOND)
    content += sentence("# newpar id = p2\n", "1 Fin fin")
    corpus = read_one(tmp_path, "a.conllu", content, lemmas=lemmas)
    assert sentences_of(corpus) == [*expected, "Fin"] and not corpus.notes
    assert written(corpus) == [f"{expected[0]} {expected[1]}\nFin"]
    assert [corpus.types[n] for n in corpus.tokens[:3]] == ["voir" if lemmas else "Vu", "à", "le"]
    assert [corpus.written(n, n) for n in range(4)] == ["Vu", "au", "au", "ch."]


def test_conllu_with_no_usable_spacing_is_spaced_by_punctuation(tmp_path):
    content = sentence("# text = Quite unlike\n", "1 Ah _", "2 , _", "3 oho _", "4 ! _")
    corpus = read_one(tmp_path, "a.conllu", content)
    assert written(corpus) == ["Ah, oho!"] and "in 1 of the sentences" in corpus.notes[0]


def test_a_real_treebanks_sentences_are_its_text_lines(public_data):
    path = public_data / "formats" / "fr_sequoia-ud-dev.conllu"
    lines = re.findall(r"^# text = (.*)", path.read_text("utf-8"), re.M)
    for lemmas in (False, True):
        corpus = read_corpus([path], lemmas=lemmas)
        stops = [*corpus.sentences[1:], len(corpus.tokens)]
        assert [
            corpus.written(a, b - 1) for a, b in zip(corpus.sentences, stops, strict=True)
        ] == lines


def vertical(lines):
    return "".join(
        f"{line}\n" if line.startswith("<") or not line else f"{line}\tX\t{line.lower()}\n"
        for line in lines.split("|")
    )


@pytest.mark.parametrize(
    ("lines", "text", "sentences"),
    [
        (
            "<doc>|<p>|<s>|Oh|!|Mid|<g/>|-|<g/>|day|</s>|<s>|so||be|</s>|</p>|<s>|it|<g/>|.",
            "Oh ! Mid-day so be\nit.",
            ["Oh ! Mid-day", "so be", "it."],
        ),
        ("Oh|!|Mid|day||so|,|be|it|.", "Oh! Mid day so, be it.", ["Oh! Mid day", "so, be it."]),
        ("<doc>||We|ran|.|He|sat|.", "We ran. He sat.", ["We ran.", "He sat."]),
        ("We||ran||.||He||sat||.|", "We ran. He sat.", ["We ran.", "He sat."]),
    ],
)
def test_a_vertical_file_has_its_sentences_glue_and_paragraphs(tmp_path, lines, text, sentences):
    corpus = read_one(tmp_path, "a.vrt", vertical(lines))
    assert written(corpus) == [text] and sentences_of(corpus) == sentences


def test_a_line_of_tagged_text_is_a_sentence(tmp_path):
    content = "\tOh/x !/y The/x cat/x sat/x\n\n\tand/x ,/y so/x ,/y slept/x ./y\n"
    corpus = read_one(tmp_path, "a.txt", content)
    assert sentences_of(corpus) == ["Oh! The cat sat", "and, so, slept."]


def tei(body):
    return f"<TEI>\n <text>\n  <body>\n   {body}\n  </body>\n </text>\n</TEI>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<p>One\n      long <hi>line</hi>,\n  <q>said</q>.</p><p>Two</p>",
            "One long line, said.\n\nTwo",
        ),
        (
            "<head>I </head>\n<sp>\n <speaker>ANN </speaker>\n <l>Go, </l>\n <l>go<lb/> on </l>"
            "</sp><sp><l>No</l></sp>",
            "I\n\nANN\nGo,\ngo\non\n\nNo",
        ),
        ("<w>So</w>\n  <pc>,</pc>\n  <pc>(</pc>\n  <w>yes</w>\n  <pc>)</pc>", "So, (yes)"),
        ("<w>So</w><pc>,</pc><w>yes</w><w>now</w><pc>.</pc>", "So, yes now."),
        ('<w>Say</w> <pc>"</pc><w>no</w><pc>"</pc> <w>now</w> <pc>.</pc>', 'Say "no" now.'),
        ('<pc join="right">"</pc>\n<w>no</w>\n<pc join="left">"</pc>\n<w>now</w>', '"no" now'),
        ("<p>Oui\u00a0<hi>!</hi> Non\u00a0?</p>", "Oui\u00a0! Non\u00a0?"),
    ],
)
def test_tei_is_spaced_as_a_reader_sees_it(tmp_path, body, text):
    assert written(read_one(tmp_path, "a.xml", tei(body))) == [text]


def test_tei_sentences_are_its_s_elements_or_else_the_librarys(tmp_path):
    body = "<head>One</head><p><s>Oh! We ran</s><s>and sat</s></p><head>Two</head><s>so on.</s>"
    found = sentences_of(read_one(tmp_path, "a.xml", tei(body)))
    assert found == ["One", "Oh! We ran", "and sat", "Two", "so on."]
    plain = read_one(tmp_path, "b.xml", tei("<p>We ran. He sat.</p>"))
    assert sentences_of(plain) == ["We ran.", "He sat."]


def test_a_long_tei_sentence_opens_once(tmp_path):
    corpus = read_one(tmp_path, "a.xml", tei(f"<s>{'<w>word</w>' * 900}</s><s>end</s>"))
    assert corpus.sentences.tolist() == [0, 900] and corpus.types == ["word", "end"]


def test_paragraphs_stay_apart(tmp_path):
    body = "<w:p><w:r><w:t>Title</w:t></w:r></w:p>"
    body += "<w:p><w:r><w:t>A</w:t><w:br/><w:t>b</w:t></w:r></w:p>"
    assert written(read_one(tmp_path, "a.docx", docx(body))) == ["Title\n\nA\nb"]
    texts = "\n**** *year_1\n\nTitle\n\nA\nb\n\n**** *year_2\n\n"
    corpus = read_one(tmp_path, "a.txt", texts)
    assert written(corpus) == ["Title\n\nA\nb"] and not corpus.notes
    texts = '<doc id="1">\nTitle\n\n\nA <a href="x">link</a>, too\n<p>\nb\n</p>\n</doc>\n'
    corpus = read_one(tmp_path, "wiki", texts)
    assert written(corpus) == ["Title\n\n\nA link, too\n\nb"]
    assert list(texts_of(corpus).values()) == ["Title A link , too b"]
