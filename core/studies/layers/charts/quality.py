"""How well each layer's k-means clusters match the labels, and what else they match."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import captions, palette
from ....figures.chart import Chart, layered
from ....figures.encodings import layer_axis, layer_table, legend_below
from ....figures.figure import Figure
from ....measures.groups import runs
from ....measures.stack import Cut
from ..result import LayersResult

WIDTH, HEIGHT = 465, 320
SOLID, DASHED, DOTTED = [1, 0], [6, 3], [2, 3]


def lines(
    result: LayersResult, series: dict[str, tuple[np.ndarray, str, list[int]]], title: str
) -> Any:
    """Each series is its values by layer, a colour and a dash."""
    table = pd.concat(
        pd.DataFrame({"layer": result.layers, "series": name, "score": values})
        for name, (values, _, _) in series.items()
    )
    _, colours, dashes = zip(*series.values(), strict=True)
    legend = legend_below(columns=2, symbolType="stroke", labelLimit=200)
    base = Chart(table).encode(
        x=alt.X("layer:Q", **layer_axis(result.layers, WIDTH)),
        y=alt.Y("score:Q", scale=alt.Scale(domain=[min(0, table["score"].min()), 1]), title=title),
        color=alt.Color("series:N", scale=palette.scale(list(series), colours), legend=legend),
    )
    dash = alt.Scale(domain=list(series), range=list(dashes))
    drawn = base.mark_line().encode(
        strokeDash=alt.StrokeDash("series:N", scale=dash, legend=legend)
    )
    tooltip = ["layer:Q", "series:N", alt.Tooltip("score:Q", format=".4f")]
    return drawn + base.mark_circle(size=120, opacity=0).encode(tooltip=tooltip)


def _score_table(result: LayersResult, cut: Cut) -> pd.DataFrame:
    scores = result.clustering
    table = layer_table(cut).assign(
        nmi=scores["nmi"].mean(axis=1),
        lowest=scores["nmi"].min(axis=1),
        highest=scores["nmi"].max(axis=1),
        ami=scores["ami"].mean(axis=1),
        chance=scores["chance"],
        best_or_tied=scores["tied"],
    )
    return table.assign(group_mean=table.groupby("group")["nmi"].transform("mean"))


def nmi_by_layer(result: LayersResult, cut: Cut) -> Figure:
    table = _score_table(result, cut)
    series = {
        "NMI, as published": (table["nmi"].to_numpy(), palette.INK, SOLID),
        "Adjusted for chance (AMI)": (table["ami"].to_numpy(), palette.NEUTRAL, DASHED),
        "Shuffled labels": (table["chance"].to_numpy(), palette.NEUTRAL, DOTTED),
    }
    if residuals := result.residuals:
        table["split_removed"] = residuals["nmi"].mean(axis=1)
        table["split_removed_chance"] = residuals["chance"]
        name = "Standardised" if result.unit == "text" else "Subword split removed"
        series[name] = (table["split_removed"].to_numpy(), palette.ACCENT, SOLID)
    by_layer = table.set_index("layer")
    means = pd.DataFrame(
        {"left": first - 0.45, "right": last + 0.45, "middle": (first + last) / 2}
        | by_layer.loc[first, ["group", "group_mean", "colour"]].to_dict()
        for group in cut.groups
        for first, last in runs(group)
    )
    fill = alt.Fill("colour:N", scale=None)
    bars = Chart(means).encode(tooltip=["group:N", alt.Tooltip("group_mean:Q", format=".4f")])
    roomy = Chart(means[(means["right"] - means["left"]) * WIDTH / len(table) > 22])
    numbers = [alt.Tooltip(f"{n}:Q", format=".4f") for n in ("nmi", "lowest", "highest", "ami")]
    base = Chart(table).encode(x="layer:Q")
    chart = layered(
        bars.mark_rect(opacity=0.25).encode(
            x="left:Q", x2="right:Q", y="group_mean:Q", y2=alt.Y2Datum(0), fill=fill
        ),
        roomy.mark_text(fontSize=11, baseline="bottom", dy=-22).encode(
            x="middle:Q", y=alt.YDatum(0), text=alt.Text("group_mean:Q", format=".2f")
        ),
        base.mark_area(color=palette.INK, opacity=0.18).encode(y="lowest:Q", y2="highest:Q"),
        lines(result, series, "Normalised mutual information (NMI)"),
        base.transform_filter(alt.datum.best_or_tied)
        .mark_point(size=190, stroke=palette.INK, strokeWidth=1.5, opacity=1)
        .encode(y="nmi:Q"),
        base.mark_circle(size=70, opacity=1).encode(
            y="nmi:Q", fill=fill, tooltip=["layer:Q", "group:N", *numbers]
        ),
    )
    subtitle = "Band: range over seeds. Bars: group means. Rings: best or tied"
    title = alt.Title("Do k-means clusters match the labels?", subtitle=subtitle)
    sized = chart.properties(width=WIDTH, height=HEIGHT, title=title)
    removed = "" if result.unit == "text" else ", with subword split and first position removed"
    blue = f" Blue: on standardised vectors{removed}." if residuals else ""
    caption = (
        "Normalised mutual information (NMI) between the labels and k-means clusters of each "
        "layer's raw vectors. Band: range over seeds. Rings: the best layer, and those tied with "
        f"it. Dashed: adjusted for chance. Dotted baseline: shuffled labels.{blue} Bars: the means "
        f"of {captions.groups_of(cut)}."
    )
    return Figure("nmi", "NMI by layer", sized, table.drop(columns="colour"), caption)


def confounds(result: LayersResult) -> Figure:
    scores = result.clustering
    series = {"label": (scores["nmi"].mean(axis=1), palette.INK, SOLID)}
    for (trait, name), at in zip(result.traits.items(), (5, 4, 3), strict=False):
        series[name] = (scores[f"follows_{trait}"].mean(axis=1), palette.CATEGORIES[at], SOLID)
    if "whole_words" in scores:
        series[f"label, unsplit {result.unit}s alone"] = (
            scores["whole_words"].mean(axis=1),
            palette.INK,
            DOTTED,
        )
    subtitle = f"NMI of the same clusters with other traits of the {result.unit}s"
    title = alt.Title("What else do they follow?", subtitle=subtitle)
    chart = lines(result, series, "NMI").properties(width=WIDTH, height=HEIGHT, title=title)
    table = pd.DataFrame({"layer": result.layers} | {k: v[0] for k, v in series.items()})
    traits = ", ".join(result.traits.values())
    alone = " Dotted: the unsplit ones, clustered alone." if "whole_words" in scores else ""
    caption = (
        "Normalised mutual information (NMI) of each layer's k-means clusters with the labels, "
        f"and with other traits of the {result.unit}s: {traits}. Lines are means over seeds.{alone}"
    )
    return Figure("confounds", "What else the clusters follow", chart, table, caption)
