import streamlit as st

from core.measures.pca import AXES
from core.studies.layers import views
from pages.widgets import display, layers, text, url

MODES = {"one": "One layer", "words": "All word maps", "circles": "All circles"}
EXPLANATION = """
Each layer has its own principal component analysis (PCA). The **word map** shows the words on two
of its axes, at equal scales; click a word to read its sentences. The **circle** shows the 20 hidden
dimensions (numbered from 0) that those axes represent best. One that reaches the circle lies wholly
in this plane, and is high for the words on its side of the map.

- An axis has no natural sign, so each is flipped to agree with the layer before. When two axes
  hold nearly the same variance they can still swap or turn between layers.
- Two axes hold a small share of the variance, so words that look close here may not be.
- The strip below shows how long each dimension stays in the top 20, coloured by layer group.
"""

page = display.Page("PCA")
result, cut, _ = layers.choose_result()
layer = url.one("layer", result.layers, result.default_layer)
with display.widget_row():
    mode = url.segments("Show", "view", MODES)
    if mode == "one":
        url.slider("Layer", "layer", result.layers, layer, 240)
    with display.optional_widgets():
        axes = url.axes(AXES)
    row = layers.choose_word(result, 230)

if mode == "one":
    view = views.pca_of_layer(result, layer, axes, cut, row)
else:
    view = views.pca_of_every_layer(result, mode == "circles", axes, cut, row)
page.lead(*view.lead)
with display.side_by_side():
    with st.container(width=580 if mode == "one" else "stretch", gap="xsmall"):
        page.draw(view.figures[0], layers.follow)
        if row is not None:
            layers.show_sentences(result, row)
    if mode == "one":
        with st.container(width=440, gap="xsmall"):
            page.draw(view.figures[1])
            text.small(*view.notes)
page.warn(view.warnings)
page.draw(view.figures[-1])
page.finish(EXPLANATION, result.id)
