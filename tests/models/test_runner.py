"""The runner against plain calls of the library, one unpadded sentence at a time."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers as hf

from core.models.hardware import cpu
from core.models.loading.networks import LoadedModel
from core.models.running import runner
from core.models.running.runner import Runner, Selection

VOCABULARY, DEPTH = 30, 3
SIZES = {"hidden_size": 12, "num_hidden_layers": DEPTH, "num_attention_heads": 3}
MLP = {"intermediate_size": 20}
# A name: the library's model type, its settings, and where its blocks are.
FAMILIES = {
    "bert": ("bert", MLP, "encoder.layer"),
    "causal bert": ("bert", MLP | {"is_decoder": True}, "encoder.layer"),
    "roberta": ("roberta", MLP, "encoder.layer"),
    "electra": ("electra", MLP | {"embedding_size": 8}, "encoder.layer"),
    "distilbert": ("distilbert", {"hidden_dim": 20}, "transformer.layer"),
    "albert": ("albert", MLP | {"embedding_size": 8}, "encoder.albert_layer_groups"),
    "mpnet": ("mpnet", MLP, "encoder.layer"),
    "modernbert": ("modernbert", MLP | {"local_attention": 4}, "layers"),
    "gpt2": ("gpt2", {}, "h"),
    "llama": ("llama", MLP | {"num_key_value_heads": 1, "head_dim": 4}, "layers"),
    "mixtral": ("mixtral", MLP | {"num_key_value_heads": 1, "num_local_experts": 2}, "layers"),
    "t5": ("t5", {"d_kv": 4, "d_ff": 20}, "block"),
    "bart": ("bart", {"encoder_ffn_dim": 20, "decoder_layers": 0}, "layers"),
    "xlm": ("xlm", {}, "attentions"),
    "xlnet": ("xlnet", {"d_inner": 20, "d_head": 4}, None),  # Its blocks put tokens first.
}
CAUSAL = {"causal bert", "gpt2", "llama", "mixtral"}


class Tokenizer(SimpleNamespace):
    def __len__(self):
        return VOCABULARY


def random_model(family, attention=None):
    """Biases start at zero and norms at one, where a mistake in them would not show."""
    model_type, settings, _ = FAMILIES[family]
    config = hf.AutoConfig.for_model(model_type, vocab_size=VOCABULARY, pad_token_id=1)
    config.update(SIZES | settings | {"use_cache": False})
    torch.manual_seed(0)
    network = hf.AutoModel.from_config(config, attn_implementation=attention).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    network = network.get_encoder() if config.is_encoder_decoder else network
    tokenizer = Tokenizer(all_special_ids=[0, 1, 2], pad_token_id=1)
    return LoadedModel(family, network, tokenizer, "cpu", 512, config.is_encoder_decoder)


shared_model = cache(random_model)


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
    for found, sentence in zip(Runner(model).hidden_states(sentences), sentences, strict=True):
        layers = plain_call(model, sentence, output_hidden_states=True).hidden_states
        expected = torch.stack(layers, dim=2)[0, sentence.positions]
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


@pytest.fixture
def set_threads():
    usual = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(usual)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_gives_the_librarys_hidden_states(family, set_threads):
    set_threads(2)
    assert_gives_the_librarys_states(shared_model(family), random_sentences([9, 1, 4, 30, 4, 3]))


@pytest.mark.parametrize("family", FAMILIES)
def test_blocks_and_causality_are_found_without_knowing_the_family(family):
    found = Runner(shared_model(family)).architecture
    assert (found.blocks, found.depth) == (FAMILIES[family][2], DEPTH)
    assert found.is_causal == (family in CAUSAL)
    assert bool(found.norm) == (family in {"modernbert", "gpt2", "llama", "mixtral", "t5"})


@pytest.mark.parametrize("family", ["bert", "albert", "gpt2", "llama", "t5", "bart"])
def test_each_family_gives_the_librarys_attention(family):
    model, sentences = random_model(family, "eager"), random_sentences([7, 3])
    found = torch.stack(Runner(model).attentions([sentence.inputs for sentence in sentences]))
    for row, sentence in enumerate(sentences):
        expected = torch.cat(plain_call(model, sentence, output_attentions=True).attentions)
        unpadded = found[:, row, :, : len(sentence), : len(sentence)]
        np.testing.assert_allclose(unpadded, expected, atol=1e-5)


@pytest.mark.parametrize(("budget", "threads"), [(1, 1), (20, 1), (20, 3), (500, 12)])
def test_batches_and_threads_change_nothing(budget, threads, set_threads, monkeypatch):
    monkeypatch.setattr(runner, "_CPU_BATCH_TOKENS", budget)
    set_threads(threads)
    sentences = random_sentences([12, 1, 5, 5, 8, 2, 11, 5], token_types=True)
    assert_gives_the_librarys_states(shared_model("bert"), sentences)
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize(
    ("family", "rows"), [("bert", [10] * 15 + [2] * 3 + [1]), ("gpt2", [5] * 12)]
)
def test_linear_layers_leave_out_the_tokens_that_are_not_needed(family, rows, monkeypatch):
    """BERT's last block skips them after attention (its pooler follows); GPT-2 never reads them."""
    run, sentence = Runner(shared_model(family)), Selection({"input_ids": [7] * 10}, [3, 4])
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
def test_either_matmul_gives_the_librarys_states(family, onednn, monkeypatch):
    monkeypatch.setattr(cpu, "prefers_onednn", lambda: onednn)
    assert_gives_the_librarys_states(shared_model(family), random_sentences([8, 5]))


def test_no_token_is_skipped_if_tokens_mix_after_the_last_attention():
    model = random_model("bert")
    last_mlp = model.network.encoder.layer[-1].intermediate
    last_mlp.register_forward_hook(lambda _module, _args, output: output.cumsum(dim=1))
    assert_gives_the_librarys_states(model, random_sentences([8, 5]))


def test_a_run_that_fails_leaves_no_hook_behind():
    run, sentences = Runner(shared_model("bert")), random_sentences([4])
    expected = run.hidden_states(sentences)
    with pytest.raises(IndexError):
        run.hidden_states([Selection({"input_ids": [5] * 9 + [VOCABULARY]}, [8])])
    np.testing.assert_array_equal(run.hidden_states(sentences), expected)


def test_a_replica_shares_the_weights_but_not_the_modules():
    model = shared_model("albert")
    copy = model.replica().network
    assert list(map(id, copy.parameters())) == list(map(id, model.network.parameters()))
    assert not set(copy.modules()) & set(model.network.modules())
