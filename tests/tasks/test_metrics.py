"""Each task's metric, against an independent implementation."""

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from scipy.stats import spearmanr
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import average_precision_score

from core.measures.projections import discriminants
from core.tasks import retrieval
from core.tasks.pairs import average_precision, spearman
from core.tasks.retrieval import Retrieval


@pytest.mark.parametrize(("documents", "at_once"), [(6, 100), (60, 100), (200, 70)])
def test_ndcg_and_recall_are_those_of_trec_eval(documents, at_once, monkeypatch):
    monkeypatch.setattr(retrieval, "DOCUMENTS_AT_ONCE", at_once)
    generator, queries = np.random.default_rng(documents), 12
    points = generator.normal(size=(queries + documents, 3)).astype(np.float32)
    links = pd.DataFrame(
        {"first": query, "second": queries + at, "score": generator.integers(1, 4)}
        for query in range(queries)
        for at in generator.permutation(min(documents, 60))[: query + 1]
    )
    task = Retrieval(np.arange(len(points)) < queries, links, links["first"].to_numpy(), 0)
    outputs = task.outputs(points[task.texts], np.arange(queries))
    if len(task.further):
        outputs = task.with_more(outputs, points[:queries], points[task.further], task.further)

    judged = {
        str(query): dict(zip(own["second"].astype(str), own["score"].tolist(), strict=True))
        for query, own in links.groupby("first")
    }
    run = {
        str(query): {
            str(at): float(points[query] @ points[at]) for at in range(queries, len(points))
        }
        for query in range(queries)
    }
    found = pytrec_eval.RelevanceEvaluator(judged, {"ndcg_cut.10", "recall.10"}).evaluate(run)
    expected = pd.DataFrame(found).T.loc[list(map(str, range(queries)))]
    np.testing.assert_allclose(task.score(outputs)[:, 0], expected["ndcg_cut_10"], atol=1e-9)
    np.testing.assert_allclose(task.second_score(outputs)[:, 0], expected["recall_10"], atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_pair_counts_as_so_many_copies(seed):
    generator = np.random.default_rng(seed)
    guesses, scores, weights = generator.integers(0, [[9], [5], [4]], (3, 50)).astype(float)
    repeated = [np.repeat(one, weights.astype(int)) for one in (guesses, scores)]
    found = spearman(np.column_stack([guesses, scores]), weights[None])
    assert found == pytest.approx([spearmanr(*repeated).statistic])
    found = average_precision(np.column_stack([guesses, scores > 2]), weights[None])
    assert found == pytest.approx([average_precision_score(repeated[1] > 2, repeated[0])])


@pytest.mark.parametrize("shrinkage", [0.1, 0.9])
def test_the_projection_is_scikit_learns_shrunk_discriminant(shrinkage):
    generator, labels = np.random.default_rng(0), np.arange(300) % 10
    points = generator.normal(size=(300, 20)) @ generator.normal(size=(20, 20))
    points += 3 * generator.normal(size=(10, 20))[labels]
    (ours,) = discriminants(points, labels[:, None] == np.arange(10), [shrinkage])
    lda = LinearDiscriminantAnalysis("eigen", shrinkage).fit(points, labels)
    # Ours keeps the directions that the means span, and so the distances between the means.
    found, expected = (
        ours(lda.means_),
        (lda.means_ - points.mean(axis=0)) @ np.linalg.cholesky(np.linalg.inv(lda.covariance_)),
    )
    assert ours.width == 9
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, rtol=1e-6)
