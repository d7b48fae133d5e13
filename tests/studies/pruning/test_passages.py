import numpy as np
import pytest

from core import LayerscopeError, prune_model
from core.inputs.text.documents import Turn
from core.models.loading import checkpoints
from core.models.running.predictions import load_language_model
from core.models.tokenising.passages import Excerpt, to_continue
from core.studies.pruning.passages import draw_passages
from core.tasks.token_loss import TokenLoss
from tests.support import tiny_models
from tests.support.corpora import CHAT_TEMPLATE, chats_of, corpus_of


def numbered(count, letter="w"):
    return " ".join(f"{letter}{n}" for n in range(count))


def words_of(excerpts):
    return [word for excerpt in excerpts for word in excerpt.text.split()]


def test_the_model_is_scored_on_slices_of_the_file(with_head, tmp_path):
    code = "".join(f"def f{n}(x):\n    return x_{n}[a].sum(axis={n})\n\n" for n in range(40))
    (path := tmp_path / "code.txt").write_text(code, "utf-8")
    result = prune_model(path, with_head("gpt2"), sample=128, most=1)
    read = map(
        tiny_models.tokenizer_of("gpt2").decode, result.stored.table("held-out.parquet").targets
    )
    passages = list(read)
    assert all(passage in code for passage in passages) and ":\n    return" in "".join(passages)


@pytest.mark.parametrize("period", [1031, 300])
def test_a_corpus_that_repeats_itself_holds_out_none_of_its_calibration_text(period):
    texts = draw_passages(corpus_of(" ".join([numbered(period)] * 40)), 512, 0)
    assert len(texts.held_out) >= 4 and "left out because they share" in texts.notes[-1]
    # Passages may touch by fewer tokens than make a run, and so share a few at their ends.
    inner = {word for one in texts.held_out for word in one.text.split()[7:-7]}
    assert inner and not inner & set(words_of(texts.calibration))


def test_copies_of_a_document_are_drawn_from_once():
    texts = draw_passages(corpus_of(*[numbered(1100)] * 9), 512, 0)
    drawn = words_of(texts.calibration + texts.held_out)
    assert texts.length == 64 and len(drawn) == len(set(drawn)) == 1024


@pytest.mark.parametrize(
    ("text", "cause"), [("Too short. " * 10, "has 30 tokens"), ("Again. " * 900, "repeats")]
)
def test_too_little_text_is_refused(text, cause):
    with pytest.raises(LayerscopeError, match=cause):
        draw_passages(corpus_of(text), 512, 0)


def test_a_conversation_keeps_its_turns_and_its_system_prompt():
    prompt = ("system", numbered(12, "s"))
    chats = [[prompt, ("user", f"Ask {n}?"), ("assistant", f"Say {n}.")] for n in range(20)]
    texts = draw_passages(chats_of(*chats), 512, 0)
    drawn = [one.turns for one in texts.calibration + texts.held_out]
    assert sorted(drawn) == sorted(chats) and len(texts.held_out) == 10


def test_conversations_that_open_with_one_instruction_are_not_taken_for_copies():
    opening = numbered(10, "s")
    chats = [
        [("user", f"{opening} {numbered(15, f'q{n}x')}"), ("assistant", numbered(15, f"a{n}x"))]
        for n in range(20)
    ]
    texts = draw_passages(chats_of(*chats), 512, 0)
    assert len(texts.calibration) == len(texts.held_out) == 10


def test_a_conversation_goes_through_the_template_and_its_prompt_is_not_predicted():
    tokenizer = tiny_models.tokenizer_of("gpt2")
    turns = [Turn("system", "Be brief."), Turn("user", "Hi"), Turn("assistant", "Hello")]
    excerpt = Excerpt("Hi\n\nHello", turns)
    assert tokenizer.decode(to_continue(tokenizer, excerpt, 40, 99).targets) == excerpt.text
    tokenizer.chat_template = CHAT_TEMPLATE
    passage = to_continue(tokenizer, excerpt, 40, 99)
    assert tokenizer.decode(passage.ids).startswith("[CLS]system\nBe brief.[SEP]")
    assert tokenizer.decode(passage.targets) == "Hi[SEP][CLS]assistant\nHello[SEP]"
    assert np.array(passage.ids)[1:][passage.positions].tolist() == passage.targets


def test_a_chat_marker_in_the_text_is_the_models_own_token(with_head):
    model = load_language_model(checkpoints.resolve(with_head("gpt2")), "cpu")
    (passage,) = TokenLoss(model, [Excerpt("Hello[SEP]")], 30, 0).passages
    assert passage.targets[-1] == model.tokenizer.convert_tokens_to_ids("[SEP]")
