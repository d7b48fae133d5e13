from dataclasses import fields, replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from core.studies.attention.gpt import generation, summing
from core.studies.attention.gpt.plan import Architecture
from core.studies.attention.gpt.training import untrained
from core.studies.attention.settings import AttentionSettings
from tests.support.corpora import documents_of, random_text


def default_shape():
    defaults = AttentionSettings("shakespeare")
    return Architecture(*(getattr(defaults, size.name) for size in fields(Architecture)))


def sharp_model(softmax="adaptive", **sizes):
    """Large weights, so that attention is far from uniform."""
    shape = replace(default_shape(), **{"width": 12, "vocabulary": 15} | sizes)
    model = untrained(shape, 0, "cpu", softmax)
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return model.eval()


def one_window_at_a_time(model, text):
    shape = model.shape
    total = np.zeros((shape.blocks * shape.heads, shape.vocabulary, shape.vocabulary))
    for document in documents_of(text):
        for start in range(max(1, len(document) - shape.window + 1)):
            ids = document[start : start + shape.window]
            attention = model(torch.tensor([ids]))[1][0].detach().numpy()
            one_hot = np.eye(shape.vocabulary)[ids]
            total += one_hot.T @ attention @ one_hot
    return total


def test_the_default_model_has_the_papers_size():
    count = sum(weights.numel() for weights in untrained(default_shape(), 0, "cpu").parameters())
    assert 5.4e6 < count < 6e6


def test_a_block_matches_torchs_own_causal_layer():
    block = sharp_model().blocks[0]
    other = torch.nn.TransformerEncoderLayer(12, 2, 12, batch_first=True).eval()
    ours, theirs = block.self_attn, other.self_attn
    theirs.in_proj_weight, theirs.in_proj_bias = ours.qkv_proj.parameters()
    theirs.out_proj, other.linear1, other.linear2 = ours.out_proj, block.fc1, block.fc2
    other.norm1, other.norm2 = block.norm1, block.norm2
    x, future = torch.randn(3, 7, 12), torch.ones(7, 7).triu(1).bool()
    states, attention = block(x)
    torch.testing.assert_close(states, other(x, future), atol=1e-4, rtol=1e-4)
    expected = other.self_attn(x, x, x, attn_mask=future, average_attn_weights=False)[1]
    torch.testing.assert_close(attention, expected, atol=1e-4, rtol=1e-4)


@settings(max_examples=30)
@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=4),
    st.integers(2, 9),
    st.sampled_from([(1, 1), (1, 3), (2, 2)]),
)
def test_the_sum_equals_forward_passes_and_adds_up_to_the_queries(sizes, window, stack):
    model, text = (
        sharp_model(window=window, blocks=stack[0], heads=stack[1]),
        random_text(sizes, 15),
    )
    expected = one_window_at_a_time(model, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summing, "_LOOKUP_SCORES", 100)
        patch.setattr(summing, "_FORWARD_TOKENS", 50)
        whole, top = (
            summing.summed_attention(model, text, np.arange(k), lambda *_: None) for k in (14, 4)
        )
    np.testing.assert_allclose(whole, expected, atol=1e-4)
    np.testing.assert_allclose(top[:, 1:, 1:], expected[:, 1:5, 1:5], atol=1e-4)
    queries = sum(max(1, size - window + 1) * min(size, window) for size in sizes)
    np.testing.assert_allclose([whole.sum((1, 2)), top.sum((1, 2))], queries, rtol=1e-5)


@pytest.mark.parametrize("softmax", ["adaptive", "full"])
@pytest.mark.parametrize("vocabulary", [15, 600, 2600])
def test_the_loss_and_the_probabilities_agree_after_loading_stored_weights(vocabulary, softmax):
    model, ids = sharp_model(softmax, blocks=2, vocabulary=vocabulary), torch.tensor([[3, 1, 4]])
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    loaded, targets = generation.load_model(model.shape, weights), [1, 4, vocabulary - 1]
    log_probs = loaded.output.log_prob(loaded(ids)[0][0])
    torch.testing.assert_close(log_probs.exp().sum(1), torch.ones(3))
    loss = model.output.loss(model(ids)[0][0], torch.tensor(targets))
    torch.testing.assert_close(loss, -log_probs[range(3), targets].mean())
