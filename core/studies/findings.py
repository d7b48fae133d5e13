"""Every claim, by study."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from ..export.contents import Result
from .attention import claims as attention
from .claim import ANSWERED, VERDICTS, Claim
from .depth import claims as depth
from .layers import claims as layers
from .questions import ANSWERS

_CHECKS: dict[str, Any] = {"layers": layers, "attention": attention, "depth": depth}
Ledger = dict[str, list[Claim]]


def ledger(results: Sequence[Result]) -> Ledger:
    return {
        study: [
            *check.claims([result for result in results if result.stored.study == study]),
            *ANSWERS[study](results),
        ]
        for study, check in _CHECKS.items()
    }


def tally(found: Ledger) -> dict[str, int]:
    """How many of the papers' claims get each verdict."""
    counts = Counter(claim.verdict for claims in found.values() for claim in claims)
    return {name: counts[name] for name in VERDICTS if counts[name] and name != ANSWERED}


def table(found: Ledger) -> pd.DataFrame:
    return pd.DataFrame(
        {"study": study, "claim": claim.says, "verdict": claim.verdict, "ours": claim.ours}
        | {"control": claim.control}
        | {"link": claim.screen and f"/{claim.screen}?{urlencode(claim.view, doseq=True)}"}
        for study, claims in found.items()
        for claim in claims
    )
