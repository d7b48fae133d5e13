"""From every candidate's outputs to the ranking, its baselines and each model's summary.

The highest of hundreds of scores is partly luck. So a choice is scored by cross-validation: it is
made on four fifths of the rows, and scored on the other fifth, for each fifth in turn.
"""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...measures.comparison import Comparison, Rule
from ...tasks.vectors import VectorTask
from .settings import MARGIN

_GAIN = ["gain", "gain_low", "gain_high"]


def _highest(among: np.ndarray) -> Rule:
    return lambda found: int(np.where(among, found.scores, -np.inf).argmax())


def _gains(found: Comparison, stock: pd.Series, columns: list[str]) -> pd.DataFrame:
    gains = (found.difference(one, own) for one, own in enumerate(stock))
    return pd.DataFrame([(gain.value, gain.low, gain.high) for gain in gains], columns=columns)


def score(
    task: VectorTask,
    candidates: pd.DataFrame,
    outputs: np.ndarray,
    lexical: Mapping[str, np.ndarray],
    seed: int,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Add scores to the `candidates`, and put the one to use first. They keep their index.

    Only a stock embedding, which nobody chose, is reported above the cross-validated score of the
    highest. `lexical` has the outputs of baselines that need no model, the usual one last. Also
    returns the facts for the manifest.
    """
    values, folds = np.array([task.score(one) for one in outputs]), task.folds_for(outputs)
    found, is_stock = task.compare(values, seed, folds), candidates["usual"].to_numpy()
    cross_validated = partial(found.cross_validated, values=values, folds=folds)
    stock = candidates["model"].map(candidates[is_stock].reset_index().set_index("model")["index"])
    table = candidates.assign(uncorrected=found.scores)
    second = task.compare([task.second_score(one) for one in outputs], seed)
    if name := task.second_metric:
        table = table.assign(**{name: second.scores})
        table = table.join(_gains(second, stock, [f"{name}_{one}" for one in _GAIN]))
    # A projection draws each class together, and so can raise agreement yet cost accuracy.
    eligible = ~table["projection"].to_numpy() | (second.scores >= second.scores[is_stock].max())
    highest = _highest(eligible)

    def as_good(own: Comparison) -> np.ndarray:
        top = highest(own)
        return own.no_worse_than(top, MARGIN) & second.no_worse_than(top, MARGIN) & eligible

    def cheapest_as_good(own: Comparison) -> int:
        """Of equally cheap ones, take a stock embedding, or else the highest."""
        return int(np.lexsort((-own.scores, ~is_stock, candidates["cost"], ~as_good(own)))[0])

    def score_of(own: Floats) -> float:
        return float(task.aggregate(own, np.ones((1, len(own))))[0])

    def earlier_over_last(model: int) -> dict[str, float] | None:
        """How far a model's best earlier layer is above its last, each in its best pooling."""
        is_own = (candidates["model"] == model) & (candidates["form"] == "standardised")
        layers = np.where(is_own, candidates["layer"], 0)
        is_last = layers == layers.max()
        if not (is_earlier := (layers > 0) & ~is_last).any():
            return None
        both = [cross_validated(_highest(own)) for own in (is_earlier, is_last)]
        return asdict(task.compare(both, seed).difference())

    top, first, ceiling = highest(found), cheapest_as_good(found), cross_validated(highest)
    is_capped = ~is_stock & (found.scores > score_of(ceiling))
    reported = [ceiling if capped else own for own, capped in zip(values, is_capped, strict=True)]
    if first != top and not is_stock[first]:
        reported[first] = min(reported[first], cross_validated(cheapest_as_good), key=score_of)
    baselines = {name: task.score(own) for name, own in lexical.items()}
    shown = task.compare([*reported, list(baselines.values())[-1]], seed)
    by_chance = task.chance(outputs[top], np.random.default_rng(seed))
    scores, (low, high), margin = shown.scores[:-1], shown.bounds[:, :-1], 1.96 * by_chance.std()
    low, high = np.minimum(low, scores - margin), np.maximum(high, scores + margin).clip(max=1)
    floor = -1 if task.metric == "spearman" else 0
    table = table.assign(score=scores, low=low.clip(floor), high=high, tied=as_good(found))
    order = [first, *(at for at in np.lexsort((-found.scores, -scores)) if at != first)]
    best_stock = _highest(is_stock)(found)
    return table.join(_gains(shown, stock, _GAIN)).iloc[order], {
        "baselines": {"chance": float(by_chance.mean())}
        | {name: score_of(own) for name, own in baselines.items()},
        "beats_chance": bool(low[top] > by_chance.mean()),
        "scored_rows": values.shape[1],
        "highest": order.index(top) + 1,
        "first_over_usual": asdict(shown.difference(first, best_stock)),
        "top_over_usual": asdict(shown.difference(top, best_stock)),
        "first_over_lexical": asdict(shown.difference(first, -1)),
        "earlier_over_last": list(map(earlier_over_last, candidates["model"].unique())),
    }
