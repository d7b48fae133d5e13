"""Models that failed to train, and what is said with one seed."""

import pandas as pd
import pytest

from core import open_result
from core.studies.depth import sentences, views
from core.studies.depth.analysis import verdicts
from core.studies.depth.analysis.choosing import default_rivals, pareto_front, within_budget
from core.studies.depth.analysis.failures import is_far_worse
from tests.support.translations import REFERENCES, noisy_copy, scores_of

GALLERY_SWEEP = "depth-5a8eb58dcd17"


def test_a_model_has_failed_if_far_worse_than_one_that_is_no_deeper():
    cells = pd.DataFrame(
        [
            ("de-en", 1, 1, 27.0, False),
            ("de-en", 6, 1, 6.5, True),
            ("de-en", 12, 6, 22.0, False),  # Worse, but not by far.
            ("de-en", 2, 2, None, False),  # Pending.
            ("en-fr", 1, 1, 4.0, False),  # Poor, but only a deeper one does better.
            ("en-fr", 2, 1, 1.0, False),  # A quarter of the score, but only 3 points less.
            ("en-fr", 2, 6, 30.0, False),
            ("en-fr", 2, 6, 12.0, True),  # Another seed of the same.
        ],
        columns=["pair", "encoder", "decoder", "score", "failed"],
    )
    assert is_far_worse(cells, cells["score"]).tolist() == cells["failed"].tolist()


def test_a_failed_seed_counts_in_neither_its_designs_mean_nor_the_seed_noise():
    errors = {(1, 1, 0): 0.2, (1, 1, 1): 0.21, (1, 1, 2): 0.9, (2, 1, 0): 0.9}
    outputs = {key: noisy_copy(REFERENCES, share, 0) for key, share in errors.items()}
    scores = scores_of(outputs, failed=[(1, 1, 2), (2, 1, 0)])
    assert scores.designs["bleu"][0] == pytest.approx(scores.cells["bleu"][:2].mean())
    assert scores.noise.freedom == 1 and scores.noise.deviation < 2
    (warning,) = sentences.failed_seeds(scores, scores.designs.iloc[0])
    assert "with seed 2, so its other seeds are compared" in warning
    designs = scores.designs.assign(parameters=[9, 1], speed=[1, 9])
    assert within_budget(designs, most_parameters=5).empty
    assert pareto_front(designs, "speed").index.tolist() == [0]
    assert [design.name for design in default_rivals(designs)] == [0, 1]


def test_with_one_seed_nothing_wins_by_more_than_noise():
    scores = scores_of({(n, n, 0): noisy_copy(REFERENCES, n / 20, n) for n in range(1, 13)})
    judged = verdicts.verdicts(scores, "a-b")
    assert set(judged["verdict"]) == {"not tested"} and judged["difference"][1] > 10
    said = sentences.budget(scores, within_budget(scores.designs.assign(parameters=1, speed=1)))
    assert "beats" not in said and "one seed" in said


def test_the_gallerys_collapsed_model_decides_no_verdict_and_no_axis():
    result = open_result(GALLERY_SWEEP)
    failed = result.cells().query("status == 'failed'")
    assert failed[["encoder", "decoder", "norm"]].to_numpy().tolist() == [[6, 1, "post"]]
    view = views.sweeps([result], "de-en")
    rise = view.table.set_index("They find")["Here"]["rises quickly up to 6"]
    assert rise.startswith("6+6 is 5.1 BLEU above 6+1") and "in pre-norm" in rise
    assert "6+1 post-norm on de-en with seed 0" in view.warnings[0]
    lowest, _ = view.figures[0].specification()["concat"][0]["layer"][0]["encoding"]["y"]["scale"][
        "domain"
    ]
    assert lowest > failed["bleu"].item() + 10
