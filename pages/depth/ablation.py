import streamlit as st

from core.measures.similarity import NAMES
from core.studies.ablation import views
from core.studies.ablation.result import STACKS, AblationResult
from pages.widgets import jobs, results
from pages.widgets.page import display, text, url
from pages.widgets.studies import depth

LINKAGES = {"average": "Cosine", "ward": "Ward"}
EXPLANATION = """
The first chart shows how much the loss on the dev set rises when one layer is left out. The heatmap
and the dendrogram are those of the Layers screens, on up to 2,000 subword tokens of the dev set.
Layer 0 is the embeddings. The decoder is given the reference translation.

- A **redundant** layer is like the one before, and the loss hardly rises without it. Layers are
  removed one at a time, so it may not be safe to remove several redundant ones together.
- An encoder or decoder that **failed to train** gives every token nearly the same vector, so its
  variation falls towards 0. The model then does as well with the wrong source sentence.
- A layer adds to its input, so neighbours are alike even before training: see the dashed lines.
- **Block influence** and **angular distance** are as on the Layer costs screen.

To measure another model of a sweep, see Try it on your data.
"""

page = display.Page("Layer ablation")
result, _ = results.choose("inside", AblationResult)
if (own := results.own_last_seen("depth")) and own.id != result.settings.sweep:
    text.callout(
        f"This model is not of your sweep, “{own.title}”. To measure one of yours:", "info"
    )
    depth.offer_ablation(own)
view = views.layer_by_layer(result)
(loss_increase, *changes), (threshold, adjacent) = view.figures, view.notes
page.lead(*view.lead)
page.draw(loss_increase)
text.small(threshold)

st.header("How much each layer changes its input", anchor=False)
page.row(changes)
text.small(adjacent)

st.header("Which layers are alike", anchor=False)
with display.widget_row():
    stack = url.segments("Layers of the", "half", {name: name.capitalize() for name in STACKS})
    with display.optional_widgets():
        measure = url.segments("Measure", "measure", {"unbiased": ""} | NAMES)
        linkage = url.segments("Linkage", "linkage", LINKAGES)
similarity = views.similarity(result, stack, measure, linkage)
page.row(similarity.figures)
text.small(*similarity.lead)
if result.stored.has(f"{stack}-distance.npz"):
    page.show(views.distances(result, stack))
else:
    jobs.offer_recompute(result, "block influence and angular distance")
page.finish(EXPLANATION, result)
