from core.measures.similarity import NAMES
from core.studies.layers import views
from pages.widgets.page import display, frame, url
from pages.widgets.studies import layers

MEASURES = {name: NAMES[name] for name in views.HEATMAP_MEASURES}
EXPLANATION = """
Each cell compares two layers on the same {unit}s; darker is more alike. **Colours are stretched
over the range found**, so read the scale before comparing two maps. The curve above is a layer's
average with the others, and dips where a layer stands apart. Coloured outlines are the groups of
the dendrogram's cut.

- **Unbiased CKA** (centred kernel alignment) compares the two layers' matrices of dot products
  between {unit}s. Its chance level is zero, and it is the one to quote.
- **Linear CKA** is its plain form. With few {unit}s, its chance level is above zero.
- **RV** is the measure of Ait Saada et al. It keeps each layer's mean vector, which is large, so it
  is high even with the {unit}s shuffled: the dashed curve is that chance level.
- **Spearman ρ** compares how the two layers rank the {unit}s by closeness to their mean vector.
"""

page = display.Page("Layer heatmaps")
result, cut, _ = layers.choose_result()
with frame.secondary("measure"):
    measure = url.segments("Measure", "measure", MEASURES)
page.show(views.heatmaps(result, measure, cut))
page.finish(EXPLANATION.format(unit=result.unit), result, shown=cut)
