import pytest
from sacrebleu import BLEU
from sacrebleu.significance import PairedTest
from scipy import stats

from core.studies.depth.analysis.noise import seed_noise
from tests.support.translations import REFERENCES, noisy_copy, scores_of


def test_the_paired_bootstrap_agrees_with_sacrebleus_randomisation_test():
    one, other = noisy_copy(REFERENCES, 0.3, 0), noisy_copy(REFERENCES, 0.32, 1)
    scores = scores_of({(1, 1, 0): one, (2, 2, 0): other, (3, 3, 0): one})
    found = scores.difference(scores.cells[:1], scores.cells[1:2])
    test = PairedTest([("a", one), ("b", other)], {"BLEU": BLEU()}, [REFERENCES], "ar", 3000)
    assert found.p == pytest.approx(test()[1]["BLEU"][1].p_value, abs=0.05)
    assert found.low < found.value < found.high and found.seed_margin is None
    same = scores.difference(scores.cells[:1], scores.cells[2:])
    assert (same.low, same.high, same.p) == (0, 0, 1)


def test_the_seed_margin_is_students_interval():
    outputs = {
        (n, n, s): noisy_copy(REFERENCES, n / 10, 9 * n + s) for n in (1, 2) for s in range(n + 1)
    }
    scores = scores_of(outputs)
    one, other = scores.cells[:2], scores.cells[2:]
    interval = stats.ttest_ind(one["bleu"], other["bleu"]).confidence_interval()
    found = scores.difference(one, other)
    assert (found.value - found.seed_margin, found.value + found.seed_margin) == pytest.approx(
        interval
    )
    assert seed_noise(scores.cells).freedom == 3
