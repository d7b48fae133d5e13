import streamlit as st

from core import environment
from core.studies.comparison import views
from core.studies.comparison.result import MEASURES, ComparisonResult
from pages.widgets import results
from pages.widgets.page import display, screens, text, url
from pages.widgets.studies import items, layers

EXPLANATION = """
Each cell compares a layer of one model with a layer of another, on the same {unit}s; darker is more
alike. **Colours are stretched over the range found.** Click a row to follow that layer.

- **Unbiased CKA** (centred kernel alignment) is 0 for unrelated layers, and is the one to quote.
  **RV** (vector correlation) keeps each layer's mean, so it is high even by chance. **Spearman ρ**
  compares how the layers rank the {unit}s.
- A row always has a best match, however poor, so look at its value.
- Two models of **one architecture**, such as a base and its fine-tune, are first compared layer for
  layer. A {unit} has **moved** by 0 if it is as near to each other one as before, and by 1 if those
  distances are unrelated. Rows are numbered as in a spreadsheet.
- An **untrained** model has the same architecture and tokenizer, with random weights. What it
  matches comes from those alone, such as a {unit}'s spelling and position, and is not learned.

To compare your own, choose more than one model under Try it on your data.
"""

page = display.Page("Compare models")
result, _ = results.choose("comparison", ComparisonResult, ("first", "second", "layer"))
items.list_skipped(result)
names = dict(enumerate(result.names, start=1))
with display.widget_row():
    first, second = (n - 1 for n in url.two(("Model", "Against"), names, (1, 2), 215))
    layer = url.slider("Layer", "layer", result.layers(first), result.middle_layer(first), 150)
    with display.optional_widgets():
        measure = url.segments("Measure", "measure", MEASURES)
view = views.two_models(result, first, second, measure, layer)
page.show(view, url.follow)
if not (result.stored.in_gallery or environment.read_only()):
    why = "To find a model's best layer and its groups of layers:"
    layers.offer_each_model(result, screens.at_path("layers-quality"), why)
if view.table is not None:
    st.header(f"The {result.unit}s that moved most", anchor=False)
    text.table(
        [name[0].upper() + name[1:] for name in view.table.columns],
        view.table.astype(str).to_numpy().tolist(),
    )
page.finish(EXPLANATION.format(unit=result.unit), result)
