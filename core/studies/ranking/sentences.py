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
    "stock": "These are the model's own vectors, unchanged.",
    "standardised": (
        "Each dimension is rescaled by its mean and spread in your data. For text of another kind, "
        "rank again."
    ),
    "shortened": (
        "The vectors keep the directions in which your data varies most. For text of another kind, "
        "rank again."
    ),
    "projected": (
        "Its projection is a small linear layer, trained on this task and scored on rows that it "
        "had not seen. Do not use it for new classes or for a general search."
    ),
}
BASELINES = {"chance": "Chance", "tfidf": "TF-IDF", "bm25": "BM25"}
SECOND_METRICS = {"accuracy": "nearest-neighbour accuracy", "recall": "recall@10"}
_LINES_PRINTED, _SHUFFLES = 10, 20


def form_of(result: RankingResult, choice: int) -> str:
    """As in "layer 10, projected"."""
    line = result.candidate(choice)
    return "unchanged" if line["form"] == "stock" else f"layer {line['layer']}, {line['form']}"


def name(result: RankingResult, choice: int) -> str:
    line = result.candidate(choice)
    if line["form"] == "stock":
        return f"{line['name']} (unchanged)"
    pooling = POOLINGS[line["pooling"]] + ("" if line["pooling"] == OWN_POOLING else " pooling")
    width = "" if line["form"] == "standardised" else f" to {line['width']} dimensions"
    return f"layer {line['layer']} of {line['name']} ({pooling}, {line['form']}{width})"


def _short_name(result: RankingResult, choice: int) -> str:
    line = result.candidate(choice)
    if line["form"] == "stock":
        return f"{line['name']} as it is"
    return (
        f"layer {line['layer']} of {line['name']}"
        + {
            "standardised": "",
            "shortened": f", shortened to {line['width']} dimensions",
            "projected": " plus a projection trained on this task",
        }[line["form"]]
    )


def understood(result: RankingResult) -> str:
    return f"{rows.understood(result.words, result.links, result.task, result.unit)}."


def _is_corrected(result: RankingResult, choice: int) -> bool:
    line = result.candidate(choice)
    return result.metric(line["uncorrected"]) != result.metric(line["score"])


def _value(result: RankingResult, choice: int) -> str:
    """A corrected score is not a count of anything."""
    shown = result.metric(result.candidate(choice)["score"])
    return f"an estimated {shown}" if _is_corrected(result, choice) else shown


def score(result: RankingResult, choice: int) -> str:
    line, metric = result.candidate(choice), result.metric
    interval = f"95% interval {metric(line['low'])} to {metric(line['high'])}"
    return f"{_value(result, choice)} in {metric.name} ({interval})"


def _points(value: float, low: float, high: float) -> str:
    interval = "" if np.isnan(low) else f" (95% interval {100 * low:+.1f} to {100 * high:+.1f})"
    return f"{100 * value:+.1f} points{interval}"


def gains(result: RankingResult, choice: int) -> Iterator[str]:
    """Against the same model unchanged, in each metric."""
    line, stock = result.candidate(choice), result.candidate(result.usual_of(choice))
    if not line["usual"]:
        gain = _points(line["gain"], line["gain_low"], line["gain_high"])
        yield f"Unchanged, the model scores {result.metric(stock['score'])}: a change of {gain}."
    for key in SECOND_METRICS.keys() & line.keys():
        gain = _points(*(line[f"{key}_gain{end}"] for end in ("", "_low", "_high")))
        against = "" if line["usual"] else f", against {stock[key]:.1%}: a change of {gain}"
        yield f"Its {SECOND_METRICS[key]} is {line[key]:.1%}{against}."


def advice(result: RankingResult) -> str:
    """What to use, and how it compares with the best unchanged model."""
    facts, metric = result.facts, result.metric
    if not facts["beats_chance"]:
        return (
            f"No model does better than chance: the best scores {score(result, facts['highest'])}, "
            f"and chance gives {metric(facts['baselines']['chance'])}."
        )
    use = f"Use {_short_name(result, 1)}: its {metric.name} is {_value(result, 1)}"
    whose = "the best unchanged model" if len(result.names) > 1 else "the unchanged model"
    usual = _value(result, result.best_usual)
    if facts["first_over_usual"]["low"] > 0:
        return f"{use}, against {usual} for {whose}."
    if facts["top_over_usual"]["low"] > 0:
        highest = metric(result.candidate(facts["highest"])["score"])
        return f"{use}, and the highest of all is {highest}, which costs more to run."
    if result.best_usual == 1:
        return f"{use}, and nothing that we tried is clearly better."
    costs = result.candidates["cost"]
    saving = ", for less computing" if costs[1] < costs[result.best_usual] else ""
    return f"{use}, about the same as {whose} ({usual}){saving}."


