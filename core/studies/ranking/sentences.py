"""What a ranking shows, in sentences computed from it."""

import numpy as np
import pandas as pd

from ...measures.information import nmi
from ...models.options import OWN_POOLING
from ..items.result import SENSES_NOTE
from .result import RankingResult

POOLINGS = {
    "mean": "mean",
    "first": "first token",
    "last": "last token",
    "max": "maximum",
    "weighted": "weighted mean",
    "sqrt": "scaled sum",
    OWN_POOLING: "its own modules",
}
_LINES_PRINTED, _SHUFFLES = 10, 20


def name(result: RankingResult, choice: int) -> str:
    line = result.candidate(choice)
    return f"{line['name']}, layer {line['layer']}, {POOLINGS[line['pooling']]}"


def score(result: RankingResult, choice: int) -> str:
    line = result.candidate(choice)
    return (
        f"{line['score']:.1%} of a {result.unit}'s nearest neighbours share its label (95% "
        f"interval {line['low']:.1%} to {line['high']:.1%})"
    )


def _skips(result: RankingResult, choice: int = 1) -> str:
    depth = result.model_of(choice)["layers"]
    skipped = depth - result.candidate(choice)["layer"]
    return f"skips {skipped} of {depth} layers" if skipped else "skips no layer"


def advice(result: RankingResult) -> str:
    """What to use, how much better it is than the usual, and how much of its model it skips."""
    first, usual, facts = result.candidate(1), result.candidate(result.best_usual), result.facts
    if not facts["beats_chance"]:
        return (
            f"No candidate separates these labels: at best, {score(result, result.highest())}, "
            f"and chance gives {facts['baselines']['chance']:.1%}."
        )
    use = f"{name(result, 1)}: it {_skips(result)}, and scores {first['score']:.1%}"
    whose = "the best usual embedding" if len(result.names) > 1 else "the usual embedding"
    baseline = f"{whose} ({usual['name']}, {usual['score']:.1%})"
    if facts["first_over_usual"]["low"] > 0:
        return f"Use {use}, {100 * facts['first_over_usual']['value']:.1f} points above {baseline}."
    if facts["top_over_usual"]["low"] > 0:
        return (
            f"Use {use}, near {baseline}; choice {result.highest()} costs more, and beats that "
            f"usual embedding by {100 * facts['top_over_usual']['value']:.1f} points."
        )
    if result.best_usual == 1:
        return f"Nothing beats {whose} beyond noise, so use {use}."
    return f"Nothing beats {baseline} beyond noise; the cheapest tied candidate is {use}."


def baselines(result: RankingResult) -> str:
    found = result.facts["baselines"]
    tfidf = "TF-IDF" if result.unit == "text" else "TF-IDF of the contexts"
    return (
        f"The score is the share of a {result.unit}'s 10 nearest neighbours that have its label. "
        f"Chance gives {found['chance']:.1%}, and {tfidf} {found['tfidf']:.1%}."
    )


def ties(result: RankingResult) -> str:
    table, top = result.candidates, result.highest()
    if (tied := int(table["tied"].sum())) == 1:
        return (
            f"None of the other {len(table) - 1:,} candidates is tied with choice 1, judged "
            f"{result.unit} by {result.unit}, which is stricter than comparing their intervals."
        )
    highest = "also the highest" if top == 1 else f"the cheapest. The highest is choice {top}"
    return f"{tied:,} of {len(table):,} candidates are tied, within noise. Choice 1 is {highest}."


def correction(result: RankingResult) -> list[str]:
    """Say how much of the first score and the highest is put down to luck, if enough to show."""
    notes = []
    for choice in dict.fromkeys([1, result.highest()]):
        found, shown = (f"{result.candidate(choice)[key]:.1%}" for key in ("uncorrected", "score"))
        if found != shown:
            notes.append(
                f"Choice {choice} scored {found} but was picked from many, so it is shown as "
                f"{shown}: what such a pick scores on other rows."
            )
    return notes


def earlier_against_last(result: RankingResult) -> list[str]:
    """Say in which models an earlier layer beats the last, and by how many points."""
    outcomes: dict[str, list[str]] = {"beats": [], "loses to": [], "is within noise of": []}
    table = result.candidates
    for at, gain in enumerate(result.facts["earlier_over_last"]):
        if gain:
            depth = result.facts["models"][at]["layers"]
            best = result.highest((table["model"] == at) & (table["layer"] < depth))
            outcome = (
                "beats"
                if gain["low"] > 0
                else "loses to"
                if gain["high"] < 0
                else "is within noise of"
            )
            layer = f"layer {table['layer'][best]} of {depth}"
            outcomes[outcome].append(f"{result.names[at]} ({layer}, {100 * gain['value']:+.1f})")
    said = [f"{verb} the last in {', '.join(own)}" for verb, own in outcomes.items() if own]
    return [f"The best earlier layer {'. It '.join(said)}."] if said else []


def warnings(result: RankingResult) -> list[str]:
    found = [SENSES_NOTE] if result.facts["labels_are_senses"] else []
    if result.facts["beats_chance"] and result.facts["first_over_tfidf"]["low"] <= 0:
        found.append("Choice 1 does not beat TF-IDF beyond noise, and TF-IDF needs no model.")
    return found


def arrangement(result: RankingResult, choice: int) -> str:
    items = result.placed_items(choice)
    return (
        f"With {name(result, choice)}, {score(result, choice)}; chance gives "
        f"{result.facts['baselines']['chance']:.1%}. {result.unit.capitalize()}s that sit among "
        f"another label: {(items['among'] != '').sum():,} of {len(items):,}."
    )


def takeaway(result: RankingResult, choice: int) -> str:
    return (
        f"Embed new {result.unit}s with {name(result, choice)}, or save it as a model of its own. "
        f"It scores {result.candidate(choice)['score']:.1%}, where chance gives "
        f"{result.facts['baselines']['chance']:.1%}, and {_skips(result, choice)}."
    )


def clusters(result: RankingResult, choice: int) -> str:
    items, generator = result.placed_items(choice), np.random.default_rng(0)
    labels, found = pd.factorize(items["label"])[0], items["cluster"].to_numpy()
    chance = np.mean([nmi(generator.permutation(labels), found) for _ in range(_SHUFFLES)])
    return (
        f"k-means finds {len(set(found))} clusters without the labels. Their normalised mutual "
        f"information with the labels is {nmi(labels, found):.2f}; shuffled labels give "
        f"{chance:.2f}."
    )


def summary(result: RankingResult) -> list[str]:
    table = result.candidates
    shown = table[(table.index <= _LINES_PRINTED) | table["usual"]]
    lines = [
        f"{choice:>6}  {line['score']:>6.1%}  {line['low']:>6.1%} to {line['high']:<6.1%}  "
        + ", ".join([name(result, choice), *(mark for mark in ("tied", "usual") if line[mark])])
        for choice, line in zip(shown.index, shown.to_dict("records"), strict=True)
    ]
    return [
        advice(result),
        baselines(result),
        ties(result),
        *correction(result),
        *warnings(result),
        "choice   score      95% interval  candidate",
        *lines,
        f"For vectors: layerscope embed {result.id} TABLE --to vectors.npy",
        f"For the model: layerscope save-model {result.id} --to FOLDER",
    ]
