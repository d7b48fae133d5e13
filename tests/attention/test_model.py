import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.studies.attention import generation, summing
from core.studies.attention.settings import Architecture
from core.studies.attention.training import untrained
from tests.support.corpora import documents_of, random_text


def sharp_model(softmax="adaptive", **sizes):
    """Large weights, so that attention is far from even."""
    model = untrained(Architecture(**{"width": 12, "vocabulary": 15} | sizes), 0, "cpu", softmax)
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
            for query, key in np.ndindex(len(ids), len(ids)):
                total[:, ids[query], ids[key]] += attention[:, query, key]
    return total


def test_the_default_model_has_the_papers_size():
    count = sum(weights.numel() for weights in untrained(Architecture(), 0, "cpu").parameters())
    assert 5.4e6 < count < 6e6


def test_a_block_matches_torchs_own_causal_layer():
    block = sharp_model().blocks[0]
    other = torch.nn.TransformerEncoderLayer(12, 2, 12, batch_first=True).eval()
    other.self_attn.in_proj_weight, other.self_attn.in_proj_bias = block.project.parameters()
    other.self_attn.out_proj, other.linear1, other.linear2 = block.merge, block.widen, block.narrow
    other.norm1, other.norm2 = block.first_norm, block.second_norm
    x, future = torch.randn(3, 7, 12), torch.ones(7, 7).triu(1).bool()
    states, attention = block(x)
    torch.testing.assert_close(states, other(x, future), atol=1e-4, rtol=1e-4)
    expected = other.self_attn(x, x, x, attn_mask=future, average_attn_weights=False)[1]
    torch.testing.assert_close(attention, expected, atol=1e-4, rtol=1e-4)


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
        patch.setattr(summing, "_LOOKUP_CELLS", 100)
        patch.setattr(summing, "_FORWARD_TOKENS", 50)
        whole, top = (summing.summed_attention(model, text, k, lambda *_: None) for k in (14, 4))
    np.testing.assert_allclose(whole, expected, atol=1e-4)
    np.testing.assert_allclose(top[:, 1:, 1:], expected[:, 1:5, 1:5], atol=1e-4)
    queries = sum(max(1, size - window + 1) * min(size, window) for size in sizes)
    np.testing.assert_allclose([whole.sum((1, 2)), top.sum((1, 2))], queries, rtol=1e-5)


@pytest.mark.parametrize("softmax", ["adaptive", "full"])
@pytest.mark.parametrize("vocabulary", [15, 600, 2600])
def test_the_numpy_forward_pass_equals_torchs(vocabulary, softmax):
    model, ids = sharp_model(softmax, blocks=2, vocabulary=vocabulary), [3, 1, 4, 1, 5]
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    probabilities, attention = generation.forward(weights, 2, 2, ids)
    with torch.no_grad():
        states, expected = model(torch.tensor([ids]))
        logs = model.output.log_prob(states[0])[-1]
        loss = model.output.loss(states[0, -1:], torch.tensor([vocabulary - 2]))
    assert loss.item() == pytest.approx(-np.log(probabilities[-2]), rel=1e-3)
    np.testing.assert_allclose(probabilities, logs.exp(), rtol=1e-3)
    np.testing.assert_allclose(attention, expected[0], atol=1e-5)
