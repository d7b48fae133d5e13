"""Keeping words off a decoder's first position."""

import numpy as np
import pytest
from transformers import AutoTokenizer

from core import analyse_layers
from core.models.tokenising.alignment import neutral_prefix
from tests.support import plain
from tests.support.helpers import write_table

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def test_the_prefix_is_a_line_break_or_a_special_token_or_the_tokenizers_own(tiny):
    with_line_break, with_start, word_pieces = (
        AutoTokenizer.from_pretrained(tiny(family)) for family in ("gpt2", "roberta", "bert")
    )
    word_pieces.backend_tokenizer.post_processor = None
    assert with_line_break.decode(neutral_prefix(with_line_break)) == "\n"
    assert neutral_prefix(with_start) == []
    (special,) = neutral_prefix(word_pieces)
    assert special in word_pieces.all_special_ids


def test_a_cropped_sentence_leaves_room_for_the_prefix(tiny, table, rows):
    long = {"word": "bank", "context": "the " * 99 + "bank"}
    result = analyse_layers(write_table(table, [*rows[:4], long]), tiny("gpt2"))
    assert len(result.words) == 5 and any("line break" in n for n in result.to_json()["notes"])


@pytest.mark.real
def test_words_that_open_their_sentence_do_not_decide_gpt2s_similarities(table, rows):
    ordinary = [row | {"label": ""} for row in rows if not row["context"].startswith(row["word"])]
    opening = [{"word": word, "context": f"{word} came first."} for word in ("Rain", "Music")]
    result = analyse_layers(write_table(table, ordinary + opening), "openai-community/gpt2")
    third, tenth = (result.word_vectors(layer).to_numpy(float) for layer in (3, 10))
    lengths = np.linalg.norm(third, axis=1)
    assert lengths.max() < 2 * np.median(lengths)
    without = plain.unbiased_cka(third[:-2], tenth[:-2])
    assert result.to_json()["unbiased"][2][9] == pytest.approx(without, abs=0.05) and without < 0.95
