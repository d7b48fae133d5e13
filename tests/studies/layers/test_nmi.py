import numpy as np

from core import analyse_layers
from tests.support import plain


def test_the_nmi_is_the_mean_of_ten_runs_of_scikit_learns_k_means(tiny, table, rows):
    vectors, labels = plain.word_vectors(tiny("bert"), rows), [row["label"] for row in rows]
    found = analyse_layers(table, tiny("bert")).to_json()["nmi"]
    np.testing.assert_allclose(found, plain.nmi_by_layer(vectors, labels), atol=0.01)
