"""The claims of Vanni, Longrée and Mayaffre, checked against our results on public corpora."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...papers import published
from ..claim import ANSWERED, FAILS, HOLDS, NOISE, Claim, Link, untested, verdict_of_cases
from . import sentences
from .analysis import paired_maps
from .analysis.word_classes import class_agreement
from .result import AttentionResult
from .settings import WINDOWS

_HIGH_R, _NARROW = 0.8, (1, 2)
_TAGGED_CORPUS = "semcor"
_STATEMENTS = (
    f"Attention correlates with co-occurrence above {_HIGH_R}, in every corpus and window.",
    "The correlation is highest in narrow windows, of 1 or 2 words.",
    "Co-occurrence explains most of attention.",
)


def _like_their_model(results: Sequence[AttentionResult]) -> dict[str, AttentionResult]:
    """For each catalogue corpus, find the longest training of a model like that of Vanni et al."""
    allowed = {"corpus", "steps", "seed", "softmax", "precision"}
    fitting = [r for r in results if r.catalogue_entry and set(r.settings.non_default()) <= allowed]
    fitting.sort(key=lambda result: result.manifest["settings"]["steps"])
    return {result.manifest["input"]["sources"][0]: result for result in fitting}


def _as_in_paper(results: Sequence[AttentionResult]) -> dict[str, AttentionResult]:
    by_name = _like_their_model(results)
    return {name: by_name[name] for name in published()["attention"]["pearson"] if name in by_name}


def claims(results: Sequence[AttentionResult]) -> Iterator[Claim]:
    yield from _published_claims(results)
    yield _word_classes(_like_their_model(results).get(_TAGGED_CORPUS))
    yield from (_pretrained_question(result) for result in results if result.model)


def _word_classes(result: AttentionResult | None) -> Claim:
    statement = "The map of attention groups words by grammatical class."
    if not result or not (
        classes := class_agreement(paired_maps.without_outliers(result, result.closest_window)[0])
    ):
        return untested(statement, f"a model trained on {_TAGGED_CORPUS}")
    lead, margin = classes.lead_over("chance")
    over_counts, over_untrained = (
        "{:+z.0%} ± {:.0%}".format(*classes.lead_over(other)) for other in ("counts", "untrained")
    )
    return Claim(
        statement,
        HOLDS if lead > margin else FAILS if lead < -margin else NOISE,
        f"{sentences.word_classes(classes)} The corpus is {_TAGGED_CORPUS}.",
        f"Attention's lead over the co-occurrence map is {over_counts}, and over the untrained "
        f"model's {over_untrained}.",
        "attention-map",
        {"result": result.id, "window": str(classes.window)},
    )


def _pretrained_question(result: AttentionResult) -> Claim:
    table = result.correlations(result.top_words, "residual")
    window = WINDOWS[table["attention"].fillna(-1).to_numpy().argmax()]
    heads = result.head_table(result.top_words, "residual", window)["r"]
    return Claim(
        f"Does a pretrained model's attention follow co-occurrence? ({result.title})",
        ANSWERED,
        f"With frequency removed, all heads together reach r = {table['attention'].max():.2f}, at "
        f"window {window}. Single heads run from {heads.min():.2f} to {heads.max():.2f}.",
        f"Untrained, it gives {table['untrained'][window]:.2f} there, and at best "
        f"{table['untrained'].max():.2f}.",
        "attention-heads",
        {"result": result.id, "window": str(window)},
    )


def _published_claims(results: Sequence[AttentionResult]) -> Iterator[Claim]:
    if not (chosen := _as_in_paper(results)):
        yield from (untested(one, "a corpus of Vanni et al.") for one in _STATEMENTS)
        return
    first, *others = (result.id for result in chosen.values())
    link: Link = {"result": first, "compare": others}
    raw, residual = (
        pd.concat({name: r.correlations(r.top_words, measure) for name, r in chosen.items()})
        for measure in ("pearson", "residual")
    )

    def peaks(table: pd.DataFrame, source: str) -> dict[str, int]:
        return {name: WINDOWS[table.loc[name][source].to_numpy().argmax()] for name in chosen}

    def listed(values: dict[str, int] | dict[str, float], number_format: str = "") -> str:
        return ", ".join(f"{value:{number_format}} ({name})" for name, value in values.items())

    high = raw["attention"] > _HIGH_R
    yield Claim(
        _STATEMENTS[0],
        verdict_of_cases(high),
        f"r runs from {raw['attention'].min():.2f} to {raw['attention'].max():.2f}, and is above "
        f"{_HIGH_R} in {high.sum()} of {len(high)} cases.",
        f"An untrained model gives {raw['untrained'].min():.2f} to {raw['untrained'].max():.3f}, "
        f"and word frequency alone {raw['frequency'].min():.2f} to {raw['frequency'].max():.3f}.",
        "attention-frequency",
        link,
    )
    yield Claim(
        _STATEMENTS[1],
        verdict_of_cases(window in _NARROW for window in peaks(raw, "attention").values()),
        f"It peaks at window {listed(peaks(raw, 'attention'))}.",
        f"An untrained model's peaks at window {listed(peaks(raw, 'untrained'))}.",
        "attention-frequency",
        link,
    )
    shares = {
        source: {name: residual.loc[name][source].max() ** 2 for name in chosen}
        for source in ("attention", "untrained")
    }
    yield Claim(
        _STATEMENTS[2],
        verdict_of_cases(share > 0.5 for share in shares["attention"].values()),
        "With word frequency removed, the best window's counts account for "
        f"{listed(shares['attention'], '.0%')} of attention's variance.",
        f"For an untrained model: {listed(shares['untrained'], '.0%')}. Where that is as high, the "
        "share is no sign of learning.",
        "attention-frequency",
        link | {"measure": "residual"},
    )
