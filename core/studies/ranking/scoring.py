"""From every candidate's neighbours to the ranking, its baselines and each model's summary."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...measures.labels import Labelling
from ...measures.selection import Contest, cheapest_tied, highest_among, standings


def score(
    candidates: pd.DataFrame, neighbours: Integers, tfidf: Integers, items: Labelling, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Add scores to the `candidates`, and put them in order. They keep their index.

    Also returns the facts for the manifest: the `baselines`, and the comparisons of `Facts`.
    """
    contest, is_usual = Contest(neighbours, items, seed), candidates["usual"].to_numpy()
    ranked = standings(contest, cheapest_tied(candidates["cost"].to_numpy(), is_usual))
    intervals = pd.DataFrame(asdict(contest.interval(shares)) for shares in ranked.shares)
    table = candidates.join(intervals.rename(columns={"value": "score"}))
    table = table.assign(tied=ranked.tied, uncorrected=contest.scores)

    usual = ranked.shares[highest_among(is_usual)(contest.scores, ranked.tied)]
    first, top = ranked.shares[ranked.order[0]], ranked.shares[int(contest.scores.argmax())]
    facts = {
        "baselines": {"chance": contest.chance, "tfidf": float(contest.shares_of(tfidf).mean())},
        "beats_chance": ranked.beats_chance,
        "scored_rows": contest.shares.shape[1],
        "first_over_usual": asdict(contest.difference(first, usual)),
        "top_over_usual": asdict(contest.difference(top, usual)),
        "first_over_tfidf": asdict(contest.difference(first, contest.shares_of(tfidf))),
        "earlier_over_last": [
            _earlier_over_last(contest, candidates, model) for model in candidates["model"].unique()
        ],
    }
    return table.iloc[ranked.order], facts


def _earlier_over_last(contest: Contest, candidates: pd.DataFrame, model: int) -> Any:
    """How far a model's best earlier layer is above its last, each in its best pooling."""
    layers = np.where(candidates["model"] == model, candidates["layer"], 0)
    is_last = layers == layers.max()
    if not (is_earlier := (layers > 0) & ~is_last).any():
        return None
    earlier, last = (contest.cross_validated(highest_among(own)) for own in (is_earlier, is_last))
    return asdict(contest.difference(earlier, last))
