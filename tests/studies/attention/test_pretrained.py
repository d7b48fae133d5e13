import json

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from core import analyse_attention, open_result
from core.export import contents
from core.inputs.corpora.building import from_documents
from core.inputs.text.documents import Document
from core.models.loading import checkpoints
from core.models.running.model import Model
from core.studies.attention.computing import pretrained_sums
from core.studies.attention.computing.pretrained import passages
from tests.support.commands import refused_by, run_command
from tests.support.corpora import CHAT_TEMPLATE, chats_of, corpus_of, documents_of, patterned_text
from tests.support.figures import drawn_texts
from tests.support.results import repeat

WORDS = ["the", "embankment", "hid", "the", "violinists", "bank"]


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "tale.txt").write_text(patterned_text(60), "utf-8")
    return tmp_path / "tale.txt"


def by_hand(model, words):
    """One passage, word by word, through the library's own word ids."""
    coded = AutoTokenizer.from_pretrained(model)(" ".join(words), return_tensors="pt")
    network = AutoModel.from_pretrained(model, attn_implementation="eager")
    with torch.no_grad():
        output = network(input_ids=coded["input_ids"], output_attentions=True)
    attention = torch.cat(output.attentions).flatten(0, 1).numpy()
    owners = coded.word_ids()
    subwords = [[at for at, owner in enumerate(owners) if owner == n] for n in range(len(words))]
    assert max(map(len, subwords)) > 1
    rows = np.stack([attention[:, own].mean(axis=1) for own in subwords], axis=1)
    merged = np.stack([rows[..., [at for at in own if at]].sum(-1) for own in subwords], axis=2)
    special = rows[..., [at for at, owner in enumerate(owners) if owner is None]].sum(-1)
    return merged, special.mean(-1), rows[..., 0].mean(-1) * (owners[0] is not None)


@pytest.mark.parametrize(
    "family",
    ["bert", "gpt2", "albert", pytest.param("openai-community/gpt2", marks=pytest.mark.real)],
)
def test_subwords_merge_as_a_sum_over_keys_and_a_mean_over_queries(family, tiny, tmp_path):
    model = family if "/" in family else tiny(family)
    (path := tmp_path / "a.txt").write_text(" ".join(WORDS * 8))
    result = analyse_attention(path, model=model, window=6)
    merged, special, first = by_hand(model, WORDS)
    which = np.array(WORDS) == np.array(result.words)[:, None]
    for head, own in enumerate(merged):
        found = result.attention_table(range(5), head=head, directed=True)
        np.testing.assert_allclose(found, 8 * which @ own @ which.T, atol=1e-3)
    heads = result.head_table(range(5), "pearson", 1)
    np.testing.assert_allclose(heads[["special", "first_position"]].T, [special, first], atol=1e-4)
    # The counts do not cross a passage's end, any more than the model does.
    assert (
        result.cooccurrence(1).loc["bank", "the"] == 0 < result.cooccurrence(2).loc["bank", "the"]
    )


def test_a_subword_that_spans_two_words_loses_no_attention(tiny):
    model = Model(checkpoints.resolve(tiny("t5")), "cpu")
    read = pretrained_sums.passage(model, corpus_of("don't go水."), 0, 4)
    np.testing.assert_allclose(read.keys.sum(axis=1), 1)
    np.testing.assert_allclose(read.queries.sum(axis=1), 1, rtol=1e-6)


def test_the_model_reads_the_text_as_written_and_a_conversation_in_its_template(tiny):
    model = Model(checkpoints.resolve(tiny("gpt2")), "cpu")
    text = "if x:\n    go(“a”)"
    assert model.tokenizer.decode(pretrained_sums.passage(model, corpus_of(text), 0, 8).ids) == text
    model.tokenizer.chat_template = CHAT_TEMPLATE
    chat = chats_of([("user", "Name a user."), ("assistant", "Ann is one.")])
    read = pretrained_sums.passage(model, chat, 2, 5)
    assert model.tokenizer.decode(read.ids) == "[CLS]user\nuser.[SEP][CLS]assistant\nAnn is[SEP]"
    words = [model.tokenizer.decode(np.array(read.ids)[row > 0]) for row in read.queries]
    assert words == ["user", ".", "Ann", " is"]


def test_passages_are_spread_evenly_and_never_cross_documents():
    corpus = from_documents("c", [Document.of("a", "a " * 1003), Document.of("b", "b " * 1003)])
    found = documents_of(passages(corpus, 10, 200)[0])
    assert sorted(map(set, found), key=min) == [{1}] * 10 + [{2}] * 10


def test_a_stopped_reading_resumes_to_the_same_numbers(corpus, tiny, monkeypatch, home):
    settings = {"model": tiny("gpt2"), "window": 6}
    monkeypatch.setattr(pretrained_sums, "_BATCH_WORDS", 60)
    monkeypatch.setattr(pretrained_sums, "SECONDS_BETWEEN_SAVES", 0)
    expected, reached = analyse_attention(corpus, **settings).attention(), []

    def stop_once(stage, done, total):
        reached.extend([done] * bool(total))
        if reached == [0, 10, 20, 30]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse_attention(corpus, **settings, recompute=True, progress=stop_once)
    reached.append("stopped")
    resumed = analyse_attention(corpus, **settings, recompute=True, progress=stop_once)
    assert reached[5] == 30 and resumed.attention().equals(expected)
    assert not any((home / "checkpoints").iterdir())


def test_the_command_gives_each_heads_correlation_and_the_figures_draw(corpus, tiny):
    done = run_command("attention", corpus, "--model", tiny("bert"), "--window", 6, "--json")
    found = json.loads(done.stdout)
    result = repeat(open_result(found["id"]))
    assert result.id == found["id"] and found["held_out"] is None and len(found["heads"]) == 6
    words, last = range(result.top), found["heads"][-1]
    tables = (
        result.attention_table(words, head=5),
        result.counts_table(words, result.closest_window),
    )
    r = np.corrcoef(*(table[np.triu_indices(result.top, 1)] for table in tables))[0, 1]
    assert (last["layer"], last["head"], last["r"]) == (3, 2, pytest.approx(r))
    for figure in contents.report_views(result)[-1].figures:
        assert "Head" in drawn_texts(figure)


@pytest.mark.parametrize(
    ("family", "settings", "message"),
    [
        ("bert", {"window": 60}, "Choose a smaller window"),
        ("bert", {"steps": 5}, "leaving out --steps"),
        ("bytes", {"window": 4}, "which characters a token covers"),
        (None, {"sample": 500}, "for a pretrained model"),
    ],
)
def test_what_cannot_be_read_is_refused(corpus, tiny, family, settings, message):
    with refused_by("attention", message):
        analyse_attention(corpus, model=family and tiny(family), **settings)
