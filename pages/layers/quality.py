import streamlit as st

from core.studies.layers import sentences
from core.studies.layers.charts import quality
from core.studies.layers.other_models import is_comparable
from pages.widgets import display, layers, results, text, url
from pages.widgets.frame import NothingMoreToShow
from pages.widgets.vectors import offer_vectors

EXPLANATION = """
In each layer, k-means sorts the words into as many clusters as there are topics, without seeing the
labels. **NMI** is 1 when clusters and topics coincide. It is the mean over 10 seeds, and the band
is their range.

- **Shuffled labels** give the chance level. **AMI** is NMI with chance taken out.
- A layer is **tied** with the best if it does at least as well in more than 2.5% of resamples of
  the words and seeds. The best is picked on these same words, so its score is a little flattering.
- k-means finds the strongest structure, which need not be topic. The second chart scores the same
  clusters against whether the tokenizer **splits** the word, its **capital** letter and its
  **position** in the sentence. The dotted line clusters the unsplit words alone.
- A low NMI does not show that a layer lacks the topic, only that something else is stronger.
"""

lead = display.heading("Clustering quality")
view = layers.choose_view()
result = view.result
if not result.clustering:
    text.callout(sentences.why_unscored(result), "info")
    offer_vectors(result)
    raise NothingMoreToShow

with lead:
    text.lead(sentences.best_layer(result))
figures = [quality.nmi_by_layer(result, view.cut), quality.confounds(result)]
with display.side_by_side():
    for figure in figures:
        display.show(figure)
if warnings := sentences.confounds(result):
    text.callout(" ".join(warnings), "warning")
text.small(sentences.overlap(result))
offer_vectors(result)

st.header("Other models on the same words", anchor=False)
others = {stored.id: stored for stored in view.others if is_comparable(result, stored)}
if others:
    names = results.titles(list(others.values()))
    chosen = url.several("Compare with", "compare", names, list(others)[:6])
    if compared := quality.models_compared([result, *(layers.opened(others[k]) for k in chosen)]):
        figures.append(compared)
        display.show(compared)
    else:
        text.callout("These models can read no labelled word in common.", "info")
else:
    text.small("There is none yet. Run another model on these words under New analysis.")
display.footer(EXPLANATION, figures, result.id)
