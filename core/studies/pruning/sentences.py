"""What a search for a smaller model shows, in sentences computed from it."""

from typing import Any

import numpy as np

from ...figures.captions import layers_named
from ...figures.layer_costs import how_well_predicted
from ...measures.groups import name_layers
from .result import FEWEST_TO_ADVISE, PruningResult

LOSSES = {
    "perplexity": ("loss", "nats per token"),
    "agreement on neighbours": ("KL divergence from the original's neighbours", "nats per text"),
    "agreement on labels": (
        "total variation distance from the original's labels",
        "in probability",
    ),
    "agreement on scores": ("squared error from the original's scores", "shares of their variance"),
}
"""By the held-out metric: the loss that chooses the layers, and its unit."""
_ENOUGH_PREDICTIONS, _ENOUGH_TEXTS = 1000, 64
_INDEX_WORKS = 0.97
_TEXTS = {"held-out": "held-out text", "general": "everyday English"}
_REPAIRS = {
    "refitted": "refitted to make up for the missing ones",
    "distilled": "trained to imitate the original (distilled)",
}


def number(perplexity: float) -> str:
    if perplexity >= 1e6:
        return "over a million"
    return f"{perplexity:,.{1 if perplexity < 1000 else 0}f}"


def measure_name(result: PruningResult, data: str) -> str:
    """As in "accuracy on tickets.csv"."""
    test, name = result.facts["test"], result.metric(data).name
    place = test["name"] if test and data == "test" else _TEXTS[data]
    return f"{'masked-word ' if result.kind == 'masked' else ''}{name} on {place}"


def score(result: PruningResult, data: str, value: float) -> str:
    metric = result.metric(data)
    return number(value) if metric.name == "perplexity" else metric(value)


def _millions(parameters: int) -> str:
    return f"{parameters / 1e6:,.{0 if parameters > 1e7 else 2}f}\N{NO-BREAK SPACE}M"


def layer_costs(result: PruningResult) -> str:
    table = result.layers().set_index("layer")
    costs, unit = table["loss_increase"], LOSSES[result.facts["metric"]][1]
    if result.shares_one_block:
        return (
            "The layers share one block, so it makes no difference which of them goes. Dropping "
            f"one adds {costs.median():.2f} {unit}."
        )
    return (
        f"Layer {costs.idxmin()} is the one that the model misses least, and layer "
        f"{costs.idxmax()} the one that it misses most. {how_well_predicted(table)}"
    )


def small_sample(result: PruningResult) -> list[str]:
    count, enough, unit = result.facts["texts"].get("held_out", 0), _ENOUGH_TEXTS, "held-out texts"
    if predictions := result.facts["predictions"]:
        count, enough, unit = min(predictions.values()), _ENOUGH_PREDICTIONS, "predicted tokens"
    if count >= enough:
        return []
    return [
        f"Your text is short, with only {count:,} {unit}. Another sample could give other layers "
        "and other scores, so run it again with more text."
    ]


def untested(result: PruningResult) -> list[str]:
    if result.facts["test"] or not result.is_language_model:
        return []
    how = " To measure that here, add a test." if result.kind == "decoder" else ""
    return [
        "Perplexity is not task accuracy: a model can keep most of the one, and lose most of the "
        f"other. Try the smaller model on your own task.{how}"
    ]


def dominance(result: PruningResult) -> list[str]:
    if not (layers := result.layers().query("few_tokens")["layer"].tolist()):
        return []
    return [
        f"In {layers_named(layers)}, a few tokens with very long vectors hold over half of the "
        "variance, so CKA mostly describes those. The other measures count every token alike."
    ]


def _quality(result: PruningResult, row: Any, data: str) -> str:
    """How one row of the `scores` compares with the original, as in "keeps 98% of its ..."."""
    name, found = measure_name(result, data), score(result, data, row["score"])
    if result.metric(data).name.startswith("agreement"):
        return f"has {found} {name}"
    if result.metric(data).name == "perplexity" or np.isnan(row["kept"]):
        original = score(result, data, result.whole(data))
        return f"its {name} is {found}, against the original's {original}"
    return f"keeps {row['kept']:.1%} of the original's score ({name})"


def _outcome(result: PruningResult, speed_up: float, row: Any) -> str:
    quality = _quality(result, row, result.judged_on)
    return f"is {speed_up:.{1 if speed_up >= 2 else 2}f} times as fast, and {quality}."


def outcome(result: PruningResult, count: int) -> str:
    """The speed and the quality of one size."""
    row = result.scored(result.judged_on).loc[count]
    return _outcome(result, result.step(count)["speed_up"], row)


def _stock_outcome(result: PruningResult, at: int) -> str:
    row = result.scored(result.judged_on, "stock").loc[at]
    return _outcome(result, result.against()["speed_up"][at], row)


def layers_kept(result: PruningResult, count: int) -> str:
    return f"{result.depth - count} of {result.depth} layers"


def about_size(result: PruningResult, count: int) -> str:
    return f"With {layers_kept(result, count)} kept, the model {outcome(result, count)}"


