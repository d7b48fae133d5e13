"""Two designs side by side: how they trained, and whether their difference is more than noise."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import marks, palette
from ....figures.encodings import DASHED, SOLID, colour_by, dash_by, tooltips
from ....figures.figure import Figure
from ..analysis.noise import Difference
from ..result import DepthResult

_WIDTH, _HEIGHT = 440, 270


def learning_curves(result: DepthResult, designs: Mapping[str, pd.DataFrame]) -> Figure:
    """`designs` gives the models, one for each seed, under each name."""
    curves = {record["key"]: record.get("curve", []) for record in result.records}
    table = pd.DataFrame(
        {"cell": name, "seed": seed, "step": point["step"], "text": text, "loss": point[field]}
        for name, cells in designs.items()
        for key, seed in zip(cells["key"], cells["seed"], strict=True)
        for point in curves[key]
        for text, field in (("dev", "dev_loss"), ("training", "loss"))
    )
    base = alt.Chart(table).encode(
        alt.X("step:Q", title="Training step"),
        alt.Y("loss:Q", title="Loss, in nats per token", scale=alt.Scale(zero=False)),
        colour_by("cell", list(designs)),
    )
    dash = dash_by("text", {"dev": SOLID, "training": DASHED})
    model, text = alt.Tooltip("cell:N", title="model"), alt.Tooltip("text:N", title="measured on")
    layers = [
        base.mark_line(strokeWidth=1.5).encode(dash, alt.Detail("seed:N")),
        base.mark_circle(size=18).encode(tooltips(model, "seed:Q", "step:Q", text, loss=".4f")),
    ]
    chart = marks.plot(layers, _WIDTH, _HEIGHT, "Learning curves", "A line for each seed")
    caption = (
        f"Loss during training of {' and '.join(designs)}, with a line for each seed. Solid: on "
        "dev. Dashed: on the training batches."
    )
    return Figure("curves", "Learning curves", chart, table, caption)


def difference(draws: Floats, found: Difference, winner: str) -> Figure:
    counts, edges = np.histogram(draws, 30)
    bins = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "resamples": counts})
    margin = found.seed_margin or 0
    scale = alt.Scale(padding=12, nice=False)
    x = alt.X("low:Q", title=f"The lead of {winner}, in test BLEU", scale=scale)
    y = alt.Y("resamples:Q", title="Resamples of the test set")
    band = alt.Chart(pd.DataFrame({"low": [-margin], "high": [margin]})).encode(x, alt.X2("high:Q"))
    bars = alt.Chart(bins).encode(x, alt.X2("high:Q"), y, alt.Y2Datum(0))
    dashes = {"no difference": DASHED, "observed": SOLID}
    lines = alt.Chart(pd.DataFrame({"low": [0, found.value], "line": list(dashes)})).encode(x)
    ends = alt.Tooltip("low:Q", title="from"), alt.Tooltip("high:Q", title="to")
    layers = [
        band.mark_rect(color=palette.NEUTRAL, opacity=0.2),
        bars.mark_rect(color=palette.ACCENT).encode(tooltips(*ends, "resamples:Q")),
        lines.mark_rule(strokeWidth=1.5).encode(
            dash_by("line", dashes), tooltips("line:N", alt.Tooltip("low:Q", title="BLEU"))
        ),
    ]
    grey = (
        "Grey: what seeds alone give, 95% of the time"
        if margin
        else "One seed each, so seed noise is unknown"
    )
    chart = marks.plot(layers, _WIDTH, _HEIGHT, "Is the difference real?", grey)
    caption = (
        f"Difference in test BLEU on {len(draws):,} paired resamples of the test sentences. Solid "
        f"line: the observed {found.value:+.2f}. Dashed: no difference. {grey}."
    )
    return Figure("difference", "Paired bootstrap", chart, bins, caption)
