import pytest

from core.models.loading import checkpoints
from core.models.running.model import Model
from core.models.tokenising.alignment import Sentence, UnalignedError
from tests.support.tiny_models import FAMILIES


@pytest.fixture
def tokenizer(tiny):
    return lambda family: Model(checkpoints.resolve(tiny(family)), "cpu").tokenizer


def align(tokenizer, text, word, max_length=512):
    start = text.index(word)
    return Sentence(tokenizer, text).align((start, start + len(word)), max_length)


def spelling(tokenizer, alignment):
    ids = [alignment.inputs["input_ids"][at] for at in alignment.positions]
    return "".join(token.lstrip("#▁Ġ") for token in tokenizer.convert_ids_to_tokens(ids))


@pytest.mark.parametrize("family", [*FAMILIES, "bytes"])
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Re-entry failed.", "Re-entry"),
        ("We saw the glacier, then left.", "glacier"),
        ("A string quartet played.", "string quartet"),
    ],
)
def test_all_of_the_word_and_nothing_else(tokenizer, family, text, word):
    own = tokenizer(family)
    assert spelling(own, align(own, text, word)).replace(" ", "") == word.replace(" ", "")


@pytest.mark.parametrize("family", ["bert", "roberta", "gpt2"])
@pytest.mark.parametrize(("before", "after"), [(0, 90), (45, 45), (90, 0)])
def test_a_long_context_is_cropped_around_the_word(tokenizer, family, before, after):
    own = tokenizer(family)
    text = "the " * before + "glacier" + " the" * after
    cropped, whole = align(own, text, "glacier", 20), align(own, text, "glacier")
    assert cropped.is_cropped and not whole.is_cropped
    assert len(cropped.inputs["input_ids"]) == 20
    assert spelling(own, cropped) == "glacier"
    if family != "gpt2":
        assert cropped.inputs["input_ids"][::19] == [own.cls_token_id, own.sep_token_id]


def test_a_literal_special_token_stays_text(tokenizer):
    own = tokenizer("bert")
    assert align(own, "a [SEP] bank", "bank").inputs["input_ids"].count(own.sep_token_id) == 1


@pytest.mark.parametrize(
    ("family", "word", "phrase"),
    [
        ("bert", "銀行", "unknown token"),
        ("albert", "銀行", "unknown token"),
        ("bert", "\u200b", "no token"),
        ("bert", "bank " * 30, "longer than"),
    ],
)
def test_a_word_without_usable_tokens_gives_a_reason(tokenizer, family, word, phrase):
    with pytest.raises(UnalignedError, match=phrase):
        align(tokenizer(family), f"the {word} here", word, 20)


def test_a_lone_word_start_marker_is_not_a_split(tokenizer):
    found = align(tokenizer("albert"), ", he said", ",")
    assert len(found.positions) == 2 and not found.is_split
    assert align(tokenizer("albert"), "the glacier", "glacier").is_split
