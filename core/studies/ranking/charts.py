"""A ranking's figures: score against cost, score by layer, and one candidate's map."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import maps, marks, palette, small
from ...figures.encodings import (
    DASHED,
    DOTTED,
    SOLID,
    TEXT,
    colour_by,
    dash_by,
    layer_axis,
    point_styles,
    tooltips,
    when,
)
from ...figures.figure import Figure
from ..items.charts import item_tooltips, label_styles, sample
from . import sentences
from .result import RankingResult

_HEIGHT, _COST_WIDTH, _LAYER_WIDTH = 340, 560, 330
_MAP_WIDTH, _MAP_HEIGHT, _MAX_POINTS = 520, 360, 4000
_DASHES, _OTHER_DASH = {"mean": SOLID, "last token": DASHED, "first token": DOTTED}, [8.0, 2, 2, 2]
_BASELINES = "Level dotted lines: the baselines, shuffled labels (chance) and TF-IDF."
_FIELDS = ("choice:Q", "model:N", "layer:Q", "pooling:N", "tied:N", "usual:N")
_TOOLTIP = tooltips(*_FIELDS, score=".1%", low=".1%", high=".1%")


def candidate_table(result: RankingResult) -> pd.DataFrame:
    """The ranking as a screen shows it, with short names."""
    table = result.ranking().assign(model=result.candidates["name"]).reset_index()
    return table.assign(pooling=table["pooling"].map(sentences.POOLINGS))


def _score_axis(result: RankingResult) -> alt.Y:
    top = max(result.candidates["high"].max(), *result.facts["baselines"].values())
    scale = alt.Scale(domain=[0, min(1, 1.08 * top)], nice=False)
    title = "Neighbours with the same label"
    return alt.Y("score:Q", scale=scale, title=title, axis=alt.Axis(format=".0%", tickCount=6))


def _model_colour(result: RankingResult) -> alt.Color:
    colours = (*palette.CATEGORIES, *palette.GROUPS)
    return colour_by("model", result.names, colours, columns=4, labelLimit=150, symbolStrokeWidth=0)


def _baselines(result: RankingResult) -> list[Any]:
    found = result.facts["baselines"]
    table = pd.DataFrame({"text": ["Chance", "TF-IDF"], "score": [found["chance"], found["tfidf"]]})
    # The lower one's name goes under its line, so that two close lines can both be read.
    base = alt.Chart(table.sort_values("score").assign(shift=[8, -7])).encode(alt.Y("score:Q"))
    names = base.mark_text(align="right", dy=alt.expr("datum.shift"), fontSize=11)
    return [base.mark_rule(strokeDash=DOTTED, opacity=0.7), names.encode(alt.XValue("width"), TEXT)]


def score_against_cost(result: RankingResult, choice: int) -> Figure:
    table = candidate_table(result)
    x = alt.X(
        "millions:Q",
        scale=alt.Scale(type="log", nice=False, padding=20),
        title="Cost: millions of parameters run for each token (log scale)",
        axis=alt.Axis(format="~r", grid=False),
    )
    base = alt.Chart(table.assign(millions=table["cost"] / 1e6)).encode(x, _score_axis(result))
    usual, chosen = (
        base.transform_filter(one) for one in (alt.datum.usual, alt.datum.choice == choice)
    )
    points = base.mark_circle(size=42, cursor="pointer").encode(
        _model_colour(result), alt.OpacityValue(**when(alt.datum.tied, 1, 0.45)), _TOOLTIP
    )
    layers = [
        *_baselines(result),
        usual.mark_point(shape="diamond", size=150, opacity=1, stroke=palette.INK, strokeWidth=1),
        chosen.mark_rule().encode(alt.Y("low:Q"), alt.Y2("high:Q")),
        marks.ring(chosen),
        marks.clickable(points, "choice"),
    ]
    subtitle = (
        f"Ring: choice {choice}, and its interval. Diamonds: usual embeddings. Strong colour: tied"
    )
    chart = marks.plot(layers, _COST_WIDTH, _HEIGHT, "Every model, layer and pooling", subtitle)
    caption = (
        "Neighbour agreement against the parameters run for each token. Each point is a model, "
        "layer and pooling; strong colours are tied with the highest. Diamonds: each model's "
        f"usual embedding. Ring and bar: {sentences.name(result, choice)}, and its 95% interval. "
        f"{_BASELINES}"
    )
    return Figure("ranking", "Score against cost", chart, table, caption)


def against_baselines(result: RankingResult) -> Figure:
    found = result.facts["baselines"]
    scores = {
        "Our choice": result.candidate(1)["score"],
        "Usual embedding": result.candidate(result.best_usual)["score"],
        "TF-IDF": found["tfidf"],
        "Chance": found["chance"],
    }
    table = pd.DataFrame({"embedding": list(scores), "score": list(scores.values())})
    chart = small.bars(scores, "Neighbours with the same label")
    caption = (
        f"Neighbour agreement of {sentences.name(result, 1)}, beside the best of the models' usual "
        "embeddings, TF-IDF and shuffled labels."
    )
    return Figure("against-baselines", "Choice against baselines", chart, table, caption)


def score_by_layer(result: RankingResult, choice: int) -> Figure:
    """The chosen candidate's model, with a line for each pooling."""
    table, model = candidate_table(result), result.candidate(choice)
    table = table[table["model"] == model["name"]].sort_values(["pooling", "layer"])
    name, x = model["name"], layer_axis(sorted(set(table["layer"])))
    base = alt.Chart(table).encode(x, _score_axis(result), _model_colour(result).legend(None))
    dashes = {pooling: _DASHES.get(pooling, _OTHER_DASH) for pooling in table["pooling"]}
    layers = [
        *_baselines(result),
        base.mark_line(strokeWidth=1.5).encode(dash_by("pooling", dashes, columns=3)),
        marks.ring(base.transform_filter(alt.datum.choice == choice)),
        marks.clickable(marks.dots(base, 30, cursor="pointer").encode(_TOOLTIP), "choice"),
    ]
    title = maps.shorten(name, _LAYER_WIDTH, 15)
    chart = marks.plot(layers, _LAYER_WIDTH, _HEIGHT, title, "By layer and pooling")
    caption = (
        f"Neighbour agreement in each layer of {name}, with a line for each pooling. Ring: "
        f"{sentences.name(result, choice)}. {_BASELINES}"
    )
    return Figure(f"layers-of-model-{model['model'] + 1}", "Score by layer", chart, table, caption)


