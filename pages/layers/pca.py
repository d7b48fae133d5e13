import streamlit as st

from core.measures.pca import AXES
from core.studies.layers import sentences as findings
from core.studies.layers.charts import projection
from core.studies.layers.charts.multiples import small_multiples
from pages.widgets import display, layers, text, url

VIEWS = {"one": "One layer", "words": "All word maps", "circles": "All circles"}
EXPLANATION = """
Each layer has a principal component analysis of its own. The **word map** shows the words on two
of its axes, at equal scales; click a word to read its sentences. The **circle** shows the 20 hidden
dimensions (numbered from 0) that those axes represent best. One that reaches the circle lies wholly
in this plane, and is high for the words on its side of the map.

- An axis has no natural sign, so each is flipped to agree with the layer before. When two axes
  hold nearly the same variance they can still swap or turn between layers.
- Two axes hold a small share of the variance, so words that look close here may not be.
- The strip below shows how long each dimension stays in the top 20, coloured by layer group.
"""

lead = display.heading("PCA")
view = layers.choose_view()
result = view.result
layer = layers.current_layer(result)
with display.controls():
    mode = url.segments("Show", "view", VIEWS)
    if mode == "one":
        url.slider("Layer", "layer", result.layers, layer, 240)
    with display.more_controls():
        axes = url.axes(AXES)
    row = layers.choose_word(result, 230)

if mode == "one":
    sentence = findings.projection(result, layer, axes)
    figures = [
        projection.word_map(result, layer, axes, view.cut, row),
        projection.correlation_circle(result, layer, axes),
    ]
else:
    sentence = findings.projections(result, axes)
    figures = [small_multiples(result, axes, view.cut, row, circles=mode == "circles")]
with lead:
    text.lead(sentence)
with display.side_by_side():
    with st.container(width=580 if mode == "one" else "stretch", gap="xsmall"):
        display.show(figures[0], None if mode == "circles" else layers.follow)
        if row is not None:
            layers.show_sentences(result, row)
    if mode == "one":
        with st.container(width=440, gap="xsmall"):
            display.show(figures[1])
            text.small(*findings.turnover(result, layer, axes))
figures.append(projection.leading_dimensions(result, axes, view.cut))
display.show(figures[-1])
display.footer(EXPLANATION, figures, result.id)