def answer(result: PruningResult, keep: float) -> str:
    """Which model to take, if it must keep this share of the original's score."""
    if not result.can_advise:
        return (
            f"With fewer than {FEWEST_TO_ADVISE} rows to score, no size can be advised. Give more "
            f"{'rows to test' if result.facts['test'] else 'text'}."
        )
    if (at := result.better_buy(keep)) is not None:
        name = result.against()["name"][at]
        return f"Use the off-the-shelf {name} instead: it {_stock_outcome(result, at)}"
    if count := result.advised(keep):
        return f"Keep {layers_kept(result, count)}: that model {outcome(result, count)}"
    count = _closest(result)
    scores = result.scored(result.judged_on)
    kept, low = scores["kept"][count], scores["kept_low"][count]
    doubt = f" Allowing for noise, it may keep only {low:.1%}." if kept >= keep else ""
    return (
        f"No smaller model is sure to keep {keep:.0%} of the quality. The closest, with "
        f"{layers_kept(result, count)}, {outcome(result, count)}{doubt}"
    )


def count_for(result: PruningResult, keep: float) -> int:
    """The size to show for a share to keep: the advised one, or else the one that comes closest."""
    return result.advised(keep) or _closest(result)


def _closest(result: PruningResult) -> int:
    """The size that keeps the most."""
    return int(result.scored(result.judged_on)["kept_low"].fillna(0).nlargest(1).index[0])


def evidence(result: PruningResult, count: int) -> str:
    """What the score means, and how sure it is."""
    data, metric = result.judged_on, result.metric(result.judged_on)
    row: Any = result.scored(data).loc[count]
    found, low, high = (score(result, data, row[name]) for name in ("score", "low", "high"))
    test = result.facts["test"]
    rows = f", on the same {test['rows']:,} test rows" if test else ""
    original = f" The original scores {score(result, data, result.whole(data))}{rows}."
    return (
        f"{metric.title} measures {metric.meaning}. With {layers_kept(result, count)} it is "
        f"{found} (95% interval {low} to {high})."
        f"{'' if metric.name.startswith('agreement') else original}"
    )


def size(result: PruningResult, count: int) -> str:
    step, whole = result.step(count), result.sizes["parameters"][0]
    weight = f"It has {_millions(step['parameters'])} parameters, down from {_millions(whole)}"
    if result.shares_one_block:
        weight = "Its file is no smaller, since its layers share their weights"
    return f"{layers_kept(result, count)} kept; {layers_named(step['dropped'])} dropped. {weight}."


def repair(result: PruningResult, count: int) -> str:
    if (how := result.step(count)["repair"]) == "none":
        return "The remaining layers are unchanged."
    data = result.judged_on
    plain = score(result, data, result.scored(data, "unrepaired")["score"][count])
    return f"The remaining layers were {_REPAIRS[how]}. Without that, the score would be {plain}."


def second_measure(result: PruningResult, count: int) -> list[str]:
    if not result.facts["test"]:
        return []
    metric, row = result.metric("held-out"), result.scored("held-out").loc[count]
    quality = _quality(result, row, "held-out")
    return [f"{_as_sentence(quality)} That measures {metric.meaning}."]


def _as_sentence(quality: str) -> str:
    return f"Its {quality[4:]}." if quality.startswith("its ") else f"It {quality}."


def limits(result: PruningResult, count: int) -> list[str]:
    """What the score does not cover: other text, and an index that the original built."""
    lines = []
    if len(general := result.scored("general")):
        quality = _quality(result, general.loc[count], "general")
        lines.append(f"The smaller model may do worse on other text. {_as_sentence(quality)}")
    if len(index := result.scored("index")):
        row, advice = index.loc[count], "Embed your documents again with the smaller model."
        if row["kept_low"] >= _INDEX_WORKS and result.can_advise:
            advice = (
                "A search index that the original built still works, though some results change."
            )
        lines.append(
            f"{advice} Searching the original's vectors with the smaller model keeps "
            f"{row['kept']:.1%} of the quality."
        )
    return lines


def stock_models(result: PruningResult) -> list[str]:
    return [
        f"For comparison, the off-the-shelf {name} {_stock_outcome(result, at)}"
        for at, name in enumerate(result.against()["name"])
    ]


def _table(result: PruningResult) -> list[str]:
    data, curve = result.judged_on, result.curve()
    small, plain = result.scored(data), result.scored(data, "unrepaired")
    lines = [
        f"{'drop':>4}  {'speed':>6}  {'score':>7}  {'95% interval':>18}  {'kept':>6}  "
        f"{'unrepaired':>10}  layers dropped"
    ]
    for count, step in zip(curve.index, curve.to_dict("records"), strict=True):
        values = (*small.loc[count, ["score", "low", "high"]], plain["score"][count])
        found, low, high, unrepaired = (score(result, data, value) for value in values)
        lines.append(
            f"{count:>4}  {step['speed_up']:>5.2f}×  {found:>7}  {f'{low} to {high}':>18}  "
            f"{small['kept'][count]:>6.1%}  {unrepaired:>10}  {name_layers(step['dropped'])}"
            + (" (distilled)" if step["repair"] == "distilled" else "")
        )
    return lines


def summary(result: PruningResult) -> list[str]:
    data, keep = result.judged_on, result.settings.keep / 100
    count = count_for(result, keep)
    return [
        f"The score is {measure_name(result, data)}: {result.metric(data).meaning}. The "
        f"original's is {score(result, data, result.whole(data))}.",
        *_table(result),
        *stock_models(result),
        f"To keep {keep:.0%} of the quality (--keep): {answer(result, keep)}",
        f"To save the model with {layers_kept(result, count)}: layerscope save-model {result.id} "
        f"--drop {count} --to FOLDER",
        *second_measure(result, count),
        *limits(result, count),
        *small_sample(result),
        *untested(result),
    ]
