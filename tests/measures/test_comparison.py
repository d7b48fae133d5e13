import numpy as np
import pytest
from scipy import stats

from core.measures.comparison import Folds, compare, ratio, seed_margin


def test_a_paired_difference_of_ratios_has_scipys_interval():
    generator = np.random.default_rng(0)
    counts = generator.integers(5, 50, 80)
    one = generator.normal(3, 1, 80) * counts
    other = one - generator.normal(0.2, 0.3, 80) * counts
    values = [np.column_stack([totals, counts]) for totals in (one, other)]
    found = compare(values, ratio, resamples=5000).difference()
    expected = stats.bootstrap(
        (one - other, counts),
        lambda gaps, sizes, axis: gaps.sum(axis) / sizes.sum(axis),
        paired=True,
        method="percentile",
        rng=1,
    )
    assert found.value == pytest.approx((one - other).sum() / counts.sum())
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.004)


def test_rows_of_one_group_are_no_more_evidence_than_one_row():
    values = np.random.default_rng(0).normal(size=(2, 30))
    copies, groups = values.repeat(10, axis=1), np.arange(300) // 10
    np.testing.assert_allclose(compare(copies, groups=groups).bounds, compare(values).bounds)
    assert np.ptp(compare(copies).bounds, axis=0)[0] < np.ptp(compare(values).bounds, axis=0)[0] / 2


def test_ties_are_judged_row_by_row():
    generator = np.random.default_rng(0)
    rows, noise = generator.normal(size=100), generator.normal(size=100)
    found = compare([rows, rows - 0.01, rows - 0.01 + noise - noise.mean()])
    assert found.tied.tolist() == [True, False, True]


def test_the_best_of_many_random_candidates_is_corrected_to_their_true_score():
    generator, fold = np.random.default_rng(0), np.arange(100) % 5
    flattered, corrected = [], []
    for _ in range(30):
        hits = generator.normal(size=(50, 100))
        values = np.stack([hits, np.ones_like(hits)], axis=-1)
        folds = Folds(fold, [values * (fold != number)[:, None] for number in range(5)])
        found = compare(values, ratio, folds=folds)
        flattered.append(found.scores.max())
        corrected.append(
            found.cross_validated(lambda one: one.scores.argmax(), values, folds)[:, 0].mean()
        )
    assert np.mean(flattered) > 0.2 and abs(np.mean(corrected)) < 0.06


def test_a_margin_over_seeds_is_students():
    assert seed_margin(2, 2) == pytest.approx(2 * 4.303, abs=1e-3)
