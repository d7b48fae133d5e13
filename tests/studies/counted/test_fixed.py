from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats.contingency import expected_freq

from core.studies.attention.gpt import training
from core.studies.attention.gpt.plan import Architecture
from core.studies.counted.fixed import fixed_attention
from core.studies.counted.result import VARIANTS
from tests.support.corpora import documents_of, random_text

SHAPE = Architecture(blocks=1, heads=2, width=8, window=5, vocabulary=12)


TEXT = random_text([40, 3, 60], 12)


def pairs_within(span):
    return Counter(
        (document[at], earlier)
        for document in documents_of(TEXT)
        for at in range(len(document))
        for earlier in document[max(0, at - span) : at]
    )


def association(query, key):
    table = np.zeros((12, 12))
    for pair, count in pairs_within(5).items():
        table[pair] = count
    return ((table + 5) / (expected_freq(table) + 5))[query, key]


def test_fixed_weights_are_those_of_their_definitions():
    pairs, ids = pairs_within(4), [11, 3, 0, 3, 11]
    rules = {
        "counted": lambda query, key: 1 + pairs[ids[query], ids[key]],
        "uniform": lambda query, key: 1,
        "distance": lambda query, key: 1 / (1 + query - key),
        "association": lambda query, key: association(ids[query], ids[key]) / (1 + query - key),
    }
    for variant, rule in rules.items():
        wanted = np.array([[rule(q, k) if k <= q else 0 for k in range(5)] for q in range(5)])
        found = fixed_attention(variant, TEXT, SHAPE).weights(torch.tensor([ids]))[0]
        np.testing.assert_allclose(found, wanted / wanted.sum(axis=1, keepdims=True), rtol=1e-6)


def test_started_attention_is_the_learned_times_the_association_and_can_learn():
    ids = torch.tensor([[11, 3, 0, 3, 11]])
    learned, started, counted = (
        training.untrained(SHAPE, 0, "cpu", fixed=fixed_attention(variant, TEXT, SHAPE)).eval()
        for variant in ("learned", "started", "association")
    )
    product = learned(ids)[1] * counted(ids)[1]
    torch.testing.assert_close(started(ids)[1], product / product.sum(-1, keepdim=True))
    started(ids)[0][..., 0].sum().backward()
    of_queries = started.blocks[0].self_attn.qkv_proj.weight.grad[: SHAPE.width]
    assert of_queries.isfinite().all() and of_queries.any()


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_variant_sees_a_later_token(variant):
    fixed = fixed_attention(variant, TEXT, SHAPE)
    model = training.untrained(replace(SHAPE, blocks=2), 0, "cpu", fixed=fixed).eval()
    ids = torch.from_numpy(np.random.default_rng(0).integers(0, 12, (20, 5)))
    for place in range(5):
        changed = ids.clone()
        changed[:, place] = (ids[:, place] + 1) % 12
        differs = (model(ids)[0] != model(changed)[0]).any(-1)
        assert not differs[:, :place].any() and differs[:, place:].all()
