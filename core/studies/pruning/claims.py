"""Two questions about redundant layers, answered from the searches on public text."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...figures.layer_costs import correlations
from ...models.loading.checkpoints import short_name
from ..claim import ANSWERED, Claim, Link
from . import sentences
from .result import RULES, PruningResult

_CORPUS, _FEWEST_LAYERS = "semcor", 8
_OFTEN = 0.25  # If every rule loses at more than this share of the budgets, none can be relied on.
_THIRDS = ("first", "middle", "last")


def claims(results: Sequence[PruningResult]) -> Iterator[Claim]:
    """Each model counts once, by its largest sample."""
    usable = [r for r in results if r.settings.corpus == [_CORPUS] and r.depth >= _FEWEST_LAYERS]
    usable = [result for result in usable if result.is_language_model]
    usable.sort(key=lambda result: (result.settings.sample, result.id))
    by_name = {short_name(result.facts["model"]["name"]): result for result in usable}
    if found := dict(sorted(by_name.items(), key=lambda item: (-item[1].depth, item[0]))):
        yield _alike_can_go(found)
        yield _deepest_are_redundant(found)


def _span(values: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.2f}" for value in (min(values), max(values))))


def _alike_can_go(found: dict[str, PruningResult]) -> Claim:
    results = list(found.values())
    whole = [correlations(result.layers())[0] for result in results]
    inner = [correlations(result.layers()[1:-1])[0] for result in results]
    choices = pd.concat(result.choices for result in results)
    is_worse = (choices["excess_low"] > 0).groupby(choices["method"])
    rules = ", ".join(
        f"{is_worse.sum()[rule]} by {name[0].lower()}{name[1:]}" for rule, name in RULES.items()
    )
    answer = "Not reliably" if is_worse.mean()[list(RULES)].min() > _OFTEN else "Mostly"
    return Claim(
        "Are the layers that look alike the ones that can go?",
        ANSWERED,
        f"{answer}. In {len(results)} models, how much a layer is missed has a rank correlation of "
        f"{_span(whole)} with how much it changes its input (block influence). We tried "
        f"{is_worse.count()['cka']} sizes, with no repair. Choosing layers by similarity did "
        f"clearly worse than trying them out in {rules}.",
        f"Without the first and last layers the correlation is "
        f"{_span(inner)}. Random choices are worse in {is_worse.mean()['random']:.0%} of cases.",
        "pruning-costs",
        {"result": results[0].id},
        {name: {"result": result.id} for name, result in found.items()},
    )


def _cheapest_third(result: PruningResult) -> str:
    """Which third of the inner layers has the lowest median cost."""
    thirds = np.array_split(result.layers()["loss_increase"].to_numpy()[1:-1], 3)
    return _THIRDS[int(np.argmin([np.median(third) for third in thirds]))]


def _deepest_are_redundant(found: dict[str, PruningResult]) -> Claim:
    thirds = {name: _cheapest_third(result) for name, result in found.items()}
    places = [
        f"the {third} third in {', '.join(name for name in thirds if thirds[name] == third)}"
        for third in _THIRDS
        if third in thirds.values()
    ]
    steps = {name: result.step(result.most) for name, result in found.items()}
    worse = sum(step["deepest"] > step["random"] for step in steps.values())
    figures = "; ".join(
        f"{name} {' against '.join(sentences.number(step[key]) for key in ('deepest', 'random'))}"
        for name, step in steps.items()
    )
    answer = {0: "No", len(found): "Yes"}.get(list(thirds.values()).count("last"), "In some models")
    links: dict[str, Link] = {name: {"result": result.id} for name, result in found.items()}
    return Claim(
        "Are the deepest layers the most redundant?",
        ANSWERED,
        f"{answer}. The cheapest inner layers to drop are {'; '.join(places)}. Dropping the "
        f"deepest but the last is worse than dropping at random in {worse} of {len(found)} models.",
        f"Perplexity at the largest cut, for the deepest against random layers: {figures}.",
        "pruning-costs",
        next(iter(links.values())),
        links,
    )
