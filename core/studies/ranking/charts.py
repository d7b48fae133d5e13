"""A ranking's figures: score against cost, score by layer, and one candidate's map."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import maps, palette, small, widths
from ...figures.chart import Chart, layered
from ...figures.encodings import layer_axis, legend_below
from ...figures.figure import Figure, pick
from ..items.charts import LABEL_TOOLTIP, item_tooltip, label_channels, sample
from . import sentences
from .result import RankingResult

_HEIGHT, _COST_WIDTH, _LAYER_WIDTH = 340, 560, 330
_MAP_WIDTH, _MAP_HEIGHT, _MAX_POINTS = 520, 360, 4000
_DASHES, _OTHER_DASH = {"mean": [1, 0], "last token": [6, 3], "first token": [2, 3]}, [8, 2, 2, 2]
_BASELINES = "Level dotted lines: the baselines, shuffled labels (chance) and TF-IDF."
_TOOLTIP: list[Any] = [
    *("choice:Q", "model:N", "layer:Q", "pooling:N"),
    *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("score", "low", "high")),
    "tied:N",
    "usual:N",
]


def candidate_table(result: RankingResult) -> pd.DataFrame:
    """The ranking as a screen shows it, with short names."""
    table = result.ranking().assign(model=result.candidates["name"]).reset_index()
    return table.assign(pooling=table["pooling"].map(sentences.POOLINGS))


def _score_axis(result: RankingResult) -> alt.Y:
    top = max(result.candidates["high"].max(), *result.facts["baselines"].values())
    scale = alt.Scale(domain=[0, min(1, 1.08 * top)], nice=False)
    title = "Neighbours with the same label"
    return alt.Y("score:Q", scale=scale, title=title, axis=alt.Axis(format=".0%", tickCount=6))


def _model_colour(result: RankingResult, legend: alt.Legend | None) -> alt.Color:
    scale = palette.scale(result.names, (*palette.CATEGORIES, *palette.GROUPS))
    return alt.Color("model:N", scale=scale, legend=legend)


def _baselines(result: RankingResult, width: int) -> Any:
    found = result.facts["baselines"]
    table = pd.DataFrame({"text": ["Chance", "TF-IDF"], "score": [found["chance"], found["tfidf"]]})
    base = Chart(table).encode(y="score:Q")
    # The lower one's name goes under its line, so that two close lines can both be read.
    labels = [
        Chart(table.sort_values("score").iloc[[at]])
        .mark_text(align="right", dy=shift, fontSize=11)
        .encode(x=alt.value(width), y="score:Q", text="text:N")
        for at, shift in enumerate((8, -7))
    ]
    return layered(base.mark_rule(strokeDash=[2, 3], opacity=0.7), *labels)


def score_against_cost(result: RankingResult, choice: int) -> Figure:
    table, width = candidate_table(result), widths.fitted(_COST_WIDTH)
    drawn = table.assign(millions=table["cost"] / 1e6)
    limits = [drawn["millions"].min() / 1.2, drawn["millions"].max() * 1.2]
    x = alt.X(
        "millions:Q",
        scale=alt.Scale(type="log", domain=limits, nice=False),
        title="Cost: millions of parameters run for each token (log scale)",
        axis=alt.Axis(format="~r", grid=False),
    )
    legend = legend_below(
        columns=width // 140, labelLimit=150, symbolOpacity=1, symbolStrokeWidth=0
    )
    y, colour = _score_axis(result), _model_colour(result, legend)
    chosen = Chart(drawn[drawn["choice"] == choice]).encode(x)
    opacity = alt.when(alt.datum.tied).then(alt.value(1)).otherwise(alt.value(0.45))
    points = Chart(drawn).mark_circle(size=42, cursor="pointer")
    usual = Chart(drawn[drawn["usual"]]).mark_point(shape="diamond", size=150, opacity=1)
    chart = layered(
        _baselines(result, width),
        usual.encode(x, y, stroke=alt.value(palette.INK), strokeWidth=alt.value(1)),
        chosen.mark_rule().encode(y="low:Q", y2="high:Q"),
        chosen.mark_point(size=230, stroke=palette.INK, strokeWidth=2, opacity=1).encode(y),
        points.encode(x, y, colour, opacity=opacity, tooltip=_TOOLTIP).add_params(pick("choice")),
    )
    subtitle = (
        f"Ring: choice {choice}, and its interval. Diamonds: usual embeddings. Strong colour: tied"
    )
    title = alt.Title("Every model, layer and pooling", subtitle=widths.wrapped(subtitle))
    sized = chart.properties(width=width, height=_HEIGHT, title=title)
    caption = (
        "Neighbour agreement against the parameters run for each token. Each point is a model, "
        "layer and pooling; strong colours are tied with the highest. Diamonds: each model's "
        f"usual embedding. Ring and bar: {sentences.name(result, choice)}, and its 95% interval. "
        f"{_BASELINES}"
    )
    return Figure("ranking", "Score against cost", sized, table, caption)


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
    poolings, layers = sorted(set(table["pooling"])), sorted(set(table["layer"]))
    base = Chart(table).encode(
        alt.X("layer:Q", **layer_axis(layers, _LAYER_WIDTH)), _score_axis(result)
    )
    dashes = alt.Scale(domain=poolings, range=[_DASHES.get(name, _OTHER_DASH) for name in poolings])
    colour, legend = (
        _model_colour(result, None),
        legend_below(columns=3, symbolStrokeColor=palette.INK, symbolSize=500),
    )
    points = base.mark_circle(size=30, opacity=1, cursor="pointer")
    chart = layered(
        _baselines(result, _LAYER_WIDTH),
        base.mark_line(strokeWidth=1.5).encode(
            colour, alt.StrokeDash("pooling:N", scale=dashes, legend=legend)
        ),
        base.transform_filter(alt.datum.choice == choice).mark_point(
            size=230, stroke=palette.INK, strokeWidth=2, opacity=1
        ),
        points.encode(colour, tooltip=_TOOLTIP).add_params(pick("choice")),
    )
    title = alt.Title(
        maps.shorten(model["name"], _LAYER_WIDTH, 15), subtitle="By layer and pooling"
    )
    sized = chart.properties(width=_LAYER_WIDTH, height=_HEIGHT, title=title)
    name = model["name"]
    caption = (
        f"Neighbour agreement in each layer of {name}, with a line for each pooling. Ring: "
        f"{sentences.name(result, choice)}. {_BASELINES}"
    )
    return Figure(f"layers-of-model-{model['model'] + 1}", "Score by layer", sized, table, caption)


def item_map(result: RankingResult, choice: int, by_cluster: bool, row: int | None) -> Figure:
    """The items on a candidate's first two axes. `row` is joined to its neighbours."""
    items = result.placed_items(choice).assign(word=result.short_names())
    frame = maps.Frame.around(items[["x", "y"]].to_numpy(), widths.fitted(_MAP_WIDTH), _MAP_HEIGHT)
    shares = enumerate(result.details(choice)["explained"], start=1)
    position = frame.position(*(f"Axis {n} ({share:.1%} of variance)" for n, share in shares))
    drawn = items.iloc[sample(len(items), _MAX_POINTS)]
    points = Chart(drawn).mark_point(filled=True, size=34, opacity=0.7, cursor="pointer")
    tooltip = [item_tooltip(result), LABEL_TOOLTIP, "cluster:Q", "row:Q"]
    channels = _cluster_channels(items) if by_cluster else label_channels(result)
    marks = [
        frame.cross(),
        points.encode(**position, **channels, tooltip=tooltip).add_params(pick("row")),
    ]
    for at in items.index[items["row"] == row]:
        neighbours = items.iloc[result.neighbours_of(choice, at)]
        spokes = Chart(neighbours.assign(from_x=items["x"][at], from_y=items["y"][at]))
        ring = Chart(items.iloc[[at]]).mark_point(size=170, stroke=palette.INK, strokeWidth=2)
        marks.append(spokes.mark_rule().encode(**position, x2="from_x:Q", y2="from_y:Q"))
        marks.append(ring.encode(**position, opacity=alt.value(1)))
    sampled = f" (a random {len(drawn):,})" if len(drawn) < len(items) else ""
    title = f"{result.unit.capitalize()}s by {'cluster' if by_cluster else 'label'}{sampled}"
    chart = layered(*marks).properties(width=frame.width, height=_MAP_HEIGHT, title=title)
    data = items.rename(columns={"x": "axis_1", "y": "axis_2", "word": result.unit})
    colours = "the k-means cluster" if by_cluster else "the label"
    ringed = f" Ring and lines: row {row} and its nearest neighbours." if len(marks) > 2 else ""
    caption = (
        f"{result.unit.capitalize()}s{sampled} on the first two principal components of "
        f"{sentences.name(result, choice)}, with equal scales. Colour and shape: {colours}.{ringed}"
    )
    return Figure(f"map-{choice}", f"{result.unit.capitalize()} map", chart, data, caption)


def _cluster_channels(items: pd.DataFrame) -> dict[str, Any]:
    clusters, legend = sorted(set(items["cluster"])), legend_below(symbolLimit=12, symbolOpacity=1)
    colours = list(palette.label_colours(clusters, False).values())
    return {
        "color": alt.Color("cluster:N", scale=palette.scale(clusters, colours), legend=legend),
        "shape": alt.Shape(
            "cluster:N", scale=palette.scale(clusters, palette.SHAPES), legend=legend
        ),
    }
