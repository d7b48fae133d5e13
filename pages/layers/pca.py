import streamlit as st

from core.measures.pca import AXES
from core.studies.layers import views
from pages.widgets.page import display, text, url
from pages.widgets.studies import items, layers

EXPLANATION = """
Each layer has its own principal component analysis (PCA). The **{unit} map** shows the {unit}s on
two of its axes, at equal scales; click a {unit} to read it in full. The **circle** shows the 20
hidden dimensions (numbered from 0) that those axes represent best. One that reaches the circle lies
wholly in this plane, and is high for the {unit}s on its side of the map.

- An axis has no natural sign, so each is flipped to agree with the layer before. When two axes hold
  nearly the same variance they can still swap or turn between layers.
- Two axes hold a small share of the variance, so {unit}s that look close here may not be.
- The strip below shows how long each dimension stays in the top 20, coloured by layer group.
"""

page = display.Page("PCA")
result, cut, _ = layers.choose_result()
layer = url.one("layer", result.layers, result.default_layer)
modes = {"one": "One layer", "words": f"All {result.unit} maps", "circles": "All circles"}
with display.widget_row():
    mode = url.segments("Show", "view", modes)
    if mode == "one":
        url.slider("Layer", "layer", result.layers, layer, 240)
    with display.optional_widgets():
        axes = url.axes(AXES)
    row = items.choose(result, 230)

if mode == "one":
    view = views.pca_of_layer(result, layer, axes, cut, row)
else:
    view = views.pca_of_every_layer(result, mode == "circles", axes, cut, row)
page.lead(*view.lead)
with display.side_by_side():
    with st.container(width=580 if mode == "one" else "stretch", gap="xsmall"):
        page.draw(view.figures[0], items.follow)
        if row is not None:
            items.show_in_full(result, row)
    if mode == "one":
        with st.container(width=440, gap="xsmall"):
            page.draw(view.figures[1])
            text.small(*view.notes)
page.warn(view.warnings)
page.draw(view.figures[-1])
page.finish(EXPLANATION.format(unit=result.unit), result, shown=cut)
