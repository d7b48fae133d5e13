"""A ranking's figures: score against cost, by layer and by width, and one candidate's map."""

from typing import Any, Literal

import altair as alt
import pandas as pd

from ...figures import maps, marks, palette, small
from ...figures.encodings import (
    DASHED,
    DOTTED,
    SOLID,
    TEXT,
    between,
    colour_by,
    layer_axis,
    line_styles,
    point_styles,
    tooltips,
)
from ...figures.figure import Figure
from ..items.charts import item_tooltips, label_styles, sample
from . import sentences
from .result import RankingResult

_HEIGHT, _MAIN_WIDTH, _COST_WIDTH, _LAYER_WIDTH = 320, 620, 520, 330
_MAP_WIDTH, _MAP_HEIGHT, _MAX_POINTS = 520, 360, 4000
_DASHES, _OTHER_DASH = {"mean": SOLID, "last token": DASHED, "first token": DOTTED}, [8.0, 2, 2, 2]
_BASELINES = "Level dotted lines: the baselines that lie within the axis."
_FIELDS = ("choice:Q", "model:N", "layer:Q", "pooling:N", "form:N", "width:Q")
_BYTES = 4  # For each number of a vector.


def candidate_table(result: RankingResult) -> pd.DataFrame:
    """The ranking as a screen shows it, with short names."""
    table = result.ranking().assign(model=result.candidates["name"]).reset_index()
    return table.assign(pooling=table["pooling"].map(sentences.POOLINGS))


def _tooltip(result: RankingResult) -> list[alt.Tooltip]:
    return tooltips(*_FIELDS, **dict.fromkeys(("score", "low", "high"), result.metric.form))


def _scores(
    result: RankingResult, drawn: pd.DataFrame, side: Literal["left", "right"]
) -> tuple[alt.Y, list[Any]]:
    """An axis for these candidates and the best baseline, and a line for each baseline on it.

    The lines are named at one `side`, away from where the best candidates usually lie.
    """
    found = {sentences.BASELINES[key]: value for key, value in result.facts["baselines"].items()}
    ends = [*drawn["low"], *drawn["high"], max(found.values())]
    room = 0.06 * (max(ends) - min(ends)) + 0.002
    low, high = min(ends) - room, min(1, max(ends) + room)
    axis = alt.Axis(format=f"{result.metric.form[:-1]}~{result.metric.form[-1]}", tickCount=6)
    y = alt.Y("score:Q", scale=between(low, high), title=result.metric.title, axis=axis)
    table = pd.DataFrame({"text": list(found), "score": list(found.values())})
    table = table[table["score"] >= low].sort_values("score", ascending=False)
    # The lower ones' names go under their lines, so that two close lines can both be read.
    base = alt.Chart(table.assign(shift=[-7, 8, 8][: len(table)])).encode(y)
    names = base.mark_text(align=side, dy=alt.expr("datum.shift"), fontSize=11)
    rules = base.mark_rule(strokeDash=DOTTED, opacity=0.7)
    return y, [rules, names.encode(alt.XValue(0 if side == "left" else "width"), TEXT)]


def _model_colour(result: RankingResult) -> alt.Color:
    colours = (*palette.CATEGORIES, *palette.GROUPS)
    return colour_by("model", result.names, colours, columns=3, labelLimit=190, symbolStrokeWidth=0)


def _rows(result: RankingResult, choice: int) -> pd.DataFrame:
    """A row for each model, with its highest or the chosen candidate; then the best baseline."""
    table, rows = result.candidates, []
    for name in result.names:
        best = choice if name == table["name"][choice] else result.highest(table["name"] == name)
        stock, line = result.usual_of(best), result.candidate(best)
        title = f"{maps.shorten(name, 230)}: {sentences.form_of(result, best)}"
        rows.append(
            {"text": title, "choice": best, "stock": stock, "unchanged": table["score"][stock]}
            | {field: line[field] for field in ("score", "low", "high")}
        )
    key, score = max(result.facts["baselines"].items(), key=lambda item: item[1])
    rows.sort(key=lambda row: -row["score"])
    rows.append({"text": f"No model: {sentences.BASELINES[key]}", "unchanged": score})
    return pd.DataFrame(rows).rename_axis("row").reset_index()


