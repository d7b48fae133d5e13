import numpy as np
import pytest
from scipy.stats import hypergeom

from core.measures.specificity import specificity


def by_scipy(count, frequency, size, total):
    # The law is the same either way round, and SciPy sums as many terms as its last argument.
    law = hypergeom(total, size, frequency)
    is_over = count >= frequency * size / total
    return (-law.logsf(count - 1) if is_over else law.logcdf(count)) / np.log(10)


@pytest.mark.parametrize("total", [30, 5000, 10**7])
def test_it_is_the_hypergeometric_tail(total):
    generator = np.random.default_rng(total)
    frequencies = generator.integers(1, min(total, 5000), 10)
    sizes = generator.integers(1, total, 10)
    usual = generator.hypergeometric(frequencies, total - frequencies, sizes)
    lowest, highest = np.maximum(0, frequencies + sizes - total), np.minimum(frequencies, sizes)
    for counts in (usual, lowest, highest, (usual + highest) // 2):
        expected = [by_scipy(*case, total) for case in zip(counts, frequencies, sizes, strict=True)]
        found = specificity(counts, frequencies, sizes, total)
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-6)


def test_it_stays_finite_where_the_probability_is_too_small_for_a_float():
    assert hypergeom.sf(4999, 10**6, 5000, 10**5) == 0
    assert 5000 < specificity(5000, 5000, 10**5, 10**6) < 5100


def test_it_rises_with_the_count_and_is_mirrored_in_the_rest_of_the_corpus():
    counts = np.arange(42)
    scores = specificity(counts, 41, 300, 1000)
    assert (np.diff(scores) > 0).all()
    np.testing.assert_allclose(scores, -specificity(41 - counts, 41, 700, 1000))
