import numpy as np
import pytest
from scipy.stats import f_oneway

from core import list_results, open_result
from core.studies import findings
from core.studies.claim import by_share
from core.studies.layers.claims import explained_share
from pages.widgets.screens import at_path


@pytest.fixture
def gallery():
    listed = list_results()
    return dict(zip(listed["title"], map(open_result, listed["id"]), strict=True))


def claim_on(results, words):
    claims = [c for claims in findings.ledger(list(results)).values() for c in claims]
    return next(claim for claim in claims if words in claim.says)


def test_every_tested_claim_has_a_control_and_a_view_of_its_study(gallery):
    for study, claims in findings.ledger(list(gallery.values())).items():
        for claim in claims:
            if claim.verdict != "not tested":
                assert claim.control and at_path(claim.screen).study == study
                assert open_result(claim.view["result"])


def test_verdicts_follow_the_results(gallery):
    bert = gallery["bert-base-cased on wordnet4"]
    assert claim_on([bert], "NMI up to 0.94").verdict == "does not hold"
    bert.clustering["nmi"][5] = 0.9
    changed = claim_on([bert], "NMI up to 0.94")
    assert changed.verdict == "holds" and "0.90, in layer 6" in changed.ours
    assert claim_on([bert], "The first layer").verdict == "holds"
    bert.ranks[0] = bert.ranks[1]
    assert claim_on([bert], "The first layer").verdict == "does not hold"
    assert set(findings.tally(findings.ledger([]))) == {"not tested"}


def test_the_explained_share_is_that_of_an_analysis_of_variance():
    values, groups = np.random.default_rng(0).random(12), [[0, 11], [1, 2, 3], range(4, 11)]
    f = f_oneway(*(values[list(group)] for group in groups)).statistic
    assert explained_share(values, groups) == pytest.approx(2 * f / (2 * f + 9))


def test_a_claim_of_several_cases_needs_all_to_hold():
    verdicts = [by_share([True] * n + [False] * (4 - n)) for n in (4, 2, 1)]
    assert verdicts == ["holds", "holds in part", "does not hold"]
