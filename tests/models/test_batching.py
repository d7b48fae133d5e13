from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.models.running.batching import by_tokens


@given(st.lists(st.integers(1, 60), min_size=1, max_size=50), st.integers(0, 200))
def test_a_batch_is_full_but_within_its_budget_unless_it_is_one_sentence(lengths, budget):
    lengths = np.array(lengths)
    found = by_tokens(lengths, budget)
    assert sorted(np.concatenate(found)) == [*range(len(lengths))]
    assert all(len(one) == 1 or len(one) * lengths[one].max() <= budget for one in found)
    assert all((len(one) + 1) * lengths[later].min() > budget for one, later in pairwise(found))
