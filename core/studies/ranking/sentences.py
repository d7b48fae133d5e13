"""What a ranking shows, in sentences computed from it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...measures.information import nmi
from ...models.options import OWN_POOLING
from ...tasks import rows
from ..items.result import SENSES_NOTE
from . import cases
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
FORMS = {
    "stock": "These are the original model's own vectors.",
    "standardised": (
        "Each dimension is standardised by its mean and spread on the ranked rows. For text of "
        "another kind, rank again."
    ),
    "shortened": (
        "The vectors keep the directions in which the ranked rows vary most. For text of another "
        "kind, rank again."
    ),
    "projected": (
        "The vectors are projected to suit the ranked rows' task, and were scored only on rows "
        "that the projection was not fitted to. It discards what that task does not need, so it "
        "does not suit new classes or a general search."
    ),
}
BASELINES = {"chance": "Chance", "tfidf": "TF-IDF", "bm25": "BM25"}
SECOND_METRICS = {"accuracy": "accuracy of the nearest neighbour", "recall": "recall@10"}
_LINES_PRINTED, _SHUFFLES = 10, 20


def name(result: RankingResult, choice: int) -> str:
    line = result.candidate(choice)
    if line["form"] == "stock":
        return f"{line['name']} as it is"
    form = f", {line['form']}"
    if line["form"] != "standardised":
        form += f" to {line['width']} dimensions"
    return f"{line['name']}, layer {line['layer']}, {POOLINGS[line['pooling']]}{form}"


def understood(result: RankingResult) -> str:
    return f"{rows.understood(result.words, result.links, result.task, result.unit)}."


def score(result: RankingResult, choice: int) -> str:
    line, metric = result.candidate(choice), result.metric
    interval = f"95% interval {metric(line['low'])} to {metric(line['high'])}"
    return f"{metric(line['score'])} in {metric.name} ({interval})"


def _points(value: float, low: float, high: float) -> str:
    interval = "" if np.isnan(low) else f" (95% interval {100 * low:+.1f} to {100 * high:+.1f})"
    return f"{100 * value:+.1f} points{interval}"


def gains(result: RankingResult, choice: int) -> Iterator[str]:
    """Against the stock embedding of the same model, in each metric."""
    line, stock = result.candidate(choice), result.candidate(result.usual_of(choice))
    if not line["usual"]:
        gain = _points(line["gain"], line["gain_low"], line["gain_high"])
        yield f"Against the stock model's {result.metric(stock['score'])}, that is {gain}."
    for key in SECOND_METRICS.keys() & line.keys():
        gain = _points(*(line[f"{key}_gain{end}"] for end in ("", "_low", "_high")))
        against = "" if line["usual"] else f", against {stock[key]:.1%}: {gain}"
        yield f"Its {SECOND_METRICS[key]} is {line[key]:.1%}{against}."


def _skips(result: RankingResult, choice: int = 1) -> str:
    depth = result.model_of(choice)["layers"]
    skipped = depth - result.candidate(choice)["layer"]
    return f" It skips {skipped} of {depth} layers." if skipped else ""


def advice(result: RankingResult) -> str:
    """What to use, how much better it is than any stock model, and how much of its own it skips."""
    first, usual, facts = result.candidate(1), result.candidate(result.best_usual), result.facts
    metric = result.metric
    if not facts["beats_chance"]:
        return (
            f"No candidate does better than chance: the highest scores "
            f"{score(result, facts['highest'])}, and chance gives "
            f"{metric(facts['baselines']['chance'])}."
        )
    use = f"Use {name(result, 1)}. It scores {metric(first['score'])} in {metric.name}"
    whose = "the best stock model" if len(result.names) > 1 else "the stock model"
    baseline = f"{whose} ({usual['name']}, {metric(usual['score'])})"
    if facts["first_over_usual"]["low"] > 0:
        gain = 100 * facts["first_over_usual"]["value"]
        return f"{use}, {gain:.1f} points above {baseline}.{_skips(result)}"
    if facts["top_over_usual"]["low"] > 0:
        return (
            f"{use}, near {baseline}.{_skips(result)} Choice {facts['highest']} costs more, and "
            f"beats that stock model by {100 * facts['top_over_usual']['value']:.1f} points."
        )
    if result.best_usual == 1:
        return f"{use}, and nothing else is clearly better."
    return f"{use}, which is not clearly different from {baseline}.{_skips(result)}"


def baselines(result: RankingResult) -> str:
    metric, meaning = result.metric, result.metric.meaning
    if used := result.facts["neighbours_used"]:
        count = " to ".join(map(str, dict.fromkeys(used)))
        meaning = meaning.replace("row's", f"{result.unit}'s {count}")
    names = BASELINES | ({"tfidf": "TF-IDF of the contexts"} if result.unit == "word" else {})
    found = (f"{names[key]} {metric(value)}" for key, value in result.facts["baselines"].items())
    return f"{metric.title} is {meaning}. Baselines: {', '.join(found)}."


def ties(result: RankingResult) -> str:
    table, top, rule = result.candidates, result.facts["highest"], result.facts["as_good_if"]
    said = f"A candidate is as good as the highest if it is {rule}"
    if (tied := int(table["tied"].sum())) == 1:
        return f"{said}. That is shown for no other candidate, so choice 1 is the highest."
    highest = "also the highest" if top == 1 else f"the cheapest. The highest is choice {top}"
    return f"{said}. Of {len(table):,} candidates, {tied:,} are. Choice 1 is {highest}."


def correction(result: RankingResult) -> Iterator[str]:
    """Say how much of the first score and the highest is put down to luck, if enough to show."""
    for choice in dict.fromkeys([1, result.facts["highest"]]):
        line = result.candidate(choice)
        if (found := result.metric(line["uncorrected"])) != (shown := result.metric(line["score"])):
            yield (
                f"Choice {choice} scored {found} but was picked from many, so it is shown as "
                f"{shown}, its score under cross-validation."
            )


def earlier_against_last(result: RankingResult) -> list[str]:
    """Say in which models an earlier layer beats the last, and by how many points."""
    outcomes: dict[str, list[str]] = {"beats": [], "loses to": [], "is within noise of": []}
    table = result.candidates
    for at, gain in enumerate(result.facts["earlier_over_last"]):
        if gain:
            depth = result.facts["models"][at]["layers"]
            is_own = (table["model"] == at) & (table["form"] == "standardised")
            best = result.highest(is_own & (table["layer"] < depth))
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


def warnings(result: RankingResult, choice: int = 1) -> Iterator[str]:
    if result.facts["labels_are_senses"]:
        yield SENSES_NOTE
    if result.facts["beats_chance"] and result.facts["first_over_lexical"]["low"] <= 0:
        lexical = "BM25" if result.task == "retrieval" else "TF-IDF"
        yield f"Choice 1 is not clearly better than {lexical}, and {lexical} needs no model."
    if result.candidate(choice)["projection"]:
        yield "A projection suits only this task: it does not suit new classes or a general search."


def arrangement(result: RankingResult, choice: int) -> str:
    items = result.placed_items(choice)
    return (
        f"{name(result, choice)} scores {score(result, choice)}. {result.unit.capitalize()}s that "
        f"sit among another label: {(items['among'] != '').sum():,} of {len(items):,}."
    )


def changes(result: RankingResult, choice: int, table: pd.DataFrame) -> str:
    noun = cases.NOUNS[result.task]
    if result.candidate(choice)["usual"]:
        return (
            f"This is {name(result, choice)}, so there is nothing to compare it with. Here are its "
            f"{len(table):,} {noun}, with those that it does worst on first."
        )
    found = cases.outcomes(table)
    return (
        f"Against the stock model, {name(result, choice)} does better on {len(found['gained']):,} "
        f"of the {len(table):,} {noun}, and worse on {len(found['lost']):,}."
    )


def takeaway(result: RankingResult, choice: int) -> str:
    return (
        f"Embed new {result.unit}s with {name(result, choice)}, or save it as a model of its own. "
        f"It scores {score(result, choice)}.{_skips(result, choice)}"
    )


def clusters(result: RankingResult, choice: int) -> str:
    items, generator = result.placed_items(choice), np.random.default_rng(0)
    labels, found = pd.factorize(items["label"])[0], items["cluster"].to_numpy()
    chance = np.mean([nmi(generator.permutation(labels), found) for _ in range(_SHUFFLES)])
    return (
        f"There are {len(set(found))} clusters, found without the labels. Their normalised mutual "
        f"information with the labels is {nmi(labels, found):.2f}; shuffled labels give "
        f"{chance:.2f}."
    )


def summary(result: RankingResult) -> list[str]:
    table, metric = result.candidates, result.metric
    shown = table[(table.index <= _LINES_PRINTED) | table["usual"]]
    tied = set(table.index[table["tied"]]) - {result.facts["highest"]}
    second = next((key for key in SECOND_METRICS if key in table), "")
    lines = [
        f"{choice:>6}  {metric(line['score']):>6}  {metric(line['low']):>6} to "
        f"{metric(line['high']):<6}  {f'{line[second]:>8.1%}  ' if second else ''}"
        f"{name(result, choice)}{' (as good as the highest)' if choice in tied else ''}"
        for choice, line in zip(shown.index, shown.to_dict("records"), strict=True)
    ]
    role = " --role document" if result.task == "retrieval" else ""
    return [
        understood(result),
        advice(result),
        *gains(result, 1),
        baselines(result),
        ties(result),
        *correction(result),
        *warnings(result),
        f"choice   score      95% interval  {f'{second:>8}  ' if second else ''}candidate",
        *lines,
        f"For vectors: layerscope embed {result.id} TABLE --to vectors.npy{role}",
        f"For the model: layerscope save-model {result.id} --to FOLDER",
    ]
