import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.stats import PermutationMethod, false_discovery_control, fisher_exact, mannwhitneyu

from core.measures.rank_sum import can_test, rank_sums


def run(rates, parts):
    return rank_sums(coo_array(rates), parts, parts.max() + 1)


def test_for_words_of_every_document_it_is_scipys_test_with_its_ties():
    rates = np.random.default_rng(0).integers(1, 9, (40, 50)) / 100
    parts = np.repeat([0, 1, 2], [8, 12, 20])
    found = run(rates, parts)
    for part in range(3):
        expected = mannwhitneyu(rates[parts == part], rates[parts != part], method="asymptotic")
        np.testing.assert_allclose(found.p[part], expected.pvalue)
        middle = (parts == part).sum() * (parts != part).sum() / 2
        assert (found.direction[part] == np.sign(expected.statistic - middle)).all()
    np.testing.assert_allclose(found.q.ravel(), false_discovery_control(found.p.ravel()))


def test_where_most_documents_lack_a_word_it_is_near_the_exact_test():
    generator, parts = np.random.default_rng(0), np.repeat([0, 1], [4, 12])
    rates = generator.random((16, 30)) * (generator.random((16, 30)) < 0.6 - 0.4 * parts[:, None])
    rates = rates[:, (rates > 0).sum(axis=0) > 1]
    exact = mannwhitneyu(rates[:4], rates[4:], method=PermutationMethod(2000)).pvalue
    np.testing.assert_allclose(run(rates, parts).p[0], exact, rtol=0.3)


def test_two_holders_in_a_small_part_get_their_exact_probability():
    parts, rates = np.repeat([0, 1], [20, 1980]), np.zeros((2000, 1))
    rates[:2] = 0.1
    exact = 2 * fisher_exact([[2, 18], [0, 1980]], alternative="greater").pvalue
    assert run(rates, parts).p[0, 0] == pytest.approx(exact)
    assert mannwhitneyu(rates[:20], rates[20:]).pvalue < exact * 1e-20


@pytest.mark.parametrize(
    ("sizes", "mean"), [((10, 27), 2), ((30, 1970), 0.005), ((20,) * 40, 0.02), ((5, 5), 5)]
)
def test_documents_dealt_at_random_nearly_never_pass(sizes, mean):
    generator, parts = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    counts = generator.poisson(generator.gamma(0.3, mean / 0.3, (len(parts), 200)))
    rates = counts / generator.integers(8, 12, (len(parts), 1))
    deals = [run(rates, generator.permutation(parts)) for _ in range(40)]
    assert sum((deal.q <= 0.05).any() for deal in deals) <= 4


def test_a_word_of_one_document_has_no_test_and_one_holder_gives_no_direction():
    rates, parts = np.zeros((200, 2)), np.repeat([0, 1], [2, 198])
    rates[0], rates[5, 1] = 0.5, 0.1
    found = run(rates, parts)
    assert np.isnan(found.p[:, 0]).all() and found.p[0, 1] < 0.05 and not found.direction.any()


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [(1, 500, False), (3, 3, False), (2, 7, False), (2, 8, True), (4, 4, True), (0, 0, False)],
)
def test_a_test_needs_documents_enough_to_reach_the_level(own, others, expected):
    assert can_test(own, others) == can_test(others, own) == expected
