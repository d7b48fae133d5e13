"""A sweep's models as bars, the best first."""

from collections.abc import Iterator
from typing import Any

import altair as alt
import pandas as pd

from ....figures import marks, palette
from ....figures.encodings import DOTTED, OWN_COLOUR, TEXT, between, named_rows, tooltips
from ....figures.figure import Figure
from ..analysis.choosing import criterion, default_rivals, design_name
from ..analysis.noise import DESIGN
from ..headings import HEADINGS, STATES
from ..result import DepthResult

_WIDTH, _MOST_ROWS = 560, 12
_ROOM_FOR_TEXT = 1.4


def _scored(designs: pd.DataFrame, score: str) -> Iterator[dict[str, Any]]:
    """The best designs and the 6+6 baseline, by their dev scores. Those that failed come last."""
    shown = default_rivals(designs)[:_MOST_ROWS]
    shown.sort(key=lambda design: (design["failed"] == design["seeds"], -design[f"dev_{score}"]))
    for place, design in enumerate(shown):
        has_failed, value = design["failed"] == design["seeds"], design[score]
        remark = f", {STATES['failed']}" if has_failed else "" if place else ", best on dev"
        low, high = (design["low"], design["high"]) if score == "bleu" else (value, value)
        yield {
            "model": design_name(design),
            "score": value,
            "low": low,
            "high": high,
            "text": f"{value:.1f}{remark}",
            "colour": palette.NEUTRAL if place or has_failed else palette.ACCENT,
        }


def _unscored(cells: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for _, seeds in cells.groupby(DESIGN):
        if seeds["bleu"].isna().all():
            cell = seeds.iloc[0]
            yield {"model": design_name(cell), "high": 0.0, "text": STATES[cell["status"]]}


def ranking(result: DepthResult, pair: str, name: str) -> Figure:
    designs, cells = result.scores.designs_of(pair), result.table[result.table["pair"] == pair]
    score, copied = criterion(designs), result.pairs[pair]["copy_bleu"]
    every = [*_scored(designs, score), *_unscored(cells)][:_MOST_ROWS]
    table = pd.DataFrame(every, columns=["model", "score", "low", "high", "text", "colour"])
    rows, y = named_rows(table["model"], "Encoder + decoder layers", 150)
    scale = between(0, _ROOM_FOR_TEXT * max(table["high"].max(), copied, 1))
    label = "datum.value > 100 ? '' : datum.label"
    axis = alt.Axis(title=f"{HEADINGS[score]} (higher is better)", tickCount=6, labelExpr=label)
    value = alt.Tooltip("score:Q", title=HEADINGS[score], format=".2f")
    base = alt.Chart(table.assign(row=rows)).encode(y, tooltips("model:N", value))
    layers = [
        base.mark_bar(size=18).encode(alt.X("score:Q", scale=scale, axis=axis), OWN_COLOUR),
        base.mark_text(align="left", dx=6, fontSize=12).encode(alt.X("high:Q"), TEXT),
    ]
    key = ["In order of their scores on dev"]
    if score == "bleu":
        copy = alt.Chart(pd.DataFrame({"copied": [copied]})).mark_rule(strokeDash=DOTTED)
        layers += [
            base.mark_rule(strokeWidth=1.5).encode(alt.X("low:Q"), alt.X2("high:Q")),
            copy.encode(alt.X("copied:Q")),
        ]
        key += ["Lines: 95% intervals", "Dotted: copying the source"]
    count = len(cells.drop_duplicates(DESIGN))
    title = f"The {pair} models" if len(table) == count else f"{len(table)} of the {count} models"
    chart = marks.plot(layers, _WIDTH, max(160, 30 * len(table)), title, ". ".join(key))
    caption = (
        f"{HEADINGS[score]} on {pair} for the sweep's configurations ({len(table)} of {count}), "
        f"named by their encoder + decoder layers, as means over seeds. {'. '.join(key)}."
    )
    return Figure(name, "Models ranked", chart, result.cells(), caption)
