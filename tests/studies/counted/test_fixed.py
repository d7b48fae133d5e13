from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from core.studies.attention import training
from core.studies.attention.plan import Architecture
from core.studies.counted.fixed import fixed_attention
from core.studies.counted.result import VARIANTS
from tests.support.corpora import documents_of, random_text

SHAPE = Architecture(blocks=1, heads=2, width=8, window=5, vocabulary=12)


TEXT = random_text([40, 3, 60], 12)


def test_fixed_weights_are_those_of_their_definitions():
    pairs = Counter(
        (document[at], earlier)
        for document in documents_of(TEXT)
        for at in range(len(document))
        for earlier in document[max(0, at - 4) : at]
    )
    ids = [11, 3, 0, 3, 11]
    rules = {
        "counted": lambda query, key: 1 + pairs[ids[query], ids[key]],
        "uniform": lambda query, key: 1,
        "distance": lambda query, key: 1 / (1 + query - key),
    }
    for variant, rule in rules.items():
        wanted = np.array([[rule(q, k) if k <= q else 0 for k in range(5)] for q in range(5)])
        found = fixed_attention(variant, TEXT, SHAPE)(torch.tensor([ids]))[0]
        np.testing.assert_allclose(found, wanted / wanted.sum(axis=1, keepdims=True), rtol=1e-6)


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
