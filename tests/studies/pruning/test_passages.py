import numpy as np
import pytest

from core import LayerscopeError, prune_model
from core.inputs.tasks.unlabelled import Unlabelled
from core.inputs.text.documents import Turn
from core.models.loading import checkpoints
from core.models.running.outputs import load_to_cut
from core.models.tokenising.passages import Excerpt, to_continue
from core.studies.pruning.drawing import Overlap, draw
from core.studies.pruning.settings import PruningSettings
from core.tasks.token_loss import TokenLoss
from tests.support import tiny_models
from tests.support.corpora import CHAT_TEMPLATE, chats_of, corpus_of


def numbered(count, letter="w"):
    return " ".join(f"{letter}{n}" for n in range(count))


def draw_passages(corpus, sample, seed, kind="decoder", test=(), pairs=()):
    settings = PruningSettings("", "", sample=sample, seed=seed)
    return draw(Unlabelled(corpus, pairs), kind, settings, Overlap(test))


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
    assert inner and not inner & set(words_of(texts.calibration + texts.repair))


def test_copies_of_a_document_are_drawn_from_once():
    texts = draw_passages(corpus_of(*[numbered(1100)] * 9), 512, 0)
    drawn = words_of(texts.calibration + texts.held_out + texts.repair)
    assert len(drawn) == len(set(drawn)) > 1100 - texts.length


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
    drawn = [one.turns for one in texts.calibration + texts.held_out + texts.repair]
    assert sorted(drawn) == sorted(chats) and len(texts.held_out) == 5


def test_conversations_that_open_with_one_instruction_are_not_taken_for_copies():
    opening = numbered(10, "s")
    chats = [
        [("user", f"{opening} {numbered(15, f'q{n}x')}"), ("assistant", numbered(15, f"a{n}x"))]
        for n in range(20)
    ]
    texts = draw_passages(chats_of(*chats), 512, 0)
    assert len(texts.calibration) == len(texts.held_out) == 5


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
    model = load_to_cut(checkpoints.resolve(with_head("gpt2")), "cpu")
    (passage,) = TokenLoss(model, [Excerpt("Hello[SEP]")], 30, 0).passages
    assert passage.targets[-1] == model.tokenizer.convert_tokens_to_ids("[SEP]")


@pytest.mark.parametrize("kind", ["decoder", "embedder", "classifier", "reranker"])
@pytest.mark.parametrize("as_lines", [False, True])
def test_no_row_of_the_test_is_drawn_however_it_is_written(kind, as_lines):
    rows = [numbered(5 + n % 20, f"r{n}x") for n in range(200)]
    test = [f"{row.upper()}!" for row in rows[::10]]
    corpus = corpus_of("\n".join(rows)) if as_lines else corpus_of(*rows)
    texts = draw_passages(corpus, 128, 0, kind, test)
    drawn = texts.calibration + texts.held_out + texts.training
    read = " ".join(f"{one.text} {one.second}" for one in drawn)
    assert len(drawn) > 16 and not any(row in read for row in rows[::10])


def test_a_file_with_a_text_on_each_line_gives_a_classifier_whole_lines():
    lines = [numbered(6, f"r{n}x") for n in range(100)]
    texts = draw_passages(corpus_of("\n".join(lines)), 512, 0, "classifier")
    drawn = texts.calibration + texts.held_out + texts.repair
    assert sorted(one.text for one in drawn) == sorted(lines)


def test_a_reranker_gets_each_query_with_its_document_and_another():
    pairs = [(f"Ask q{n}?", numbered(9, f"d{n}x")) for n in range(40)]
    texts = draw_passages(corpus_of("Unused."), 512, 0, "reranker", ["Ask q7?"], pairs)
    drawn = [(one.text, one.second) for one in texts.calibration + texts.held_out + texts.repair]
    assert sorted(drawn[0::2]) == sorted(pairs[:7] + pairs[8:])
    assert not set(drawn[1::2]) & set(pairs)
