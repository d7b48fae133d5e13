"""How well each layer separates the labels: by neighbours, by k-means, and in several models."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from ....figures import captions, marks
from ....figures.encodings import (
    DASHED,
    DOTTED,
    OWN_FILL,
    SOLID,
    Dash,
    colour_by,
    layer_axis,
    layer_table,
    line_styles,
    tooltips,
)
from ....figures.figure import Figure
from ....figures.palette import ACCENT, CATEGORIES, INK, NEUTRAL
from ....measures.effort import NEIGHBOURS
from ....measures.groups import runs
from ....measures.stack import Cut
from ..other_models import SCORES, on_common_rows
from ..result import LayersResult

_WIDTH, _HEIGHT = 465, 320
_IN_TOOLTIPS = {
    **SCORES,
    "agreement": SCORES["neighbours"],
    "ami": "AMI",
    "low": "95% from",
    "high": "95% to",
    "lowest": "band from",
    "highest": "band to",
    "chance": "shuffled labels",
    "group_mean": "the group's mean",
}
_Series = dict[str, tuple[Any, str, Dash]]
"""Under each name, its values by layer, a colour and a dash."""


def _numbers(*columns: str) -> list[alt.Tooltip]:
    return [alt.Tooltip(f"{name}:Q", title=_IN_TOOLTIPS[name], format=".4f") for name in columns]


def _lines(result: LayersResult, series: _Series, title: str) -> list[Any]:
    table = pd.DataFrame({"layer": result.layers} | {k: v[0] for k, v in series.items()})
    table = table.melt("layer", var_name="series", value_name="score")
    colour, dash = line_styles({name: own[1:] for name, own in series.items()}, columns=2)
    y = alt.Y("score:Q", scale=alt.Scale(domain=[min(0, table["score"].min()), 1]), title=title)
    base = alt.Chart(table).encode(layer_axis(result.layers), y, colour)
    tooltip = tooltips("layer:Q", alt.Tooltip("series:N", title="line"), score=".4f")
    return [base.mark_line().encode(dash), base.mark_circle(size=120, opacity=0).encode(tooltip)]


def _scored_layers(table: pd.DataFrame, score: str, low: str, high: str, *more: str) -> list[Any]:
    """A band, and a dot for each layer, with a ring if it is `best_or_tied`."""
    base = alt.Chart(table).encode(alt.X("layer:Q"), alt.Y(f"{score}:Q"))
    tooltip = tooltips("layer:Q", "group:N", *_numbers(score, low, high, *more))
    return [
        marks.band(base, low, high, color=INK),
        marks.ring(base.transform_filter(alt.datum.best_or_tied)),
        marks.dots(base, 70).encode(OWN_FILL, tooltip),
    ]


def neighbours_by_layer(result: LayersResult, cut: Cut) -> Figure:
    scores = result.neighbours
    columns = {name: scores[name] for name in ("agreement", "low", "high", "chance")}
    table = layer_table(cut).assign(**columns, best_or_tied=scores["tied"])
    shuffled = "Shuffled within each word" if result.labels_are_senses else "Shuffled labels"
    series = {
        "Neighbour agreement": (scores["agreement"], INK, SOLID),
        shuffled: (scores["chance"], NEUTRAL, DOTTED),
    }
    layers = _lines(result, series, f"Share of neighbours with the {result.unit}'s label")
    layers += _scored_layers(table, *columns)
    title = f"Do a {result.unit}'s neighbours share its label?"
    chart = marks.plot(layers, _WIDTH, _HEIGHT, title, "Band: 95% interval. Rings: best or tied")
    caption = (
        f"Neighbour agreement by layer: the share of a {result.unit}'s {NEIGHBOURS} nearest "
        "neighbours that have its label. Band: 95% interval. Rings: the best layer, and those "
        f"tied with it. Dotted baseline: {shuffled.lower()}. Colours: {captions.groups_of(cut)}."
    )
    return Figure("neighbours", "Neighbour agreement", chart, table.drop(columns="colour"), caption)


def _group_means(table: pd.DataFrame, cut: Cut) -> list[Any]:
    """A bar for each run of a group's layers, with its number if that fits."""
    by_layer = table.set_index("layer")
    means = pd.DataFrame(
        {"left": first - 0.45, "right": last + 0.45, "middle": (first + last) / 2}
        | by_layer.loc[first, ["group", "group_mean", "colour"]].to_dict()
        for group in cut.groups
        for first, last in runs(group)
    )
    box = alt.X("left:Q"), alt.X2("right:Q"), alt.Y("group_mean:Q"), alt.Y2Datum(0)
    bars = alt.Chart(means).mark_rect(opacity=0.25)
    roomy = alt.Chart(means[(means["right"] - means["left"]) * _WIDTH / len(table) > 22])
    numbers = roomy.mark_text(fontSize=11, baseline="bottom", dy=-22)
    return [
        bars.encode(*box, OWN_FILL, tooltips("group:N", *_numbers("group_mean"))),
        numbers.encode(alt.X("middle:Q"), alt.YDatum(0), alt.Text("group_mean:Q", format=".2f")),
    ]