def makeup(result: RankingResult, choice: int) -> str:
    line, depth = result.candidate(choice), result.model_of(choice)["layers"]
    return (
        f"{line['name']}, with {line['layer']} of its {depth} layers. Each vector has "
        f"{line['width']} dimensions. {FORMS[line['form']]}"
    )


def baselines(result: RankingResult) -> str:
    metric, meaning = result.metric, result.metric.meaning
    if used := result.facts["neighbours_used"]:
        count = " to ".join(map(str, dict.fromkeys(used)))
        meaning = meaning.replace("row's", f"{result.unit}'s {count}")
    names = BASELINES | {"chance": "chance"}
    names |= {"tfidf": "TF-IDF of the contexts"} if result.unit == "word" else {}
    found = (f"{names[key]} {metric(value)}" for key, value in result.facts["baselines"].items())
    return f"{metric.title} is {meaning}. With no model: {', '.join(found)}."


def ties(result: RankingResult) -> str:
    table, top = result.candidates, result.facts["highest"]
    tried = f"Of the {len(table):,} candidates"
    if top == 1:
        return f"{tried}, the advised one scores highest."
    return (
        f"{tried}, the highest is {name(result, top)}, at {_value(result, top)}. We advise the "
        f"fastest one that is {result.facts['as_good_if']}."
    )


def correction(result: RankingResult, choice: int = 1) -> Iterator[str]:
    if _is_corrected(result, choice):
        line = result.candidate(choice)
        yield (
            f"It scored {result.metric(line['uncorrected'])} on these rows, but the best of many "
            f"tries is partly luck. Cross-validation puts it at {result.metric(line['score'])}."
        )


def earlier_against_last(result: RankingResult) -> list[str]:
    """Say in which models an earlier layer beats the last, and by how many points."""
    outcomes: dict[str, list[str]] = {"better than": [], "worse than": [], "level with": []}
    table = result.candidates
    for at, gain in enumerate(result.facts["earlier_over_last"]):
        if gain:
            depth = result.facts["models"][at]["layers"]
            is_own = (table["model"] == at) & (table["form"] == "standardised")
            best = result.highest(is_own & (table["layer"] < depth))
            outcome = "better than" if gain["low"] > 0 else "level with"
            outcome = "worse than" if gain["high"] < 0 else outcome
            layer = f"layer {table['layer'][best]} of {depth}"
            outcomes[outcome].append(
                f"{result.names[at]} ({layer}, {100 * gain['value']:+.1f} points)"
            )
    said = [
        f"is {verb} the last layer in {', '.join(own)}" for verb, own in outcomes.items() if own
    ]
    return [f"Without a projection, the best earlier layer {'. It '.join(said)}."] if said else []


def warnings(result: RankingResult) -> Iterator[str]:
    if result.facts["labels_are_senses"]:
        yield SENSES_NOTE
    if result.facts["beats_chance"] and result.facts["first_over_lexical"]["low"] <= 0:
        lexical = "BM25" if result.task == "retrieval" else "TF-IDF"
        yield f"No model is clearly needed here: {lexical}, which counts words, does about as well."


def arrangement(result: RankingResult, choice: int) -> str:
    items = result.placed_items(choice)
    return (
        f"For {(items['among'] != '').sum():,} of the {len(items):,} {result.unit}s, most of the "
        "nearest neighbours have another label."
    )


def changes(result: RankingResult, choice: int, table: pd.DataFrame) -> str:
    noun = cases.NOUNS[result.task]
    if result.candidate(choice)["usual"]:
        return (
            f"This is {_short_name(result, choice)}, so there is no change to show. Here are its "
            f"{len(table):,} {noun}, the worst first."
        )
    found = cases.outcomes(table)
    return (
        f"This embedding does better than the unchanged model on {len(found['gained']):,} of the "
        f"{len(table):,} {noun}, and worse on {len(found['lost']):,}."
    )


def takeaway(result: RankingResult, choice: int) -> str:
    return f"Turn a table of {result.unit}s into vectors, using {_short_name(result, choice)}."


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
        *correction(result),
        *gains(result, 1),
        baselines(result),
        ties(result),
        makeup(result, 1),
        *warnings(result),
        f"choice   score      95% interval  {f'{second:>8}  ' if second else ''}candidate",
        *lines,
        f"For vectors: layerscope embed {result.id} TABLE --to vectors.npy{role}",
        f"For the model: layerscope save-model {result.id} --to FOLDER",
    ]
