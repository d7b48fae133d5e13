"""Sweeps that differ only in their number of steps, and how a comparison moves between them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...store.stored import StoredResult
from .analysis.choosing import design_key, design_name, trained
from .analysis.noise import Difference
from .result import DepthResult, is_sweep

_SAME_TEXT = ("train", "dev", "test", "too_long", "vocabulary", "copy_bleu")


def _all_but_the_steps(result: DepthResult, pair: str) -> tuple[object, ...]:
    recipe = result.facts["recipe"] | {"steps": None, "epochs": None}
    return recipe, [result.pairs.get(pair, {}).get(name) for name in _SAME_TEXT]


def related(
    result: DepthResult,
    pair: str,
    stored: Iterable[StoredResult],
    read: Callable[[StoredResult], DepthResult] = DepthResult,
) -> list[DepthResult]:
    """List this sweep, then the others of the same text and recipe, whatever their steps."""
    others = (read(one) for one in stored if is_sweep(one) and one.id != result.id)
    wanted = _all_but_the_steps(result, pair)
    return [result, *(one for one in others if _all_but_the_steps(one, pair) == wanted)]


def by_budget(sweeps: Sequence[DepthResult], pair: str) -> pd.DataFrame:
    """A row for each trained `design` and number of `steps`, from the sweep with most seeds."""
    tables = []
    for sweep in sweeps:
        designs = trained(sweep.scores.designs_of(pair))
        keys = [design_key(design) for _, design in designs.iterrows()]
        tables.append(designs.assign(design=keys, steps=sweep.steps(pair)))
    best = pd.concat(tables).sort_values("seeds", ascending=False, kind="stable")
    best = best.drop_duplicates(["design", "steps"])
    return best.sort_values(["encoder", "decoder", "norm", "steps"], ignore_index=True)


def design_names(table: pd.DataFrame) -> dict[str, str]:
    """Name each design of a `by_budget` table, by its key."""
    return {design["design"]: design_name(design) for _, design in table.iterrows()}


@dataclass(frozen=True)
class Trend:
    """One design's test BLEU minus another's, by number of steps, the fewest first."""

    differences: dict[int, Difference]

    @property
    def change(self) -> tuple[float, float] | None:
        """How the difference moved between the two longest budgets, with its 95% margin.

        None with one budget. The two margins are added as if they were independent.
        """
        if len(self.differences) < 2:
            return None
        *_, before, last = self.differences.values()
        return last.value - before.value, float(np.hypot(last.margin, before.margin))

    @property
    def is_moving(self) -> bool:
        """Whether it changed by more than noise, which cannot be told without a second seed."""
        if self.change is None or not self.has_seed_noise:
            return False
        return abs(self.change[0]) > self.change[1]

    @property
    def has_seed_noise(self) -> bool:
        return all(one.seed_margin is not None for one in list(self.differences.values())[-2:])


def trend(sweeps: Sequence[DepthResult], pair: str, one: str, other: str) -> Trend:
    """Compare two designs, given by their keys, at each budget where one sweep trained both."""
    found: dict[int, tuple[int, Difference]] = {}
    for sweep in sweeps:
        scores = sweep.scores
        designs = {design_key(d): d for _, d in trained(scores.designs_of(pair)).iterrows()}
        if one in designs and other in designs:
            first, second = scores.of(designs[one]), scores.of(designs[other])
            steps, seeds = sweep.steps(pair), len(first) + len(second)
            if steps not in found or seeds > found[steps][0]:
                found[steps] = seeds, scores.difference(first, second)
    return Trend({steps: found[steps][1] for steps in sorted(found)})


def best_followed(table: pd.DataFrame) -> list[str]:
    """Order the designs of `by_budget`: those with most budgets, then most seeds, then the best."""
    designs = table.groupby("design", sort=False).agg(
        budgets=("steps", "size"), seeds=("seeds", "sum"), score=("dev_bleu", "first")
    )
    return designs.sort_values(["budgets", "seeds", "score"], ascending=False).index.tolist()
