import pytest

from core.inputs.corpora.function_words import UNDETERMINED
from core.inputs.corpora.vocabulary import Selection, is_split_at_spaces, split_list


def kept(language, text):
    words, _, tags = zip(*(one.partition("/") for one in text.split()), strict=True)
    mask = Selection(language).keeps(words, tags)
    return " ".join(word for word, stays in zip(words, mask, strict=True) if stays)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The old man hath not had work in 1848 , n't", "old man work"),
        ("fr", "L' état est une personne dont le travail", "état personne travail"),
        ("la", "Res publica est uel vel quae causa", "Res publica causa"),
        ("de", "Man hat die Zeit", "Zeit"),
        ("es", "El estado ha sido bueno", "estado bueno"),
        ("en", "will/NOUN can/AUX is/VERB not/ADV went/VERB like/ADP", "will went"),
        ("en", "will/NN can/MD is/VBZ has/VHZ went/VBD took/VVD like/IN", "will went took"),
        (UNDETERMINED, "or/NOM son/DET:POS dort/VER:pres de/PRP", "or dort"),
        (UNDETERMINED, "Zeit/NN hat/VAFIN geht/VVFIN im/APPRART", "Zeit geht"),
        ("en", "the/q1 man/q2", "man"),
    ],
)
def test_content_words_follow_the_tags_or_else_a_list_of_function_words(language, text, expected):
    assert kept(language, text) == expected


def test_the_language_is_needed_unless_the_tags_are_known_and_the_list_is_named():
    words, unknown = ["the", "man"], Selection(UNDETERMINED)
    assert unknown.needs_language(words, ()) and unknown.needs_language(words, ["q1", "q2"])
    assert not unknown.needs_language(words, ["DT", "NN"])
    assert "list" not in unknown.content_rule(words, ["DT", "NN"])
    assert "Layerscope's list of Latin function words" in Selection("la").content_rule(words, ())
    assert "Zulu list of Stopwords ISO" in Selection("zu").content_rule(words, ())


@pytest.mark.parametrize(
    ("pasted", "expected", "is_guess"),
    [
        ("high  school, teacher;1,000", ("high school", "teacher", "1,000"), False),
        ("high school\r\n“the state”\n", ("high school", "the state"), False),
        ("high school,", ("high school",), False),
        ('"high school"', ("high school",), False),
        ("« high school » don’t #tag", ("high school", "don't", "#tag"), True),
        ("bank river", ("bank", "river"), True),
    ],
)
def test_a_pasted_list_keeps_its_phrases(pasted, expected, is_guess):
    assert (split_list(pasted), is_split_at_spaces(pasted)) == (expected, is_guess)
