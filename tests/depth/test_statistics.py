from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU
from sacrebleu.significance import PairedTest
from scipy import stats

from core.errors import LayerscopeError
from core.studies.depth import cells, choosing, scoring, verdicts
from core.studies.depth.noise import Difference, Scores, bleu_from_counts, seed_noise

SENTENCES = st.lists(st.sampled_from("abc."), max_size=8).map(" ".join)


def test_a_known_bleu():
    outputs = ["the cat sat on the mat", "dogs bark at night here"]
    references = ["the cat sat on the mat", "birds sing in the morning"]
    assert scoring.scores(outputs, references, "en")["bleu"] == pytest.approx(56.77, abs=0.005)


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6))
def test_bleu_from_counts_is_sacrebleus(pairs):
    outputs, references = map(list, zip(*pairs, strict=True))
    found = bleu_from_counts(scoring.sentence_counts(outputs, references, "en").sum(axis=0))
    assert found == pytest.approx(scoring.bleu(outputs, references, "en"))


def noisy_copy(references, share, seed):
    generator = np.random.default_rng(seed)
    return [
        " ".join("x" if generator.random() < share else w for w in r.split()) for r in references
    ]


REFERENCES = [" ".join(f"w{n + k}" for k in range(12)) for n in range(150)]


def scores_of(outputs):
    """`outputs` are by (encoder, decoder, seed)."""
    counts = {str(key): scoring.sentence_counts(o, REFERENCES, "en") for key, o in outputs.items()}
    table = pd.DataFrame(list(outputs), columns=["encoder", "decoder", "seed"])
    bleu = [float(bleu_from_counts(one.sum(axis=0))) for one in counts.values()]
    table = table.assign(pair="a-b", norm="post", key=list(counts), bleu=bleu, dev_bleu=bleu)
    return Scores(SimpleNamespace(table=table, counts=counts))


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


@pytest.mark.parametrize(
    ("claim", "value", "expected"),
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
def test_a_verdict_goes_by_the_whole_margin(claim, value, expected):
    assert (
        verdicts.verdict(Difference(value, value - 0.6, value + 0.6, 0.5, 0.8), claim) == expected
    )


def test_verdicts_follow_the_numbers_and_wait_for_missing_cells():
    def judged(errors):
        scores = scores_of({(n, n, 0): noisy_copy(REFERENCES, errors(n), n) for n in range(1, 13)})
        return verdicts.verdicts(scores, "a-b").groupby("experiment")["verdict"].agg(list)

    as_in_paper = judged(lambda n: 0.1 if n == 3 else 0.3 if n <= 6 else 0.6)
    assert as_in_paper[1] == ["holds", "holds"] and verdicts.overall(as_in_paper[2]) == "not tested"
    assert judged(lambda n: 0.7 - n / 20)[1] == ["does not hold"] * 2


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=1, unique=True))
def test_the_front_is_what_nothing_dominates(points):
    table = pd.DataFrame(points, columns=["parameters", "dev_bleu"]).eval("speed = -parameters")
    free = {p for p in points if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in points)}
    for cost in ("parameters", "speed"):
        front = choosing.pareto_front(table, cost)
        assert set(zip(front["parameters"], front["dev_bleu"], strict=True)) == free


def test_the_best_within_a_budget_is_chosen_on_dev():
    columns = ["parameters", "speed", "dev_bleu", "bleu"]
    table = pd.DataFrame(
        [(1, 9, 20, 30), (2, 8, 25, 10), (3, 9, 40, 40), (2, 1, 40, 40)], columns=columns
    )
    assert choosing.within_budget(table, 2, 5).index.tolist() == [1, 0]


def test_the_four_experiments_share_cells():
    assert len(cells.grid([], list("1234"), ["de-en"], ["post"], ["0"])) == 40
    found = cells.grid(["1-2x3", "6x6:pre:seed7:en-fr"], [], ["de-en"], ["post", "pre"], ["0"])
    assert len(found) == 5 and str(found[-1]) == "6x6:pre:en-fr:seed7"


@pytest.mark.parametrize(
    "written", ["0x2", "2", "2x99", "3-1x2", "2x2:fast", "2x2:de-de", "2x2:seedx"]
)
def test_a_bad_cell_is_refused(written):
    with pytest.raises(LayerscopeError):
        cells.grid([written], [], ["de-en"], ["post"], ["0"])
