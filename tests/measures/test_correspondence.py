import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist

from core.measures import correspondence
from core.measures.correspondence import analyse, outliers


def assert_same_axes(found, expected):
    signs = np.sign((found * expected).sum(axis=0))
    np.testing.assert_allclose(found * signs, expected, atol=2e-6)


def test_correspondence_analysis_reproduces_what_r_prints(public_data):
    folder = public_data / "textbook"
    published = json.loads((folder / "published.json").read_text())
    smoke, tasks = (pd.read_csv(folder / f"{name}.csv", index_col=0) for name in published)
    for table, side in ((smoke, "rows"), (smoke.T, "columns")):
        found, known = analyse(table.to_numpy()), published["smoke"]
        np.testing.assert_allclose(found.eigenvalues[:3], known["eigenvalues"], atol=1e-6)
        np.testing.assert_allclose(found.shares[:3] * 100, known["percent"], atol=0.006)
        standard = found.coordinates[:, :2] / np.sqrt(found.eigenvalues[:2])
        assert_same_axes(standard, np.array([known[side]["dim1"], known[side]["dim2"]]).T)
    found, known = analyse(tasks.T.to_numpy()), published["housetasks"]["columns"]
    np.testing.assert_allclose(
        found.eigenvalues[:3], published["housetasks"]["eigenvalues"], atol=1e-6
    )
    assert_same_axes(found.coordinates[:, :2], np.array([known["dim1"], known["dim2"]]).T)
    np.testing.assert_allclose(found.contributions[:, 0] * 100, known["contrib_dim1"], atol=1e-5)
    np.testing.assert_allclose(found.cos2[:, 0], known["cos2_dim1"], atol=1e-7)


@pytest.mark.parametrize(
    ("table", "rows", "eigenvalues"),
    [
        ([[9, 2, 1], [2, 7, 3], [1, 2, 5]], [0, 1, 2], [0.3699, 0.1176, 0]),
        ([[4, 1, 0], [1, 4, 0], [0, 0, 0]], [0, 1], [0.36, 0, 0]),
        ([[1, 2], [2, 4]], [0, 1], [0, 0, 0]),
        ([[0, 0], [0, 0]], [], [0, 0, 0]),
    ],
)
def test_small_and_degenerate_tables(table, rows, eigenvalues):
    found = analyse(np.array(table))
    assert found.rows == rows and np.isfinite(found.coordinates).all()
    np.testing.assert_allclose(found.eigenvalues[:3], eigenvalues, atol=1e-4)


@given(st.integers(0, 10**6))
def test_the_map_has_the_tables_inertia_and_ignores_the_order_of_words(seed):
    generator = np.random.default_rng(seed)
    table, order = generator.uniform(1, 30, (7, 7)), generator.permutation(7)
    found = analyse(table)
    inertia = stats.chi2_contingency(table).statistic / table.sum()
    assert found.eigenvalues.sum() == pytest.approx(inertia)
    reordered = analyse(table[np.ix_(order, order)]).coordinates
    np.testing.assert_allclose(reordered, found.coordinates[order], atol=1e-7)


def test_two_words_that_keep_to_each_other_are_the_outliers():
    counts = np.random.default_rng(0).poisson(20, (120, 120)).astype(float)
    plain = counts + counts.T
    planted = plain.copy()
    planted[[5, 9]] /= 20
    planted[:, [5, 9]] /= 20
    planted[5, 9] = planted[9, 5] = 900
    assert outliers([plain]) == []
    assert sorted(outliers([plain, planted])) == [5, 9]


@given(st.integers(0, 10**6))
def test_procrustes_undoes_a_rotation_and_agrees_with_scipy(seed):
    one, other = np.random.default_rng(seed).normal(size=(2, 20, 2))
    turned = one @ stats.ortho_group.rvs(2, random_state=seed)
    np.testing.assert_allclose(turned @ correspondence.procrustes(one, turned)[0], one, atol=1e-9)
    assert 1 - correspondence.procrustes(one, other)[1] ** 2 == pytest.approx(
        procrustes(one, other)[2]
    )


def test_procrustes_by_chance_is_the_mean_of_scipys_over_shuffles():
    one, other = np.random.default_rng(1).normal(size=(2, 40, 2))
    generator = np.random.default_rng(0)
    fits = [np.sqrt(1 - procrustes(generator.permutation(one), other)[2]) for _ in range(50)]
    assert correspondence.procrustes_by_chance(one, other) == pytest.approx(np.mean(fits))


@pytest.mark.parametrize("seed", range(3))
def test_rows_and_columns_are_at_their_chi_squared_distances_on_the_same_axes(seed):
    table = np.random.default_rng(seed).lognormal(0, 2, (30, 9))
    table[:, 7] = table[7] = 0
    found, kept = analyse(table), np.delete(np.delete(table, 7, 0), 7, 1)
    assert found.rows == [row for row in range(30) if row != 7]
    profiles = kept / kept.sum(axis=1, keepdims=True)
    scaled = profiles / np.sqrt(kept.sum(axis=0) / kept.sum())
    np.testing.assert_allclose(pdist(found.coordinates), pdist(scaled))
    assert (found.coordinates[found.contributions.argmax(axis=0)[:7], range(7)] > 0).all()
    # A row lies at the mean of its columns, stretched on each axis.
    means = profiles @ np.delete(found.column_coordinates, 7, 0)
    np.testing.assert_allclose(means, found.coordinates * np.sqrt(found.eigenvalues), atol=1e-9)
    assert not found.column_coordinates[7].any()


def test_a_row_with_the_mean_profile_is_shown_by_no_axis():
    found = analyse(np.array([[9, 1, 2], [1, 9, 2], [5, 5, 2]]))
    np.testing.assert_allclose(found.cos2.sum(axis=1), [1, 1, 0])
