import streamlit as st

from core.studies.layers import views
from core.studies.layers.charts.ranks import spaced_layers
from pages.widgets.page import display, url
from pages.widgets.studies import items, layers

EXPLANATION = """
Each column lists the {unit}s whose vectors are closest (by cosine) to that layer's mean vector: the
{unit}s most typical of the layer. Cells are coloured by label, and headings by layer group.

- **●** marks a {unit} that was not in the column before. Lines join a {unit} to its place in the
  next column.
- **ρ** is Spearman's correlation between two neighbouring columns, over all the {unit}s and not
  only those shown. Unrelated rankings give about 0.
- Click a {unit}, or search for one, to follow its rank and read it in full.
"""

title = st.container()
result, cut, _ = layers.choose_result()
with title:
    page = display.Page(f"{result.unit.capitalize()} ranks")
with display.widget_row():
    default = spaced_layers(result, url.one("layer", result.layers, None))
    chosen = url.several("Layers", "layers", {n: str(n) for n in result.layers}, default, 440)
    with display.optional_widgets():
        top = url.slider(f"Top {result.unit}s", "top", range(5, 101, 5), views.TOP_WORDS, 170)
    row = items.choose(result, 260)
chosen = chosen or default
if row is None:
    row = views.top_row(result, chosen[0])
view = views.word_ranks(result, chosen, top, cut, row)
top_words, rank_path = view.figures
page.lead(*view.lead)
with display.side_by_side():
    page.draw(top_words, items.follow)
    with st.container(width=295):
        page.draw(rank_path)
        items.show_in_full(result, row)
page.finish(EXPLANATION.format(unit=result.unit), result, shown=cut)
