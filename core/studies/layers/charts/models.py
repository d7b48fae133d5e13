"""Several models' scores on the same words, in one chart."""

from collections import Counter
from collections.abc import Sequence

import altair as alt

from ....figures import palette, widths
from ....figures.chart import Chart, layered
from ....figures.encodings import layer_axis, legend_below
from ....figures.figure import Figure
from ..other_models import SCORES, on_common_rows
from ..result import LayersResult
from .quality import DOTTED, HEIGHT, WIDTH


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
    names, width = _short_names(results), widths.fitted(WIDTH + 75)
    table.insert(0, "model", table["result"].map(names))
    if len({tuple(result.layers) for result in results}) == 1:
        x = alt.X("layer:Q", **layer_axis(results[0].layers, widths.fitted(WIDTH)))
    else:
        x = alt.X("depth:Q", title="Layer, as a share of the model's depth").axis(
            format=".0%", tickCount=5
        )
    legend = legend_below(columns=width // 180, labelLimit=170, symbolOpacity=1)
    colour = alt.Color("model:N", scale=palette.scale(list(names.values())), legend=legend)
    base = Chart(table).encode(x=x)
    numbers = [alt.Tooltip(f"{n}:Q", format=".4f") for n in (score, "lowest", "highest", "chance")]
    y = alt.Y(f"{score}:Q", scale=alt.Scale(domain=[0, 1]), title=SCORES[score])
    chart = layered(
        base.mark_area(opacity=0.15).encode(y="lowest:Q", y2="highest:Q", color=colour),
        base.mark_line(strokeDash=DOTTED, strokeWidth=1).encode(y="chance:Q", color=colour),
        base.mark_line().encode(y, color=colour),
        base.mark_circle(size=40, opacity=1).encode(
            y, color=colour, tooltip=["model:N", "layer:Q", *numbers]
        ),
    )
    bands = "range over seeds" if score == "nmi" else "95% intervals"
    subtitle = (
        f"On the {table['words'][0]:,} {results[0].unit}s that all of them can read. "
        f"Bands: {bands}. Dotted: shuffled labels"
    )
    title = alt.Title("Models compared", subtitle=widths.wrapped(subtitle))
    sized = chart.properties(width=width, height=HEIGHT + 30, title=title)
    scored = table["words"][0]
    caption = (
        f"{SCORES[score]} by layer, for each model in the legend, on the {scored:,} labelled "
        f"{results[0].unit}s that all of them can read. Bands: {bands}. The dotted baselines have "
        "shuffled labels."
    )
    return Figure(f"{score}-by-model", "Models compared", sized, table, caption)
