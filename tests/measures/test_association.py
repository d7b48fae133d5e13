import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import PoissonRegressor

from core.measures import association


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("usual_count", [3, 3000])
def test_pearson_and_rank_match_scipy_off_the_diagonal(directed, usual_count):
    one, other = np.random.default_rng(0).poisson(usual_count, (2, 12, 12))
    pairs = [(a, b) for a, b in np.ndindex(12, 12) if a < b or (directed and a > b)]
    values = [[table[pair] for pair in pairs] for table in (one, other)]
    for measure, reference in (("pearson", stats.pearsonr), ("rank", stats.spearmanr)):
        chosen = association.values_for(measure, directed)
        assert association.pearson(chosen(one), chosen(other)) == pytest.approx(
            reference(*values)[0]
        )


def test_residuals_match_a_poisson_regression_and_frequency_alone_leaves_none():
    table = np.random.default_rng(0).poisson(9, (6, 6)).astype(float)
    rows, columns = np.nonzero(~np.eye(6, dtype=bool))
    design = np.hstack([np.eye(6)[rows], np.eye(6)[columns]])
    fitted = PoissonRegressor(alpha=0, tol=1e-10).fit(design, table[rows, columns]).predict(design)
    expected = (table[rows, columns] - fitted) / np.sqrt(fitted)
    np.testing.assert_allclose(association.residuals(table)[rows, columns], expected, atol=1e-4)
    frequencies = 1000 / np.arange(1, 40)
    assert not association.residuals(np.outer(frequencies, frequencies)).any()
