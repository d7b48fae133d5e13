import pytest

from core import list_results, open_result
from core.studies import findings
from core.studies.claim import verdict_of_cases
from core.studies.registry import STUDIES
from pages.widgets.page.screens import at_path


@pytest.fixture
def gallery():
    listed = list_results()
    return dict(zip(listed["title"], map(open_result, listed["id"]), strict=True))


def check_claims(results):
    def claims_of(study):
        own = [result for result in results if result.stored.study == study]
        has_claims = STUDIES[study].has_module("claims")
        return STUDIES[study].module("claims").claims(own) if has_claims else []

    return findings.by_paper(claims_of)


def claim_on(results, words):
    claims = [c for claims in check_claims(results).values() for c in claims]
    return next(claim for claim in claims if words in claim.statement)


def test_every_tested_claim_has_a_baseline_and_a_view_of_its_study(gallery):
    for claims in check_claims(gallery.values()).values():
        for claim in claims:
            if claim.verdict != "not tested":
                shown = open_result(claim.parameters["result"])
                assert claim.baseline and at_path(claim.screen).study == shown.stored.study


def test_verdicts_follow_the_results(gallery):
    bert = gallery["bert-base-cased on wordnet4"]
    assert claim_on([bert], "NMI up to 0.94").verdict == "does not hold"
    bert.clustering["nmi"][5] = 0.9
    changed = claim_on([bert], "NMI up to 0.94")
    assert changed.verdict == "holds" and "0.90, in layer 6" in changed.finding
    assert claim_on([bert], "The first layer").verdict == "holds"
    bert.ranks[0] = bert.ranks[1]
    assert claim_on([bert], "The first layer").verdict == "does not hold"
    assert set(findings.count_verdicts(check_claims([]))) == {"not tested"}


def test_a_claim_of_several_cases_needs_all_to_hold():
    verdicts = [verdict_of_cases([True] * n + [False] * (4 - n)) for n in (4, 2, 1)]
    assert verdicts == ["holds", "holds in part", "does not hold"]
