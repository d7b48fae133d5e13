import shlex

import pytest

from core import run_sweep
from core.store.results import scan
from core.studies.depth import sentences, training_budgets
from core.studies.depth.noise import Difference
from core.studies.depth.training_budgets import Trend
from tests.support.commands import run_command


def difference(value, seed_margin=0.8):
    return Difference(value, value - 0.6, value + 0.6, 0.5, seed_margin)


@pytest.mark.parametrize(
    ("differences", "is_moving", "phrase"),
    [
        ({100: difference(3)}, False, "only budget tried"),
        ({100: difference(3), 400: difference(1.5)}, True, "still moving (-1.5 ± 1.4)"),
        ({50: difference(9), 100: difference(3), 400: difference(2)}, False, "steady"),
        ({100: difference(3, None), 400: difference(0, None)}, False, "Seed noise is unknown"),
    ],
)
def test_a_comparison_is_unsettled_while_it_moves_by_more_than_noise(
    differences, is_moving, phrase
):
    trend = Trend(differences)
    assert trend.is_moving == is_moving and phrase in sentences.trend(trend, "2+6", "6+2")


def test_sweeps_are_related_if_they_differ_only_in_steps(numbers, no_workers):
    def sweep(**settings):
        return run_sweep(numbers, "de", "en", precision="float32", **settings)

    short = sweep(cells="1x1,1x2", steps=2)
    sweep(cells="1x1", steps=3, beam=2)
    command = sentences.longer_sweep(short, "de-en", ["1x2-post"])
    assert run_command(*shlex.split(command)[1:]).returncode == 0
    first, longer = training_budgets.related(short, "de-en", scan()[0])
    assert (first.id, first.steps("de-en"), longer.steps("de-en")) == (short.id, 2, 8)
    assert longer.cells()[["decoder", "seed"]].to_numpy().tolist() == [[2, 0], [2, 1], [2, 2]]
