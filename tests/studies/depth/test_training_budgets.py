import shlex

import pytest

from core import open_result, run_sweep
from core.store.results import scan
from core.studies.depth import claims, sentences, training_budgets
from core.studies.depth.analysis.noise import Difference
from core.studies.depth.training_budgets import Trend
from tests.support.commands import run_command
from tests.support.sessions import numbers_in

SHORT_SWEEP, LONG_SWEEP = "depth-5a8eb58dcd17", "depth-93fbc17ec151"


def difference(value, seed_margin=0.8):
    return Difference(value, value - 0.6, value + 0.6, 0.5, seed_margin)


@pytest.mark.parametrize(
    ("differences", "is_moving", "phrase"),
    [
        ({100: difference(3)}, False, "No other length of training"),
        ({100: difference(3), 400: difference(1.5)}, True, "still moving"),
        ({50: difference(9), 100: difference(3), 400: difference(2)}, False, "steady"),
        ({100: difference(3, None), 400: difference(0, None)}, False, "one seed each"),
    ],
)
def test_a_comparison_is_unsettled_while_it_moves_by_more_than_noise(
    differences, is_moving, phrase
):
    trend = Trend(differences)
    assert trend.is_moving == is_moving and phrase in sentences.trend(trend, "2+6", "6+2")


def test_the_leader_is_named_and_the_figures_follow_in_a_note():
    trend = Trend({100: difference(-3), 400: difference(0.5)})
    assert sentences.standings(trend, "A", "B") == (
        "After 100 steps, B leads A by 3.0 BLEU. After 400 steps, A and B are tied."
    )
    assert numbers_in(sentences.gaps(trend, "A", "B"))[:8] == [-3, 1, 100, 0.5, 1, 400, 3.5, 1.4]


def test_sweeps_are_related_if_they_differ_only_in_steps(numbers, no_workers):
    def sweep(**settings):
        return run_sweep(numbers, "de", "en", precision="float32", **settings)

    short = sweep(cells="1x1,1x2", steps=2)
    sweep(cells="1x1", steps=3, beam=2)
    command = sentences.longer_sweep(short, "de-en", ["1x2-post"])
    assert "--cells 1x2 " in command
    assert run_command(*shlex.split(command)[1:]).returncode == 0
    first, longer = training_budgets.related(short, "de-en", scan()[0])
    assert (first.id, first.steps("de-en"), longer.steps("de-en")) == (short.id, 2, 8)
    assert longer.cells()[["decoder", "seed"]].to_numpy().tolist() == [[2, 0], [2, 1], [2, 2]]


def test_only_the_shorter_sweep_warns_that_longer_training_changes_the_picture():
    short, long = open_result(SHORT_SWEEP), open_result(LONG_SWEEP)
    (warning,) = sentences.changed_by_longer_training(short, long, pair="de-en")
    assert "by 2.5 BLEU. After 4,800 steps" in warning and warning.endswith("are tied.")
    assert not sentences.changed_by_longer_training(long, short, pair="de-en")
    assert not sentences.changed_by_longer_training(short, pair="de-en")


def test_the_decoders_lead_holds_only_until_the_longer_sweep_is_counted():
    short, long = open_result(SHORT_SWEEP), open_result(LONG_SWEEP)
    *_, alone, _ = claims.claims([short])
    *_, together, kasai = claims.claims([short, long])
    assert (alone.verdict, together.verdict) == ("holds", "within noise")
    assert "are tied" in kasai.finding and "1.9 to 2.5 times as fast" in kasai.finding
