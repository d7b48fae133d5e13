"""From every candidate's neighbours to the ranking, its baselines and each model's summary.

The highest of hundreds of scores is partly luck. So a choice is scored by cross-validation: it is
made on four fifths of the items, and scored on the other fifth, for each fifth in turn.
"""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...measures.comparison import Rule
from ...measures.labels import Labelling
from ...tasks.labels import NeighbourAgreement


def _highest(among: np.ndarray) -> Rule:
    return lambda scores, _: int(np.where(among, scores, -np.inf).argmax())


def score(
    candidates: pd.DataFrame, neighbours: Integers, tfidf: Integers, items: Labelling, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Add scores to the `candidates`, and put the one to use first. They keep their index.

    None is reported above the cross-validated score of the highest. If the one to use is another,
    it is not reported above that of its own rule either. Also returns the facts for the manifest.
    """
    task, generator = NeighbourAgreement(items), np.random.default_rng(seed)
    neighbours, is_usual = neighbours[:, task.queries], candidates["usual"].to_numpy()
    values, by_tfidf = task.score(neighbours), task.score(tfidf[task.queries])
    top = int(values[..., 0].sum(axis=1).argmax())
    shuffled, folds = task.by_chance(neighbours[top], generator), task.folds(neighbours, generator)
    found = task.compare(values, seed, folds)
    cross_validated = partial(found.cross_validated, values=values, folds=folds)

    def cheapest_tied(scores: Floats, tied: np.ndarray) -> int:
        """Of equally cheap ones, take a usual embedding, or else the highest."""
        return int(np.lexsort((-scores, ~is_usual, candidates["cost"], ~tied))[0])

    def with_intervals(reported: list[Floats]) -> pd.DataFrame:
        """None is narrower than shuffled labels make it: mutual neighbours are not independent."""
        own, margin = task.compare(reported, seed), 1.96 * shuffled.std()
        low, high = own.bounds
        low, high = np.minimum(low, own.scores - margin), np.maximum(high, own.scores + margin)
        return pd.DataFrame({"score": own.scores, "low": low, "high": high}).clip(0, 1)

    def difference(one: Floats, other: Floats) -> dict[str, float]:
        return asdict(task.compare([one, other], seed).difference())

    def earlier_over_last(model: int) -> dict[str, float] | None:
        """How far a model's best earlier layer is above its last, each in its best pooling."""
        layers = np.where(candidates["model"] == model, candidates["layer"], 0)
        is_last = layers == layers.max()
        if not (is_earlier := (layers > 0) & ~is_last).any():
            return None
        return difference(*(cross_validated(_highest(own)) for own in (is_earlier, is_last)))

    ceiling = cross_validated(_highest(np.ones(len(values), bool)))
    beats_chance = bool(with_intervals([ceiling])["low"][0] > shuffled.mean())
    tied = found.tied | (not beats_chance)
    first, lower = cheapest_tied(found.scores, tied), partial(min, key=lambda own: own[:, 0].sum())
    reported = [lower(own, ceiling) for own in values]
    if first != top:
        reported[first] = lower(reported[first], cross_validated(cheapest_tied))
    table = candidates.join(with_intervals(reported)).assign(tied=tied, uncorrected=found.scores)
    order = [first, *(at for at in np.argsort(-found.scores, kind="stable") if at != first)]
    usual = reported[_highest(is_usual)(found.scores, tied)]
    return table.iloc[order], {
        "baselines": {"chance": float(shuffled.mean()), "tfidf": float(by_tfidf[:, 0].mean())},
        "beats_chance": beats_chance,
        "scored_rows": len(task.rows),
        "first_over_usual": difference(reported[first], usual),
        "top_over_usual": difference(reported[top], usual),
        "first_over_tfidf": difference(reported[first], by_tfidf),
        "earlier_over_last": list(map(earlier_over_last, candidates["model"].unique())),
    }
