import pytest

from core.studies.depth.analysis import verdicts
from core.studies.depth.analysis.noise import Difference
from tests.support.translations import REFERENCES, noisy_copy, scores_of


@pytest.mark.parametrize(
    ("relation", "value", "expected"),
    [
        ("higher", 1.5, "holds"),
        ("higher", 0.5, "within noise"),
        ("higher", -1.5, "does not hold"),
        ("sharply higher", 0.5, "does not hold"),
        ("sharply higher", 2.5, "within noise"),
        ("slightly higher", 9, "does not hold"),
        ("level", -0.5, "holds"),
        ("no higher", -1.5, "holds"),
    ],
)
def test_a_verdict_goes_by_the_whole_margin(relation, value, expected):
    assert (
        verdicts.verdict(Difference(value, value - 0.6, value + 0.6, 0.5, 0.8), relation)
        == expected
    )


def test_verdicts_follow_the_numbers_and_wait_for_missing_cells():
    def judged(errors):
        shapes = [(n, n, seed) for n in range(1, 13) for seed in (0, 1)]
        scores = scores_of({key: noisy_copy(REFERENCES, errors(key[0]), key) for key in shapes})
        return verdicts.verdicts(scores, "a-b").groupby("experiment")["verdict"].agg(list)

    as_in_paper = judged(lambda n: 0.1 if n == 3 else 0.3 if n <= 6 else 0.6)
    assert as_in_paper[1] == ["holds", "holds"] and verdicts.overall(as_in_paper[2]) == "not tested"
    assert judged(lambda n: 0.7 - n / 20)[1] == ["does not hold"] * 2
