import streamlit as st

from core.studies.layers import sentences as findings
from core.studies.layers.charts.ranks import rank_path, spaced_layers, top_words
from pages.widgets import display, layers, text, url

EXPLANATION = """
Each column lists the words whose vectors point most nearly the way of that layer's mean vector:
the words most typical of the layer. Cells are coloured by topic, and headings by layer group.

- **●** marks a newcomer: a word that was not in the column before. Lines join a word to its place
  in the next column.
- **ρ** is Spearman's correlation between two neighbouring columns, over all the words and not only
  those shown. Unrelated rankings give about 0.
- Click a word, or search for one, to follow its rank and read its sentences.
"""

lead = display.heading("Word ranks")
view = layers.choose_view()
result = view.result
with display.controls():
    default = spaced_layers(result, url.one("layer", result.layers, None))
    chosen = url.several("Layers", "layers", {n: str(n) for n in result.layers}, default, 480)
    with display.more_controls():
        top = url.slider("Top words", "top", range(5, 101, 5), 30, 170)
    row = layers.choose_word(result, 290)
chosen = chosen or default
if row is None:
    row = int(result.words["row"][result.top_words(chosen[0], 1)[0]])
with lead:
    text.lead(findings.ranks(result, chosen, top))
figures = [top_words(result, chosen, top, view.cut, row), rank_path(result, row, view.cut)]
with display.side_by_side():
    display.show(figures[0], layers.follow)
    with st.container(width=305):
        display.show(figures[1])
        layers.show_sentences(result, row)
display.footer(EXPLANATION, figures, result.id)
