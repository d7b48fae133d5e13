from core.studies.pruning import views
from pages.widgets.page import display
from pages.widgets.studies import pruning

EXPLANATION = """
The first chart is **measured**: how much the model's loss on the calibration text rises when one
layer is left out. A rise of 0.1 nats per token is about 10% more perplexity. The other charts
**predict** that from how little a layer changes its input, with no trial.

- **Block influence** (Men et al., ShortGPT) is 1 minus the cosine between a token's vector before
  and after the layer, averaged over tokens.
- **CKA** (centred kernel alignment) compares how the input and the output arrange all the tokens.
- **Angular distance** (Gromov et al.) is the angle between a token's vector before and after a run
  of adjacent layers, as a share of a half turn. Paler runs change it less.
- Layers that are each cheap alone may be costly together. The next screen measures that.

Layers count from 1, and are compared before the model's final normalisation.
"""

page = display.Page("Layer costs")
result = pruning.choose_result()
view = views.layer_costs(result)
*by_layer, heatmap = view.figures
page.lead(*view.lead)
page.row(by_layer)
page.warn(view.warnings)
page.draw(heatmap)
page.finish(EXPLANATION, result)
