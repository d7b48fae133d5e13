"""Every study's claims, grouped by paper."""

from collections import Counter
from collections.abc import Callable, Iterable
from urllib.parse import urlencode

import pandas as pd

from .claim import ANSWERED, VERDICTS, Claim
from .registry import STUDIES

Findings = dict[str, list[Claim]]


def by_paper(claims_of: Callable[[str], Iterable[Claim]]) -> Findings:
    """Gather the claims of each study, by its name. Our own questions follow a paper's claims."""
    found: Findings = {}
    for study in STUDIES.values():
        claims = found.setdefault(study.paper, [])
        claims += claims_of(study.name)
        claims.sort(key=lambda claim: claim.verdict == ANSWERED)
    return found


def count_verdicts(found: Findings) -> dict[str, int]:
    """Count how many of the papers' claims get each verdict."""
    counts = Counter(claim.verdict for claims in found.values() for claim in claims)
    return {name: counts[name] for name in VERDICTS if counts[name] and name != ANSWERED}


def table(found: Findings) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "study": paper,
            "claim": claim.statement,
            "verdict": claim.verdict,
            "ours": claim.finding,
            "control": claim.baseline,
            "link": claim.screen and f"/{claim.screen}?{urlencode(claim.parameters, doseq=True)}",
        }
        for paper, claims in found.items()
        for claim in claims
    )
