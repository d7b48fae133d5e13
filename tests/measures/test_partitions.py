from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from core.measures import correspondence
from core.measures.partitions import Partition, inertia

PARTS = Partition(np.repeat([0, 1, 2], [8, 10, 12]))


def bursty_counts(generator, *shape):
    """Each document has rates of its own, as real ones do, and none depends on its part."""
    return generator.poisson(generator.gamma(0.5, 20, (len(PARTS.parts), *shape)))


def test_inertia_is_chi_squared_over_the_total():
    table = np.random.default_rng(0).integers(1, 50, (4, 7)).astype(float)
    assert inertia(table) == pytest.approx(chi2_contingency(table).statistic / table.sum())


def test_columns_are_placed_as_the_rows_of_the_transposed_table():
    table = np.random.default_rng(0).integers(1, 50, (9, 4))
    found = correspondence.analyse(table).column_coordinates
    np.testing.assert_allclose(
        abs(found), abs(correspondence.analyse(table.T).coordinates), atol=1e-9
    )


def test_documents_that_differ_do_not_pass_for_parts_that_differ():
    tables = [bursty_counts(np.random.default_rng(seed), 20) for seed in range(60)]
    assert all(chi2_contingency(PARTS.totals(table)).pvalue < 1e-6 for table in tables)
    assert sum(PARTS.difference(table).p <= 0.05 for table in tables) <= 7
    tables[0][PARTS.parts == 1, :5] *= 10
    assert PARTS.difference(tables[0]).p <= 0.01


def test_the_variance_of_a_partners_residual_is_that_over_every_division():
    tables = np.random.default_rng(0).poisson(5, (7, 2, 4)).astype(np.float32)
    partition = Partition(np.array([0, 0, 0, 1, 1, 1, 1]))
    shares = tables.sum(axis=0) / tables.sum(axis=(0, 2))[:, None]
    sums = [tables[list(chosen)].sum(axis=0) for chosen in combinations(range(7), 3)]
    residuals = np.array([own - shares * own.sum(axis=1, keepdims=True) for own in sums])
    found = partition.partner_differences(tables)
    variances = residuals.var(axis=0)
    np.testing.assert_allclose(partition.variance_factors[0] * found.squares, variances, 1e-4)
    np.testing.assert_allclose(found.ratios, (residuals[0] ** 2 / variances).mean(axis=1), 1e-4)


def test_partners_differ_only_for_the_word_whose_partners_were_changed():
    tables = bursty_counts(np.random.default_rng(0), 200, 30).astype(np.float32)
    tables[PARTS.parts == 2, 0, :15] *= 8
    tables[PARTS.parts == 2, 1] *= 3  # Commoner there, with the same partners.
    found = PARTS.partner_differences(tables)
    assert found.p[0] <= 0.01 and found.ratios[0] > 1.5
    assert np.mean(found.p[1:] <= 0.05) < 0.1 and found.ratios[2:].mean() == pytest.approx(1, 0.05)


@pytest.mark.parametrize(
    ("sizes", "can_test"),
    [((1,) * 50, False), ((3, 3), False), ((1, 10), False), ((4, 4), True), ((1, 30), True)],
)
def test_a_baseline_needs_over_twenty_different_divisions(sizes, can_test):
    assert Partition(np.repeat(range(len(sizes)), sizes)).can_test == can_test
