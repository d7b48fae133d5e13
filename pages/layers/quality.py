import streamlit as st

from core.export.spreadsheet import to_csv
from core.studies.layers import views
from core.studies.layers.charts import quality
from core.studies.layers.other_models import is_comparable
from core.studies.layers.result import LayersResult
from pages.widgets import display, frame, jobs, layers, results, text, url

EXPLANATION = """
In each layer, k-means sorts the words into as many clusters as there are labels, without seeing
them. **NMI** (normalised mutual information) is 1 when clusters and labels coincide. It is the mean
over 10 seeds, and the band is their range.

- **Shuffled labels** give the chance level. **AMI** (adjusted mutual information) is NMI with
  chance taken out.
- A layer is **tied** with the best if it does at least as well in more than 2.5% of resamples of
  the words and seeds. The best is picked on these same words, so its score is a little flattering.
- k-means finds the strongest structure, which may not be the labels. The second chart scores the
  same clusters against whether the tokenizer **splits** the word, its **capital** letter and its
  **position** in the sentence. The dotted line clusters the unsplit words alone.
- A low NMI does not show that a layer ignores the labels, only that something else is stronger.
"""

page = display.Page("Clustering quality")
result, cut, every = layers.choose_result()
page.show(views.clustering_quality(result, cut))
marks = {layer: " (tied)" if at else " (best)" for at, layer in enumerate(result.best_layers)}
with frame.secondary("vectors"), display.widget_row():
    labels = {n: f"Layer {n}{marks.get(n, '')}" for n in result.layers}
    layer = url.select("Word vectors of", "layer", labels, result.default_layer, 170)
    if result.has_vectors(layer):
        display.download(
            "Download the vectors as CSV",
            lambda: to_csv(result.word_vectors(layer).reset_index()),
            f"{result.id}-vectors-{layer}.csv",
            "text/csv",
        )
    else:
        jobs.offer_recompute(result, "these vectors")
if not result.clustering:
    raise frame.NothingMoreToShow

st.header("Other models on the same words", anchor=False)
others = {stored.id: stored for stored in every if is_comparable(result, stored)}
if others:
    names = results.titles(list(others.values()))
    chosen = url.several("Compare with", "compare", names, list(others)[:6])
    opened = [results.opened(others[key], LayersResult) for key in chosen]
    if compared := quality.models_compared([result, *opened]):
        page.draw(compared)
    else:
        text.callout("No labelled word is read by all of these models.", "info")
else:
    text.small("There is none yet. Run another model on these words under New analysis.")
page.finish(EXPLANATION, result.id)
