from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers as hf
from hypothesis import given
from hypothesis import strategies as st

from core.models import products, unpadded
from core.models.stacks import read_stack
from core.models.unpadded import Wanted

SIZES = {"vocab_size": 30, "hidden_size": 12, "num_hidden_layers": 3, "num_attention_heads": 3}
FAMILIES = {
    "bert": {"intermediate_size": 50},
    "roberta": {"intermediate_size": 20},
    "xlm-roberta": {"intermediate_size": 20, "hidden_act": "gelu_new"},
    "camembert": {"intermediate_size": 20, "num_hidden_layers": 1},
    "electra": {"intermediate_size": 20, "embedding_size": 8},
    "albert": {"intermediate_size": 20, "embedding_size": 8},
    "distilbert": {"hidden_dim": 20},
}


def random_network(family, **changes):
    """Biases start at zero and norms at one, where a mistake in them would not show."""
    torch.manual_seed(0)
    config = hf.AutoConfig.for_model(family, **SIZES | FAMILIES.get(family, {}) | changes)
    network = hf.AutoModel.from_config(config).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return network


def random_sentences(lengths):
    generator = np.random.default_rng(lengths)

    def one(length):
        inputs = {"input_ids": 30, "token_type_ids": 2}
        wanted = generator.permutation(length)[: generator.integers(length) + 1].tolist()
        return Wanted(
            {k: generator.integers(n, size=length).tolist() for k, n in inputs.items()}, wanted
        )

    return [one(length) for length in lengths]


@torch.no_grad()
def the_librarys(network, sentences):
    found = []
    for one in sentences:
        inputs = {name: torch.tensor([row]) for name, row in one.inputs.items()}
        layers = network(**inputs, output_hidden_states=True).hidden_states
        found.append(torch.stack(layers, dim=2)[0, one.positions])
    return torch.cat(found).numpy()


@pytest.mark.parametrize("product", products.available(), ids=lambda p: type(p).__name__)
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_gives_the_librarys_states(family, product, monkeypatch):
    monkeypatch.setattr(products, "quickest", lambda: product)
    monkeypatch.setattr(products, "_ROWS", 50)
    network, sentences = random_network(family), random_sentences([1, 4, 4, 4, 9, 130, 130, 3])
    found = unpadded.states(read_stack(network), sentences)
    np.testing.assert_allclose(found, the_librarys(network, sentences), atol=2e-5)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=9), st.integers(1, 40), st.integers(1, 5))
def test_batches_and_threads_change_nothing_and_the_threads_are_given_back(
    lengths, budget, threads
):
    network, sentences = random_network("bert"), random_sentences(lengths)
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(unpadded, "_BATCH_TOKENS", budget)
            found = unpadded.states(read_stack(network), sentences)
        assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(usual)
    np.testing.assert_allclose(found, the_librarys(network, sentences), atol=2e-5)


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("bert", {"is_decoder": True}),
        ("bert", {"hidden_act": "relu"}),
        ("albert", {"inner_group_num": 2}),
        ("albert", {"num_hidden_groups": 3}),
        ("roberta-prelayernorm", {}),
        ("mpnet", {}),
    ],
)
def test_a_model_built_otherwise_is_left_to_the_library(family, changes):
    assert read_stack(random_network(family, **changes)) is None


@pytest.mark.parametrize(
    ("seconds", "chosen"),
    [
        ((1, 2, 2), 0),
        ((1, 0.95, 0.9), 0),
        ((1, 0.5, 2), 1),
        ((1, 0.5, 0.48), 1),
        ((1, 0.9, 0.5), 2),
    ],
)
def test_a_later_product_is_taken_only_if_it_is_clearly_quicker(seconds, chosen, monkeypatch):
    spent = []
    choices = [SimpleNamespace(write=lambda *_, s=s: spent.append(s)) for s in seconds]
    monkeypatch.setattr(products, "available", lambda: choices)
    monkeypatch.setattr(products, "time", SimpleNamespace(perf_counter=lambda: sum(spent)))
    assert products.quickest.__wrapped__() is choices[chosen]


def test_a_torch_without_onednn_has_the_other_products(monkeypatch):
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace())
    assert list(map(type, products.available())) == [products.Product, products.NumPyProduct]
