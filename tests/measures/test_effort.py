import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.measures import effort
from core.measures.clustering import clustering_scores
from core.measures.representations import Representations
from core.progress import silent
from core.studies.layers import notes


@given(st.integers(3, 100_000), st.integers(2, effort.MAX_LABELS))
def test_the_work_of_a_layer_is_bounded_and_every_cluster_can_be_fitted(items, labels):
    chosen = effort.effort_for(items, labels := min(labels, items - 1))
    assert chosen.seeds * chosen.starts * chosen.fitted_items * labels <= 6_000_000
    assert chosen.fitted_items > labels
    assert chosen.seeds >= 3


@pytest.mark.parametrize(("items", "labels"), [(679, 4), (6790, 4), (5000, 10)])
def test_usual_sizes_get_ten_seeds_of_ten_starts_and_no_note(items, labels):
    assert effort.effort_for(items, labels) == effort.Effort(10, 10, items)
    assert not list(notes.on_clustering(pd.Series(np.arange(items) % labels).astype(str), "word"))


@pytest.mark.parametrize(
    ("items", "labels", "said"),
    [(700, 699, "10 × 1 fits"), (7000, 200, "3 × 1 fits"), (5000, 2000, "1,000 labels or")],
)
def test_a_note_says_what_was_cut_short(items, labels, said):
    assert said in " ".join(
        notes.on_clustering(pd.Series(np.arange(items) % labels).astype(str), "word")
    )


def test_clusters_fitted_to_a_sample_still_recover_every_item_s_label(monkeypatch):
    monkeypatch.setattr(effort, "_WORK_PER_LAYER", 1)
    monkeypatch.setattr(effort, "_WORK_PER_FIT", 300)
    labels = np.arange(600) % 3
    vectors = 20 * np.eye(3)[labels] + np.random.default_rng(0).normal(size=(2, 600, 3))
    scores = clustering_scores(Representations(vectors, pd.Series(labels).astype(str)), 0, silent)
    assert scores["clusters"].shape == (2, 3, 600)
    np.testing.assert_allclose(scores["nmi"], 1)
