import streamlit as st

from core.charts.heatmaps import similarity_heatmap
from core.studies.layers import sentences
from pages.widgets import display, frame, layers, text, url

FORMS = {"rv": "The paper's", "centred": "Centred (linear CKA)", "unbiased": "Unbiased"}
EXPLANATION = """
Each cell compares two layers on the same words; darker is more alike. **Colours are stretched over
the range found**, so read the scale before comparing two maps. The curve above is a layer's average
with the others, and dips where a layer stands apart. Coloured outlines are the groups of the
dendrogram's cut.

- **RV** compares the two layers' tables of dot products between words. The paper's form keeps each
  layer's mean vector, which is large, so it is high even with the words shuffled: the dashed
  curve is that chance level.
- **Centred** removes the mean. Its chance level is still above zero with few words.
- **Unbiased** has a chance level of zero, and is the one to quote.
- **Spearman ρ** compares how the two layers rank the words by closeness to their mean vector.
"""

lead = display.heading("Layer heatmaps")
view = layers.choose_view()
with frame.secondary("measure"):
    measure = url.segments("Form of RV", "measure", FORMS)
with lead:
    text.lead(sentences.similarity(view.result, measure))
figures = [similarity_heatmap(view.result, name, view.cut) for name in (measure, "spearman")]
with st.container(horizontal=True, gap="medium"):
    for figure in figures:
        display.show(figure)
display.footer(EXPLANATION, figures, view.result.id)
