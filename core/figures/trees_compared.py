"""The groups that each of the three trees gives, one above the other."""

import altair as alt
import pandas as pd

from ..measures.groups import LINKAGES, adjusted_rand
from ..measures.stack import Cut, LayerStack
from . import captions, palette, widths
from .chart import Chart
from .encodings import group_colours, layer_axis, own_colour
from .figure import Figure

_WIDTH, _ROW_HEIGHT = 560, 26


def trees_compared(stack: LayerStack, cut: Cut) -> Figure:
    """Cut every tree into as many groups as `cut` has."""
    rows, agreements = [], []
    for linkage, name in LINKAGES.items():
        own = stack.cut(linkage, len(cut.groups))
        numbers = {layer: n for n, group in enumerate(own.groups, start=1) for layer in group}
        names, colours = own.name_of, group_colours(own)
        agreements.append(adjusted_rand(own.groups, cut.groups))
        rows += [
            {"tree": name, "layer": n, "group": names[n], "adjusted_rand": agreements[-1]}
            | {"number": numbers[n], "left": n - 0.5, "right": n + 0.5}
            | {"colour": colours[n], "ink": palette.text_on(colours[n])}
            for n in stack.layers
        ]
    drawn, width = pd.DataFrame(rows), widths.fitted(_WIDTH)
    base = Chart(drawn).encode(
        y=alt.Y("tree:N", sort=list(LINKAGES.values()), title="Tree"),
        tooltip=["tree:N", "layer:Q", "group:N", alt.Tooltip("adjusted_rand:Q", format=".2f")],
    )
    boxes = base.mark_rect(stroke="white").encode(
        x=alt.X("left:Q", **layer_axis(stack.layers, width)), x2="right:Q", color=own_colour()
    )
    numbers_drawn = base.mark_text(fontSize=min(11, width / len(stack.layers) - 2)).encode(
        x="layer:Q", text="number:Q", color=own_colour("ink")
    )
    title = alt.Title(
        "Do the three trees agree?",
        subtitle=f"Each layer's group, when each tree is cut into {len(cut.groups)}",
    )
    chart = (boxes + numbers_drawn).properties(
        width=width, height=_ROW_HEIGHT * len(LINKAGES), title=title
    )
    exported = drawn[["tree", "layer", "group", "adjusted_rand"]]
    indices = ", ".join(f"{agreement:.2f}" for agreement in agreements)
    caption = (
        "Each layer's group, by number and colour, when each of three trees is cut into "
        f"{len(cut.groups)}. The adjusted Rand index with {captions.TREES[cut.linkage]} is, from "
        f"the top: {indices}."
    )
    return Figure("trees-compared", "Trees compared", chart, exported, caption)
