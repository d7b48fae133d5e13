"""Li and Luo's four findings, each tested as a few comparisons between our models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...claim import FAILS, HOLDS, NOISE, UNTESTED
from ..cells import NORMS, Depths
from .noise import Difference, Scores

SMALL = 2.0
"""In BLEU points: a smaller difference is slight, and a larger one is sharp."""
Relation = Literal["higher", "sharply higher", "slightly higher", "level", "no higher"]


@dataclass(frozen=True)
class Test:
    """A claimed `relation` of `one` to `other`: between their means, or their `best` on dev."""

    statement: str
    one: Sequence[Depths]
    relation: Relation
    other: Sequence[Depths]
    best: bool = False


_ABOVE_6 = range(7, 13)
FINDINGS: dict[int, list[Test]] = {
    1: [
        Test(
            "best at 3 or 4",
            [(3, 3), (4, 4)],
            "higher",
            [(n, n) for n in range(1, 13) if n not in (3, 4)],
            best=True,
        ),
        Test("sharp fall above 6", [(6, 6)], "sharply higher", [(n, n) for n in _ABOVE_6]),
    ],
    2: [
        Test("flat up to 6", [(n, 6) for n in (4, 5, 6)], "level", [(n, 6) for n in (1, 2, 3)]),
        Test("best at 3", [(3, 6)], "higher", [(n, 6) for n in range(1, 13) if n != 3], best=True),
        Test("sharp fall above 6", [(6, 6)], "sharply higher", [(n, 6) for n in _ABOVE_6]),
    ],
    3: [
        Test("rises quickly up to 6", [(6, 6)], "sharply higher", [(6, 1)]),
        Test("then slightly", [(6, n) for n in _ABOVE_6], "slightly higher", [(6, 6)]),
    ],
    4: [Test("no further gain", [(3, n) for n in _ABOVE_6], "no higher", [(3, 6)])],
}
# The range of differences in which each claim is true.
_TRUE_WITHIN: dict[Relation, tuple[float, float]] = {
    "higher": (0, 100),
    "sharply higher": (SMALL, 100),
    "slightly higher": (0, SMALL),
    "level": (-SMALL, SMALL),
    "no higher": (-100, 0),
}


def verdict(difference: Difference, relation: Relation) -> str:
    """A claim holds if the whole interval supports it, and fails if none of it does.

    With no second seed there is no verdict, since the interval would be too narrow.
    """
    if difference.seed_margin is None:
        return UNTESTED
    least, most = _TRUE_WITHIN[relation]
    low, high = difference.value - difference.margin, difference.value + difference.margin
    if least <= low and high <= most:
        return HOLDS
    return FAILS if high < least or low > most else NOISE


def overall(verdicts: Sequence[str]) -> str:
    return next(one for one in (UNTESTED, FAILS, NOISE, HOLDS) if one in verdicts)


def _side(cells: pd.DataFrame, depths: Sequence[Depths], best: bool) -> pd.DataFrame:
    """Select the models of these depths that trained, or only the `best` design's on dev."""
    shapes, dev = cells[["encoder", "decoder"]].to_numpy(), cells["dev_bleu"].to_numpy()
    trained = cells["status"].to_numpy() != "failed"
    each = (np.flatnonzero(trained & (shapes == one).all(axis=1)) for one in depths)
    found = [seeds for seeds in each if len(seeds)]
    if best and found:
        found = [max(found, key=lambda seeds: dev[seeds].mean())]
    return cells.iloc[[int(row) for seeds in found for row in seeds]]


def _name(cells: pd.DataFrame) -> str:
    names = list(dict.fromkeys(f"{e}+{d}" for e, d in cells[["encoder", "decoder"]].to_numpy()))
    return names[0] if len(names) == 1 else f"mean of {names[0]} to {names[-1]}"


def _run(test: Test, scores: Scores, by_norm: dict[str, pd.DataFrame]) -> dict[str, object]:
    """Run a test on post-norm models, as Li and Luo do, once all of them are scored.

    Those that failed to train are left out. If a side then has none, pre-norm models stand in.
    """
    post = by_norm["post"]
    if not {*test.one, *test.other} <= set(zip(post["encoder"], post["decoder"], strict=True)):
        return {}
    for norm, own in by_norm.items():
        one, other = (_side(own, side, test.best) for side in (test.one, test.other))
        if len(one) and len(other):
            found = scores.difference(one, other)
            stand_in = " (in pre-norm, as post-norm failed to train)" if norm == "pre" else ""
            return {
                "verdict": verdict(found, test.relation),
                "comparison": f"{_name(one)} minus {_name(other)}{stand_in}",
                "difference": found.value,
                "margin": found.margin,
                "first": _name(one),
                "second": _name(other),
                "norm": norm,
            }
    return {"comparison": "its post-norm models failed to train; add them in pre-norm"}


def verdicts(scores: Scores, pair: str) -> pd.DataFrame:
    cells = scores.cells[scores.cells["pair"] == pair]
    by_norm = {norm: cells[cells["norm"] == norm] for norm in NORMS}
    rows = [
        {"experiment": experiment, "finding": test.statement, "verdict": UNTESTED}
        | _run(test, scores, by_norm)
        for experiment, tests in FINDINGS.items()
        for test in tests
    ]
    columns = ["experiment", "finding", "verdict", "comparison", "difference", "margin"]
    return pd.DataFrame(rows, columns=[*columns, "first", "second", "norm"])
