"""The forward path against plain calls of the library, one unpadded sentence at a time."""

from functools import cache

import numpy as np
import pytest
import torch
import transformers as hf

from core import LayerscopeError
from core.models.hardware import cpu
from core.models.loading import checkpoints
from core.models.plan import Plan
from core.models.running.model import Model
from core.models.running.outputs import load_to_cut
from core.models.running.predictions import token_losses
from core.models.tokenising.passages import Passage
from core.models.vectors.word_encoder import Selection, WordEncoder
from core.studies.pruning.saving import save_checked
from tests.support import families

VOCABULARY = 30


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = cache(lambda family: families.save(family, tmp_path_factory.mktemp(family)))
    return lambda family, **options: Model(checkpoints.resolve(folder(family)), "cpu", **options)


def random_sentences(lengths, token_types=False):
    generator = np.random.default_rng(lengths)

    def sentence(length):
        inputs = {"input_ids": generator.integers(3, VOCABULARY, length).tolist()}
        if token_types:
            inputs["token_type_ids"] = generator.integers(2, size=length).tolist()
        return Selection(inputs, generator.integers(length, size=min(length, 3)).tolist())

    return [sentence(length) for length in lengths]


@torch.no_grad()
def plain_call(model, sentence, **options):
    inputs = {name: torch.tensor([row]) for name, row in sentence.inputs.items()}
    return model.network(**inputs, **options)


def assert_gives_the_librarys_states(model, sentences):
    for found, sentence in zip(WordEncoder(model).hidden_states(sentences), sentences, strict=True):
        layers = plain_call(model, sentence, output_hidden_states=True).hidden_states
        expected = torch.stack(layers, dim=2)[0, sentence.positions]
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


@pytest.fixture
def set_threads():
    usual = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(usual)


@pytest.mark.parametrize("family", ["bert", "albert", "gpt2", "llama", "t5", "bart"])
def test_each_family_gives_the_librarys_attention(load, family):
    model, sentences = load(family, with_attention=True), random_sentences([7, 3])
    features = model.padded([sentence.inputs for sentence in sentences])
    found = torch.stack(model.forward(features | {"output_attentions": True}).attentions)
    for row, sentence in enumerate(sentences):
        expected = torch.cat(plain_call(model, sentence, output_attentions=True).attentions)
        unpadded = found[:, row, :, : len(sentence), : len(sentence)]
        np.testing.assert_allclose(unpadded, expected, atol=1e-5)


@pytest.mark.parametrize(("budget", "threads"), [(1, 1), (20, 1), (20, 3), (500, 12)])
def test_batches_and_threads_change_nothing(load, budget, threads, set_threads, monkeypatch):
    monkeypatch.setattr("core.models.running.model._CPU_BATCH_TOKENS", budget)
    set_threads(threads)
    sentences = random_sentences([12, 1, 5, 5, 8, 2, 11, 5], token_types=True)
    assert_gives_the_librarys_states(load("bert"), sentences)
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize(
    ("family", "rows"), [("bert", [10] * 21 + [2] * 3 + [1]), ("gpt2", [5] * 16)]
)
def test_linear_layers_leave_out_the_tokens_that_are_not_needed(load, family, rows, monkeypatch):
    """BERT's last block skips them after attention (its pooler follows); GPT-2 never reads them."""
    run, sentence = WordEncoder(load(family)), Selection({"input_ids": [7] * 10}, [3, 4])
    run.hidden_states([sentence])
    matmul, seen = cpu._matmul, []

    def counting(x, weight, bias):
        seen.append(x.shape[:-1].numel())
        return matmul(x, weight, bias)

    monkeypatch.setattr(cpu, "_matmul", counting)
    run.hidden_states([sentence])
    assert seen == rows


@pytest.mark.parametrize("family", ["bert", "gpt2", "llama"])
@pytest.mark.parametrize("onednn", [False, torch.backends.mkldnn.is_available()])
def test_either_matmul_gives_the_librarys_states(load, family, onednn, monkeypatch):
    monkeypatch.setattr(cpu, "prefers_onednn", lambda: onednn)
    assert_gives_the_librarys_states(load(family), random_sentences([8, 5]))


def test_no_token_is_skipped_if_tokens_mix_after_the_last_attention(load):
    model = load("bert")
    last_mlp = model.network.encoder.layer[-1].intermediate
    last_mlp.register_forward_hook(lambda _module, _args, output: output.cumsum(dim=1))
    assert_gives_the_librarys_states(model, random_sentences([8, 5]))


def test_a_run_that_fails_leaves_no_hook_behind(load):
    run, sentences = WordEncoder(load("bert")), random_sentences([4])
    expected = run.hidden_states(sentences)
    with pytest.raises(LayerscopeError, match="does not have"):
        run.hidden_states([Selection({"input_ids": [5] * 9 + [10**6]}, [8])])
    np.testing.assert_array_equal(run.hidden_states(sentences), expected)


def test_a_replica_shares_the_weights_but_not_the_modules(load):
    model = load("albert")
    copy = model._replica().network
    assert list(map(id, copy.parameters())) == list(map(id, model.network.parameters()))
    assert not set(copy.modules()) & set(model.network.modules())


def test_a_plans_weights_are_measured_and_saved_and_leave_the_model_as_it_was(tmp_path):
    checkpoint = checkpoints.resolve(families.save("llama", tmp_path / "model"))
    model, ids = load_to_cut(checkpoint, "cpu"), list(range(5, 15))
    passages, name = [Passage(ids, list(range(9)), ids[1:], [])], "layers.3.mlp.down_proj.weight"
    plain, changed = Plan((1, 4)), Plan((1, 4), {name: torch.eye(16, 32)})
    before, found, after = (token_losses(model, passages, p)[0] for p in (plain, changed, plain))
    assert (before == after).all() and not np.allclose(before, found, atol=1e-2)
    save_checked(checkpoint, changed, tmp_path / "saved")
    saved = hf.AutoModelForCausalLM.from_pretrained(tmp_path / "saved")
    assert saved.model.layers[1].mlp.down_proj.weight.equal(torch.eye(16, 32))
    loss = saved(torch.tensor([ids]), labels=torch.tensor([ids])).loss
    assert found.mean() == pytest.approx(loss.item(), abs=1e-4)
