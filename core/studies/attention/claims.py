"""The claims of Vanni, Longrée and Mayaffre, checked against our results on public corpora."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...models.loading.checkpoints import short_name
from ...papers import published
from ...wording import counted
from ..claim import ANSWERED, FAILS, HOLDS, NOISE, Claim, Link, untested, verdict_of_cases
from ..phrases import listed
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
        "{:+z.0f} ± {:.0f}".format(*(100 * share for share in classes.lead_over(other)))
        for other in ("counts", "untrained")
    )
    return Claim(
        statement,
        HOLDS if lead > margin else FAILS if lead < -margin else NOISE,
        f"{sentences.word_classes(classes)} The corpus is {_TAGGED_CORPUS}.",
        f"{sentences.word_class_baselines(classes)} Attention's leads over them are {over_counts} "
        f"and {over_untrained} points.",
        "attention-map",
        {"result": result.id, "window": str(classes.window)},
    )


def _pretrained_question(result: AttentionResult) -> Claim:
    table = result.correlations(result.top_words, "residual")
    window = WINDOWS[table["attention"].fillna(-1).to_numpy().argmax()]
    heads = result.head_table(result.top_words, "residual", window)["r"]
    return Claim(
        f"Does the attention of a pretrained model, {short_name(result.model or '')}, follow "
        f"co-occurrence in {result.manifest['input']['name']}?",
        ANSWERED,
        f"Allowing for word frequency, they correlate at {table['attention'].max():.2f}, for the "
        f"{len(result.top_words)} commonest words within {counted(window, 'token')} of each other. "
        f"Single heads run from {heads.min():.2f} to {heads.max():.2f}.",
        f"The same model, untrained, gives {table['untrained'][window]:.2f} in that window, and "
        f"{table['untrained'].max():.2f} in the window that suits it best.",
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

    def by_corpus(values: dict[str, int] | dict[str, float], number_format: str = "") -> str:
        each = (
            f"{value:{number_format}} for {name.capitalize()}" for name, value in values.items()
        )
        return listed(each)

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
        f"In these authors' texts, the best window is {by_corpus(peaks(raw, 'attention'))}.",
        f"For an untrained model, it is {by_corpus(peaks(raw, 'untrained'))}.",
        "attention-frequency",
        link,
    )
    shares = {
        source: {name: residual.loc[name][source].max() ** 2 for name in chosen}
        for source in ("attention", "untrained")
    }
    is_learned = any(shares["attention"][name] > shares["untrained"][name] for name in chosen)
    not_learned = "" if is_learned else ". So this is not something that the model learns"
    yield Claim(
        _STATEMENTS[2],
        verdict_of_cases(share > 0.5 for share in shares["attention"].values()),
        "Allowing for word frequency, the share of attention that co-occurrence explains is "
        f"{by_corpus(shares['attention'], '.0%')}.",
        f"In an untrained model it explains {by_corpus(shares['untrained'], '.0%')}{not_learned}.",
        "attention-frequency",
        link | {"measure": "residual"},
    )
