"""The charts of Li and Luo's four experiments: BLEU against depth."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import marks, palette
from ....figures.encodings import (
    DASHED,
    SOLID,
    TEXT,
    between,
    colour_by,
    layer_axis,
    legend_below,
    when,
)
from ....figures.figure import Figure
from ...result import cached_per_result
from ..analysis import verdicts
from ..analysis.choosing import baselines, drawn
from ..analysis.noise import DESIGN
from ..cells import EXPERIMENTS, NORMS
from ..headings import HEADINGS
from ..result import DepthResult

_ALL_WIDTH, _MOST_WIDTH, _HEIGHT = 848, 440, 330
_VARIED = {1: "Layers on each side", 2: "Encoder layers", 3: "Decoder layers", 4: "Decoder layers"}
SIGNS = {"pending": "○", "diverged": "×", "failed": "!"}
_FEWEST_DEPTHS = 3  # Fewer make no curve.


def _tooltips(**formats: str) -> list[alt.Tooltip]:
    """Name a design, then give these columns under their headings."""
    names = [alt.Tooltip(f"{name}:N", title=HEADINGS[name]) for name in DESIGN]
    return names + [alt.Tooltip(f"{k}:Q", title=HEADINGS[k], format=v) for k, v in formats.items()]


DESIGN_TOOLTIP = [
    *_tooltips(bleu=".2f", dev_bleu=".2f", chrf=".2f"),
    alt.Tooltip("low:Q", title="Test BLEU, 95% from", format=".2f"),
    alt.Tooltip("high:Q", title="Test BLEU, 95% to", format=".2f"),
    *(
        alt.Tooltip(f"{name}:Q", title=HEADINGS[name], format=",.0f")
        for name in ("parameters", "speed", "training_seconds")
    ),
    alt.Tooltip("seeds:Q", title="Seeds"),
    alt.Tooltip("failed:Q", title="Seeds that failed to train"),
]
NORM_SHAPE = alt.Shape(
    "norm:N",
    scale=palette.scale(NORMS, ["circle", "triangle-up"]),
    legend=legend_below(labelExpr="datum.label + '-norm'", symbolFillColor=palette.NEUTRAL),
)


def _in_experiment(table: pd.DataFrame, experiment: int) -> pd.DataFrame:
    """Select an experiment's rows, adding the `layers` that vary. The fourth starts from 3+6."""
    depths = EXPERIMENTS[experiment][1] + ([(3, 6)] if experiment == 4 else [])
    chosen = table.merge(pd.DataFrame(depths, columns=["encoder", "decoder"]))
    return chosen.assign(layers=chosen["encoder" if experiment == 2 else "decoder"])


@cached_per_result
def experiments_drawn(result: DepthResult) -> list[int]:
    """The experiments of which the sweep has enough depths to draw a curve."""
    depths = result.table[["encoder", "decoder"]].drop_duplicates()
    return [n for n in EXPERIMENTS if len(_in_experiment(depths, n)) >= _FEWEST_DEPTHS]


@cached_per_result
def shows_every_model(result: DepthResult) -> bool:
    depths = result.table[["encoder", "decoder"]].drop_duplicates().reset_index()
    shown = {at for n in experiments_drawn(result) for at in _in_experiment(depths, n)["index"]}
    return len(shown) == len(depths)


def depth_sweeps(result: DepthResult, judged: pd.DataFrame) -> Figure:
    """A panel for each of the `experiments_drawn`. `judged` is from `verdicts.verdicts`."""
    panels, names = [], {n: EXPERIMENTS[n][0] for n in experiments_drawn(result)}
    width = min(_MOST_WIDTH, _ALL_WIDTH // len(names))
    for experiment, name in names.items():
        verdict = verdicts.overall(judged["verdict"][judged["experiment"] == experiment].tolist())
        titles = name, f"Li and Luo's finding: {verdict}"
        panels.append(marks.plot(_panel(result, experiment), width, _HEIGHT, *titles))
    caption = (
        "Test BLEU against depth in the experiments of Li and Luo: "
        f"{'; '.join(names.values()).lower()}. "
        "Points: means over seeds, in post-norm (circles) and pre-norm (triangles). Bars: 95% "
        "intervals over test sentences. Ticks: single seeds. Ring and dotted line: the 6+6 "
        "post-norm baseline, if trained. At the foot: failed to train (!), diverged (×) or "
        "pending (○)."
    )
    chart = alt.concat(*panels, columns=len(panels), spacing={"column": 10, "row": 24})
    return Figure("sweeps", "Depth sweeps", chart, result.cells(), caption)


@cached_per_result
def _bleu_scale(result: DepthResult) -> alt.Scale:
    scores = result.scores
    designs = drawn(scores.designs)
    seeds = [scores.of(design)["bleu"] for _, design in designs.iterrows()]
    ends = pd.concat([designs["low"], designs["high"], *seeds])
    low, high = (float(ends.min()), float(ends.max())) if len(ends) else (0.0, 1.0)
    room = 0.06 * max(high - low, 1)
    return between(low - room, high + room / 2)


@cached_per_result
def _panel(result: DepthResult, experiment: int) -> list[Any]:
    x = layer_axis(range(6 if experiment == 4 else 1, 13), "layers", _VARIED[experiment])
    y = alt.Y("bleu:Q", scale=_bleu_scale(result), title="Test BLEU")
    colour = colour_by("pair", list(result.pairs))
    dash = alt.StrokeDashValue(**when(alt.datum.norm == "pre", DASHED, SOLID))

    designs = _in_experiment(drawn(result.scores.designs), experiment)
    cells = _in_experiment(result.table, experiment)
    base = alt.Chart(designs).encode(x, y, colour)
    seeds = cells[cells["status"] == "done"].merge(designs[designs["seeds"] > 1][DESIGN])
    left_out = cells.assign(text=cells["status"].map(SIGNS)).dropna(subset="text")
    tooltip = [*_tooltips(seed="d", bleu=".2f"), alt.Tooltip("status:N", title=HEADINGS["status"])]
    signs = alt.Chart(left_out).mark_text(fontSize=14, fontWeight="bold")
    return [
        alt.Chart(baselines(result.scores.designs)).mark_rule(strokeDash=[1, 3]).encode(y, colour),
        base.mark_rule(opacity=0.35, strokeWidth=3).encode(alt.Y("low:Q"), alt.Y2("high:Q")),
        base.mark_line(strokeWidth=1.5).encode(dash, alt.Detail("norm:N")),
        alt.Chart(seeds).mark_tick(size=13, thickness=1, orient="horizontal").encode(x, y, colour),
        marks.ring(alt.Chart(baselines(designs))).encode(x, y),
        base.mark_point(filled=True, size=48, opacity=1).encode(NORM_SHAPE, DESIGN_TOOLTIP),
        signs.encode(x, alt.YValue(_HEIGHT - 8), colour, TEXT, tooltip),
    ]