def best_of_each_model(result: RankingResult, choice: int) -> Figure:
    """Names stand inside the plot, so that it fits a phone."""
    rows, form = _rows(result, choice), result.metric.form
    ends = rows[["low", "high", "unchanged"]].melt()["value"]
    room = 0.14 * (ends.max() - ends.min()) + 0.005
    scale = between(ends.min() - room, ends.max() + room)
    axis = alt.Axis(format=f"{form[:-1]}~{form[-1]}", tickCount=6, title=result.metric.title)
    y = alt.Y("row:O", axis=None)
    is_gain = ~(rows["score"] < rows["unchanged"])
    left, right = (rows[["low", "high", "unchanged"]].agg(end, axis=1) for end in ("min", "max"))
    marked = rows.assign(
        is_gain=is_gain, start=left.where(is_gain, right), end=right.where(is_gain, left)
    )
    base = alt.Chart(marked).encode(y)
    changed = base.transform_filter(alt.datum.choice != alt.datum.stock)
    grey, blue = alt.ColorValue(palette.NEUTRAL), alt.ColorValue(palette.ACCENT)

    def at(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=axis)

    def number(marked: Any, field: str, beside: str, side: int) -> Any:
        """On the `side` that is away from the other mark, if the change is a gain."""
        shift = alt.expr(f"datum.is_gain ? {30 * side} : {-30 * side}")
        return marked.mark_text(dx=shift, fontSize=12).encode(
            at(beside), alt.Text(f"{field}:Q", format=form)
        )

    points = base.mark_circle(size=400, opacity=0, cursor="pointer")
    layers = [
        base.mark_rule(strokeWidth=16, opacity=0.07).encode(grey),
        base.mark_text(align="left", dx=4, dy=-16, fontSize=12).encode(alt.XValue(0), TEXT),
        changed.mark_rule(strokeDash=DOTTED).encode(at("unchanged"), alt.X2("score:Q"), grey),
        base.mark_rule(strokeWidth=7, opacity=0.25).encode(at("low"), alt.X2("high:Q"), blue),
        marks.dots(base, 90).encode(at("unchanged"), grey),
        marks.dots(changed, 90).encode(at("score"), blue),
        number(base, "unchanged", "start", -1),
        number(changed, "score", "end", 1),
        marks.ring(base.transform_filter(alt.datum.choice == choice), 280).encode(at("score")),
        marks.clickable(points.encode(at("score"), tooltips("text:N", score=form)), "choice"),
    ]
    key = "Grey: unchanged. Blue: its best layer, with a 95% interval. Ring: the one to save"
    height = alt.Step(min(64, max(36, _HEIGHT // len(rows))))
    chart = marks.plot(layers, _MAIN_WIDTH, height, "Each model, unchanged and at its best", key)
    caption = (
        f"{result.metric.title} of each model unchanged (grey) and at its best (blue, with a 95% "
        f"interval), beside a baseline that needs no model. Ring: {sentences.name(result, choice)}."
    )
    return Figure("ranking", "Best of each model", chart, candidate_table(result), caption)


def score_against_cost(result: RankingResult, choice: int) -> Figure:
    """Only the deciding candidates are drawn. The table has them all."""
    table = candidate_table(result)
    drawn = table[table["choice"].isin([choice, *result.deciding])]
    x = alt.X(
        "millions:Q",
        scale=alt.Scale(type="log", nice=False, padding=40),
        title="Cost: millions of parameters run for each token (log scale)",
        axis=alt.Axis(format="~r", grid=False),
    )
    y, baselines = _scores(result, drawn, "right")
    kinds = drawn["usual"].map({True: "unchanged", False: "changed"})
    base = alt.Chart(drawn.assign(millions=drawn["cost"] / 1e6, kind=kinds)).encode(x, y)
    shapes = palette.scale(["unchanged", "changed"], ["diamond", "circle"])
    points = base.mark_point(size=110, filled=True, opacity=1, cursor="pointer").encode(
        _model_colour(result), alt.Shape("kind:N", scale=shapes, legend=None), _tooltip(result)
    )
    bars = base.mark_rule(opacity=0.45).encode(
        alt.Y("low:Q"), alt.Y2("high:Q"), _model_colour(result)
    )
    chosen = base.transform_filter(alt.datum.choice == choice)
    layers = [*baselines, bars, marks.ring(chosen, 320), marks.clickable(points, "choice")]
    subtitle = "Diamonds: unchanged. Circles: at its best. Ring: the one to save"
    chart = marks.plot(layers, _COST_WIDTH, _HEIGHT, "Score against cost", subtitle)
    caption = (
        f"{result.metric.title} against the parameters run for each token, with 95% intervals. "
        "Diamonds: each model as it is. Circles: its highest candidate, and the one to use. Ring: "
        f"{sentences.name(result, choice)}. {_BASELINES}"
    )
    return Figure("score-against-cost", "Score against cost", chart, table, caption)


def against_baselines(result: RankingResult) -> Figure:
    found = result.facts["baselines"]
    scores = {
        "Advised": result.candidate(1)["score"],
        "Best unchanged": result.candidate(result.best_usual)["score"],
        **{sentences.BASELINES[key]: found[key] for key in (list(found)[-1], "chance")},
    }
    table = pd.DataFrame({"embedding": list(scores), "score": list(scores.values())})
    chart = small.bars(scores, result.metric.title)
    caption = (
        f"{result.metric.title} of {sentences.name(result, 1)}, beside the best unchanged model, a "
        "baseline that needs no model, and chance."
    )
    return Figure("against-baselines", "Choice against baselines", chart, table, caption)


def score_by_layer(result: RankingResult, choice: int) -> Figure:
    """The chosen candidate's model, with a line for each pooling, and one for the projections."""
    table, model = candidate_table(result), result.candidate(choice)
    table = table[table["model"] == model["name"]].sort_values(["pooling", "layer"])
    widest = table.sort_values("width").drop_duplicates(["layer", "pooling", "form"], keep="last")
    projected = (
        widest[widest["projection"]].sort_values("score").drop_duplicates("layer", keep="last")
    )
    lines = pd.concat([widest[widest["form"] == "standardised"], projected])
    lines = lines.assign(series=lines["pooling"].where(~lines["projection"], "projected"))
    name, x = model["name"], layer_axis(sorted(set(table["layer"])))
    y, baselines = _scores(result, table, "left")
    styles = {one: (palette.ACCENT, _DASHES.get(one, _OTHER_DASH)) for one in lines["series"]}
    styles |= {"projected": (palette.HIGHLIGHT, SOLID)} if len(projected) else {}
    colour, dash = line_styles(styles, columns=2)
    base = alt.Chart(lines).encode(x, y, colour)
    layers = [
        *baselines,
        base.mark_line(strokeWidth=1.5).encode(dash),
        marks.ring(alt.Chart(table[table["choice"] == choice]).encode(x, y)),
        marks.clickable(marks.dots(base, 30, cursor="pointer").encode(_tooltip(result)), "choice"),
    ]
    title = maps.shorten(name, _LAYER_WIDTH, 15)
    chart = marks.plot(layers, _LAYER_WIDTH, _HEIGHT, title, "By layer and pooling")
    caption = (
        f"{result.metric.title} in each layer of {name}, with a line for each pooling, and for any "
        f"projections. Ring: {sentences.name(result, choice)}. {_BASELINES}"
    )
    return Figure(f"layers-of-model-{model['model'] + 1}", "Score by layer", chart, table, caption)


def widths(result: RankingResult, choice: int) -> pd.DataFrame:
    """The stock embedding of this candidate's model, and those made from it, the widest first."""
    table, stock = candidate_table(result), result.candidate(result.usual_of(choice))
    table = table[(table["model"] == stock["name"]) & (table["layer"] == stock["layer"])]
    table = table[table["pooling"] == sentences.POOLINGS[stock["pooling"]]]
    table = table[table["usual"] | (table["form"] != "standardised")]
    table = table.assign(megabytes_per_million=table["width"] * _BYTES)
    return table.sort_values(["projection", "width"], ascending=[True, False])


def score_by_width(result: RankingResult, choice: int) -> Figure:
    table, model = widths(result, choice), result.candidate(choice)
    styles = {"shortened": (palette.ACCENT, SOLID), "projected": (palette.HIGHLIGHT, SOLID)}
    series = table["projection"].map({False: "shortened", True: "projected"})
    labels = f"[datum.value, format(datum.value * {_BYTES}, ',') + ' MB']"
    x = alt.X(
        "width:Q",
        scale=alt.Scale(type="log", nice=False, padding=24),
        title="Dimensions, and the index of a million vectors",
        axis=alt.Axis(values=sorted(set(table["width"])), labelExpr=labels, labelOverlap=True),
    )
    y, baselines = _scores(result, table, "left")
    colour, _ = line_styles({one: styles[one] for one in series})
    base = alt.Chart(table.assign(series=series)).encode(x, y, colour)
    points = marks.dots(base, 50, cursor="pointer").encode(_tooltip(result))
    layers = [*baselines, marks.band(base), base.mark_line(), marks.clickable(points, "choice")]
    title = f"Shorter vectors of {maps.shorten(model['name'], 340, 15)}"
    caption = (
        f"{result.metric.title} of {model['name']} at each width, with 95% intervals, and the size "
        f"of an index of a million vectors in float32. The widest unprojected one is the unchanged "
        f"model. {_BASELINES}"
    )
    chart = marks.plot(layers, _COST_WIDTH, 240, title)
    return Figure(f"widths-of-model-{model['model'] + 1}", "Score by width", chart, table, caption)


def item_map(result: RankingResult, choice: int, by_cluster: bool, row: int | None) -> Figure:
    """The items on a candidate's map. `row` is joined to its neighbours."""
    items = result.placed_items(choice).assign(word=result.short_names())
    frame = maps.Frame.around(items[["x", "y"]].to_numpy(), _MAP_WIDTH, _MAP_HEIGHT)
    drawn, styles = items.iloc[sample(len(items), _MAX_POINTS)], label_styles(result)
    if by_cluster:
        clusters = palette.label_colours(sorted(set(items["cluster"])), False)
        styles = point_styles("cluster", clusters, symbolLimit=12)
    points = frame.points(drawn, ["Axis 1", "Axis 2"], 34)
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
    colours = "the cluster" if by_cluster else "the label"
    ringed = f" Ring and lines: row {row} and its nearest neighbours." if len(layers) > 1 else ""
    caption = (
        f"{result.unit.capitalize()}s{sampled} on {result.facts['map_method']}, for "
        f"{sentences.name(result, choice)}. Colour and shape: {colours}.{ringed}"
    )
    return Figure(f"map-{choice}", f"{result.unit.capitalize()} map", chart, data, caption)
