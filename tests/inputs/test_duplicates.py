from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from core.inputs.items.item_set import ItemSet
from core.inputs.items.texts import as_item
from core.inputs.text.duplicates import THRESHOLD, groups, groups_of_uses
from tests.support.corpora import documents_of, patterned_text, random_text

TICKET = "My printer stopped in the middle of a page this morning and now shows a red light"
CHINESE = "今天早上我的打印机在打印到一半的时候突然停止了现在只亮着一盏红灯请尽快派人来修理"
PAGE = " ".join(f"word{n}" for n in range(3000))


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        (TICKET, f"FWD: {TICKET.upper()}... please", True),
        (f"{TICKET} https://a.example/1", f"RT @ann_1: {TICKET} https://a.example/2", True),
        (TICKET, TICKET.replace("printer", "scanner"), False),
        ("The soup is hot", "The soup is not hot", False),
        ("Well done 😀", "Well done 😡", False),
        (CHINESE, f"{CHINESE}，谢谢", True),
        (CHINESE, CHINESE[:20] + "可是昨天晚上它还工作得很正常", False),
        (PAGE, "Home News " + PAGE.replace("00 ", "00 or so "), True),
        (PAGE, PAGE[: len(PAGE) // 2], False),
        ("?!", "?!", True),
        ("https://a.example/1", "https://a.example/2", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_a_copy(one, other, is_copy):
    assert groups([one, other]).tolist() == [0, 0 if is_copy else 1]


def jaccard(one, other):
    ours, theirs = set(pairwise(one.split())), set(pairwise(other.split()))
    return len(ours & theirs) / len(ours | theirs)


@pytest.mark.parametrize("seed", range(3))
def test_groups_are_those_of_comparing_every_pair(seed):
    generator = np.random.default_rng(seed)
    words = generator.integers(5000, size=(25, 50))[generator.integers(25, size=150)]
    words = np.where(generator.random(words.shape) < 0.02, generator.integers(5000), words)
    texts = [" ".join(map(str, own)) for own in words]
    found, firsts = groups(texts), []
    for at, text in enumerate(texts):
        near = [first for first in firsts if jaccard(texts[first], text) >= THRESHOLD]
        assert found[at] in (near or [at])
        firsts += [] if near else [at]
    assert 25 < len(firsts) < 100


def test_small_changes_do_not_form_a_chain():
    texts = [" ".join(map(str, range(start, start + 40))) for start in range(12)]
    assert groups(texts).tolist() == [0] * 4 + [4] * 4 + [8] * 4


def test_long_texts_in_a_tiny_vocabulary_are_copies_only_if_their_order_is():
    drawn = (documents_of(random_text([2000] * 2, words)) for words in (2, 10))
    texts = [" ".join(map(str, ids)) for own in drawn for ids in own]
    texts += [patterned_text(seed=seed) for seed in range(2)]
    assert groups([*texts, f"{texts[0]} 1", texts[5][9:]]).tolist() == [*range(6), 0, 5]


def test_a_use_is_a_copy_only_of_the_same_use_of_the_same_word():
    def use(context, word, after=0):
        return context, (start := context.index(word, after)), start + len(word)

    sent_on = f"Fwd {TICKET}"
    uses = [use(TICKET, " a "), use(TICKET, " a ", 50), use(TICKET, "page"), use(sent_on, "page")]
    assert groups_of_uses([*uses, use("Turn the page", "page")]).tolist() == [0, 1, 2, 2, 4]


def test_a_group_takes_one_of_its_labels_whatever_their_order_in_the_file():
    rows = [(f"text {n}", label) for label in ("", "a", "b") for n in range(200)]
    items = tuple(as_item(row, *own) for row, own in enumerate(rows))
    item_set = ItemSet("sorted", items, unit="text")
    labels = [item.label for item in item_set.one_of_each(items)]
    assert len(labels) == 200 and "" not in labels and 80 < labels.count("a") < 120
    assert item_set.notes_on_copies()[1].endswith("drawn at random: 200.")


def test_similar_questions_mostly_stay_apart(public_data):
    questions = pd.read_csv(public_data / "banking77" / "test.csv")["text"]
    assert 0.99 < len(set(groups(questions))) / len(questions) < 1
