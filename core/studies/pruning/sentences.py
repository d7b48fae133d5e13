"""What a search for a smaller model shows, in sentences computed from it."""

from typing import Any

import numpy as np

from ...figures.captions import layers_named
from ...figures.layer_costs import how_well_predicted
from ...measures.groups import name_layers
from .result import FEWEST_TO_ADVISE, PruningResult

LOSSES = {
    "perplexity": ("loss", "nats per token"),
    "agreement on neighbours": ("KL divergence from the whole model's neighbours", "nats per text"),
    "agreement on labels": (
        "total variation distance from the whole model's labels",
        "in probability",
    ),
    "agreement on scores": (
        "squared error from the whole model's scores",
        "shares of their variance",
    ),
}
"""By the held-out metric: the loss that chooses the layers, and its unit."""
_ENOUGH_PREDICTIONS, _ENOUGH_TEXTS = 1000, 64
_INDEX_WORKS = 0.97


def number(perplexity: float) -> str:
    if perplexity >= 1e6:
        return f"{perplexity:.0e}".replace("e+0", "e").replace("e+", "e")
    return f"{perplexity:,.{1 if perplexity < 1000 else 0}f}"


def measure_name(result: PruningResult, data: str) -> str:
    """As in "accuracy on tickets.csv"."""
    test, name = result.facts["test"], result.metric(data).name
    place = test["name"] if test and data == "test" else f"{data} text"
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
        f"With no repair, layer {costs.idxmin()} is the cheapest to drop, at {costs.min():+.3f} "
        f"{unit}, and layer {costs.idxmax()} the costliest, at {costs.max():+.2f}. "
        f"{how_well_predicted(table)}"
    )


def small_sample(result: PruningResult) -> list[str]:
    count, enough, unit = result.facts["texts"].get("held_out", 0), _ENOUGH_TEXTS, "held-out texts"
    if predictions := result.facts["predictions"]:
        count, enough, unit = min(predictions.values()), _ENOUGH_PREDICTIONS, "predicted tokens"
    if count >= enough:
        return []
    return [
        f"This rests on only {count:,} {unit}, so another sample could give other layers and other "
        "scores. Run it again with more text."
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
    """How one row of the `scores` compares with the whole model."""
    found, low, high, whole = (
        score(result, data, value)
        for value in (row["score"], row["low"], row["high"], result.whole(data))
    )
    name, interval = measure_name(result, data), f"95% interval {low} to {high}"
    if result.metric(data).name.startswith("agreement"):
        return f"its {name} is {found} ({interval})"
    if result.metric(data).name == "perplexity" or np.isnan(row["kept"]):
        return f"its {name} is {found} ({interval}), where the whole model's is {whole}"
    return (
        f"it keeps {row['kept']:.1%} of the whole model's {name} (it scores {found}, "
        f"{interval}, and the whole model {whole})"
    )


def _times(speed_up: float) -> str:
    return f"{speed_up:.{1 if speed_up >= 2 else 2}f} times as fast"


def outcome(result: PruningResult, count: int) -> str:
    """The speed and the quality of one size."""
    data = result.judged_on
    quality = _quality(result, result.scored(data).loc[count], data)
    return f"it is {_times(result.step(count)['speed_up'])}, and {quality}."


def size_name(result: PruningResult, count: int) -> str:
    return f"the model with {result.depth - count} of its {result.depth} layers"


def about_size(result: PruningResult, count: int) -> str:
    return f"With {result.depth - count} of its {result.depth} layers, {outcome(result, count)}"


def answer(result: PruningResult, keep: float) -> str:
    """Which model to take, if it must keep this share of the whole one's score."""
    data, count = result.judged_on, result.advised(keep)
    if not result.can_advise:
        return (
            f"With fewer than {FEWEST_TO_ADVISE} rows to score, no size can be advised. Give more "
            f"{'rows to test' if result.facts['test'] else 'text'}."
        )
    if (at := result.better_buy(keep)) is not None:
        stock = result.against().iloc[at]
        quality = _quality(result, result.scored(data, "stock").loc[at], data)
        return (
            f"The stock {stock['name']} is the better buy: it is {_times(stock['speed_up'])}, and "
            f"{quality}."
        )
    if count:
        return f"Take {size_name(result, count)}: {outcome(result, count)}"
    return (
        f"No smaller model is shown to keep {keep:.0%} of the quality. "
        f"{about_size(result, _closest(result))}"
    )


def count_for(result: PruningResult, keep: float) -> int:
    """The size to show for a share to keep: the advised one, or else the one that comes closest."""
    return result.advised(keep) or _closest(result)


def _closest(result: PruningResult) -> int:
    """The size that keeps the most."""
    return int(result.scored(result.judged_on)["kept_low"].fillna(0).nlargest(1).index[0])


def making(result: PruningResult, count: int) -> str:
    step, whole = result.step(count), result.sizes["parameters"][0]
    size = f"It has {_millions(step['parameters'])} parameters in place of {_millions(whole)}"
    if result.shares_one_block:
        size = "It is no smaller, since its layers share their weights"
    data = result.judged_on
    plain = score(result, data, result.scored(data, "unrepaired")["score"][count])
    repair = "The rest are not repaired"
    if step["repair"] != "none":
        repair = f"The rest are {step['repair']}; with no repair at all, the score would be {plain}"
    return f"Dropped: {layers_named(step['dropped'])}. {repair}. {size}."


def limits(result: PruningResult, count: int) -> list[str]:
    """What the score does not cover: other text, and an index that the whole model built."""
    lines = []
    if result.facts["test"]:
        quality = _quality(result, result.scored("held-out").loc[count], "held-out")
        lines.append(
            f"By a second measure, {quality}. That is {result.metric('held-out').meaning}."
        )
    if len(general := result.scored("general")):
        quality = _quality(result, general.loc[count], "general")
        lines.append(f"Away from text like yours it may do worse: {quality}.")
    if len(index := result.scored("index")):
        row, name = index.loc[count], result.metric("index").name
        advice = "Embed your documents again."
        if row["kept_low"] >= _INDEX_WORKS and result.can_advise:
            advice = "That index still works, though some of its results will change."
        lines.append(
            f"Against an index that the whole model built, its queries keep {row['kept']:.1%} of "
            f"the {name}. {advice}"
        )
    return lines


def stock_models(result: PruningResult) -> list[str]:
    data = result.judged_on
    rows = zip(
        result.against().to_dict("records"),
        result.scored(data, "stock").to_dict("records"),
        strict=True,
    )
    return [
        f"The stock {one['name']} is {_times(one['speed_up'])}, and {_quality(result, row, data)}."
        for one, row in rows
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
        f"The score is {measure_name(result, data)}: {result.metric(data).meaning}. The whole "
        f"model's is {score(result, data, result.whole(data))}.",
        *_table(result),
        *stock_models(result),
        f"To keep {keep:.0%} (--keep): {answer(result, keep)}",
        f"For {size_name(result, count)}: layerscope save-model {result.id} --drop {count} --to "
        "FOLDER",
        *limits(result, count),
        *small_sample(result),
        *untested(result),
    ]