def item_map(result: RankingResult, choice: int, by_cluster: bool, row: int | None) -> Figure:
    """The items on a candidate's first two axes. `row` is joined to its neighbours."""
    items = result.placed_items(choice).assign(word=result.short_names())
    frame = maps.Frame.around(items[["x", "y"]].to_numpy(), _MAP_WIDTH, _MAP_HEIGHT)
    drawn, styles = items.iloc[sample(len(items), _MAX_POINTS)], label_styles(result)
    if by_cluster:
        clusters = palette.label_colours(sorted(set(items["cluster"])), False)
        styles = point_styles("cluster", clusters, symbolLimit=12)
    points = frame.points(drawn, maps.axis_titles(result.details(choice)["explained"], (0, 1)), 34)
    layers = [marks.clickable(points.encode(*styles, item_tooltips(result, "cluster:Q")), "row")]
    for at in items.index[items["row"] == row]:
        neighbours = items.iloc[result.neighbours_of(choice, at)]
        ends = alt.X2Datum(float(items["x"][at])), alt.Y2Datum(float(items["y"][at]))
        spokes = maps.layer(neighbours).mark_rule().encode(*ends)
        layers += [spokes, marks.ring(maps.layer(items.iloc[[at]]))]
    sampled = f" (a random {len(drawn):,})" if len(drawn) < len(items) else ""
    title = f"{result.unit.capitalize()}s by {'cluster' if by_cluster else 'label'}{sampled}"
    chart = frame.plot(layers, title)
    data = items.rename(columns={"x": "axis_1", "y": "axis_2", "word": result.unit})
    colours = "the k-means cluster" if by_cluster else "the label"
    ringed = f" Ring and lines: row {row} and its nearest neighbours." if len(layers) > 1 else ""
    caption = (
        f"{result.unit.capitalize()}s{sampled} on the first two principal components of "
        f"{sentences.name(result, choice)}, with equal scales. Colour and shape: {colours}.{ringed}"
    )
    return Figure(f"map-{choice}", f"{result.unit.capitalize()} map", chart, data, caption)