def nmi_by_layer(result: LayersResult, cut: Cut) -> Figure:
    scores = result.clustering
    table = layer_table(cut).assign(
        nmi=scores["nmi"].mean(axis=1),
        lowest=scores["nmi"].min(axis=1),
        highest=scores["nmi"].max(axis=1),
        ami=scores["ami"].mean(axis=1),
        chance=scores["chance"],
        best_or_tied=scores["tied"],
    )
    table["group_mean"] = table.groupby("group")["nmi"].transform("mean")
    series = {
        "NMI, as published": (table["nmi"], INK, SOLID),
        "Adjusted for chance (AMI)": (table["ami"], NEUTRAL, DASHED),
        "Shuffled labels": (table["chance"], NEUTRAL, DOTTED),
    }
    if residuals := result.residuals:
        table["split_removed"] = residuals["nmi"].mean(axis=1)
        table["split_removed_chance"] = residuals["chance"]
        name = "Standardised" if result.unit == "text" else "Corrected for subword splitting"
        series[name] = (table["split_removed"], ACCENT, SOLID)
    layers = [
        *_group_means(table, cut),
        *_lines(result, series, "Normalised mutual information (NMI)"),
        *_scored_layers(table, "nmi", "lowest", "highest", "ami"),
    ]
    subtitle = "Band: range over seeds. Bars: group means. Rings: best or tied"
    chart = marks.plot(layers, _WIDTH, _HEIGHT, "Do k-means clusters match the labels?", subtitle)
    removed = "" if result.unit == "text" else ", with subword split and first position removed"
    blue = f" Blue: on standardised vectors{removed}." if residuals else ""
    caption = (
        "Normalised mutual information (NMI) between the labels and k-means clusters of each "
        "layer's raw vectors. Band: range over seeds. Rings: the best layer, and those tied with "
        f"it. Dashed: adjusted for chance. Dotted baseline: shuffled labels.{blue} Bars: the means "
        f"of {captions.groups_of(cut)}."
    )
    return Figure("nmi", "NMI by layer", chart, table.drop(columns="colour"), caption)


def confounds(result: LayersResult) -> Figure:
    scores, unit, alone = result.clustering, result.unit, ""
    series = {"label": (scores["nmi"].mean(axis=1), INK, SOLID)}
    for (trait, name), at in zip(result.traits.items(), (5, 4, 3), strict=False):
        series[name] = (scores[f"follows_{trait}"].mean(axis=1), CATEGORIES[at], SOLID)
    if "whole_words" in scores:
        series[f"label, unsplit {unit}s alone"] = (scores["whole_words"].mean(axis=1), INK, DOTTED)
        alone = " Dotted: the unsplit ones, clustered alone."
    subtitle = f"NMI of the same clusters with other traits of the {unit}s"
    layers = _lines(result, series, "NMI")
    chart = marks.plot(
        layers, _WIDTH, _HEIGHT, "What else do the k-means clusters track?", subtitle
    )
    table = pd.DataFrame({"layer": result.layers} | {k: v[0] for k, v in series.items()})
    traits = ", ".join(result.traits.values())
    caption = (
        "Normalised mutual information (NMI) of each layer's k-means clusters with the labels, "
        f"and with other traits of the {unit}s: {traits}. Lines are means over seeds.{alone}"
    )
    return Figure("confounds", "What else the clusters follow", chart, table, caption)


def _short_names(results: Sequence[LayersResult]) -> dict[str, str]:
    """Drop the shared word set from the titles. The end of the id tells equal ones apart."""
    names = {
        result.id: result.title.replace(f" on {result.manifest['input']['name']}", "", 1)
        for result in results
    }
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key[-4:]})" for key, name in names.items()}


def models_compared(results: Sequence[LayersResult], score: str) -> Figure | None:
    """Plot one of the `SCORES`. None if the results have no labelled word in common."""
    if (table := on_common_rows(results, score)).empty:
        return None
    names = _short_names(results)
    table.insert(0, "model", table["result"].map(names))
    x = layer_axis(results[0].layers)
    if len({tuple(result.layers) for result in results}) > 1:
        axis = alt.Axis(format=".0%", tickCount=5)
        x = alt.X("depth:Q", title="Layer, as a share of the model's depth", axis=axis)
    y = alt.Y(f"{score}:Q", scale=alt.Scale(domain=[0, 1]), title=SCORES[score])
    colour = colour_by("model", list(names.values()), columns=3, labelLimit=170)
    base = alt.Chart(table).encode(x, y, colour)
    numbers = _numbers(score, "lowest", "highest", "chance")
    layers = [
        marks.band(base, "lowest", "highest"),
        base.mark_line(strokeDash=DOTTED, strokeWidth=1).encode(alt.Y("chance:Q")),
        base.mark_line(),
        marks.dots(base, 40).encode(tooltips("model:N", "layer:Q", *numbers)),
    ]
    bands = "range over seeds" if score == "nmi" else "95% intervals"
    scored = f"{table['words'][0]:,} labelled {results[0].unit}s that all of them can read"
    subtitle = [f"On the {scored}", f"Bands: {bands}. Dotted: shuffled labels"]
    chart = marks.plot(layers, _WIDTH + 75, _HEIGHT + 30, "Models compared", subtitle)
    caption = (
        f"{SCORES[score]} by layer, for each model in the legend, on the {scored}. Bands: {bands}. "
        "The dotted baselines have shuffled labels."
    )
    return Figure(f"{score}-by-model", "Models compared", chart, table, caption)
