"""The claims of Vanni, Longrée and Mayaffre, put to our results on their three corpora."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...papers import published
from ..claim import Claim, by_share, untested
from ..depth.verdicts import UNTESTED
from .result import AttentionResult
from .settings import TOP, WINDOWS, Architecture

_HIGH_R, _NARROW = 0.8, (1, 2)
_SAYS = (
    f"Attention correlates with co-occurrence above {_HIGH_R}, in every corpus and window.",
    "The correlation is highest in narrow windows, of 1 or 2 words.",
    "Most of what attention holds is co-occurrence.",
)


def _as_in_paper(results: Sequence[AttentionResult]) -> dict[str, AttentionResult]:
    """For each of the paper's corpora, the longest training of the paper's model."""
    usual = vars(Architecture()) | {"top": TOP}
    fitting = [r for r in results if r.catalogue_entry and usual.items() <= r.arguments.items()]
    fitting.sort(key=lambda result: result.arguments["steps"])
    by_name = {result.arguments["corpus"][0]: result for result in fitting}
    return {name: by_name[name] for name in published()["attention"]["pearson"] if name in by_name}


def claims(results: Sequence[AttentionResult]) -> Iterator[Claim]:
    if not (chosen := _as_in_paper(results)):
        yield from (untested(says, "one of the paper's corpora") for says in _SAYS)
        return
    first, *others = (result.id for result in chosen.values())
    view: dict[str, str | list[str]] = {"result": first, "compare": others}
    raw, residual = (
        pd.concat({name: r.correlations(range(r.top), measure) for name, r in chosen.items()})
        for measure in ("pearson", "residual")
    )

    def peaks(table: pd.DataFrame, source: str) -> dict[str, int]:
        return {name: WINDOWS[table.loc[name][source].to_numpy().argmax()] for name in chosen}

    def listed(values: dict[str, int] | dict[str, float], form: str = "") -> str:
        return ", ".join(f"{value:{form}} ({name})" for name, value in values.items())

    high = raw["attention"] > _HIGH_R
    yield Claim(
        _SAYS[0],
        by_share(high),
        f"r runs from {raw['attention'].min():.2f} to {raw['attention'].max():.2f}, and is above "
        f"{_HIGH_R} in {high.sum()} of {len(high)} cases.",
        f"An untrained model gives {raw['untrained'].min():.2f} to {raw['untrained'].max():.3f}, "
        f"and word frequency alone {raw['frequency'].min():.2f} to {raw['frequency'].max():.3f}.",
        "attention-frequency",
        view,
    )
    yield Claim(
        _SAYS[1],
        by_share(window in _NARROW for window in peaks(raw, "attention").values()),
        f"It peaks at window {listed(peaks(raw, 'attention'))}.",
        f"An untrained model's peaks at window {listed(peaks(raw, 'untrained'))}.",
        "attention-frequency",
        view,
    )
    shares = {
        source: {name: residual.loc[name][source].max() ** 2 for name in chosen}
        for source in ("attention", "untrained")
    }
    yield Claim(
        _SAYS[2],
        by_share(share > 0.5 for share in shares["attention"].values()),
        "With word frequency removed, the best window's counts account for "
        f"{listed(shares['attention'], '.0%')} of its variance.",
        f"For an untrained model: {listed(shares['untrained'], '.0%')}.",
        "attention-frequency",
        view | {"measure": "residual"},
    )
    yield Claim(
        "The map of attention groups words by grammatical class.",
        UNTESTED,
        "These corpora have no grammatical tags, so read the map and judge. The map of a CoNLL-U "
        "corpus is coloured and scored by part of speech.",
        screen="attention-map",
        view={"result": first},
    )
