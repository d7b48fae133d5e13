import streamlit as st

from core.studies.layers import views
from core.studies.layers.charts.ranks import spaced_layers
from pages.widgets import display, layers, url

EXPLANATION = """
Each column lists the words whose vectors are closest (by cosine) to that layer's mean vector:
the words most typical of the layer. Cells are coloured by label, and headings by layer group.

- **●** marks a word that was not in the column before. Lines join a word to its place in the next
  column.
- **ρ** is Spearman's correlation between two neighbouring columns, over all the words and not only
  those shown. Unrelated rankings give about 0.
- Click a word, or search for one, to follow its rank and read its sentences.
"""

page = display.Page("Word ranks")
result, cut, _ = layers.choose_result()
with display.widget_row():
    default = spaced_layers(result, url.one("layer", result.layers, None))
    chosen = url.several("Layers", "layers", {n: str(n) for n in result.layers}, default, 480)
    with display.optional_widgets():
        top = url.slider("Top words", "top", range(5, 101, 5), views.TOP_WORDS, 170)
    row = layers.choose_word(result, 290)
chosen = chosen or default
if row is None:
    row = views.top_row(result, chosen[0])
view = views.word_ranks(result, chosen, top, cut, row)
top_words, rank_path = view.figures
page.lead(*view.lead)
with display.side_by_side():
    page.draw(top_words, layers.follow)
    with st.container(width=305):
        page.draw(rank_path)
        layers.show_sentences(result, row)
page.finish(EXPLANATION, result.id)
