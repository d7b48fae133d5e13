from core.studies.pruning import views
from core.studies.pruning.result import PruningResult
from pages.widgets import results
from pages.widgets.page import display

EXPLANATION = """
The first chart is **measured**: how much the model's loss on the calibration text rises when one
layer is left out and nothing is repaired. For a language model, a rise of 0.1 nats per token is
about 10% more perplexity; for any other, the loss is how far its outputs move from the whole
model's. The other charts **predict** that from how little a layer changes its input, with no trial.

- **Block influence** (Men et al., ShortGPT) is 1 minus the cosine between a token's vector before
  and after the layer, averaged over tokens.
- **CKA** (centred kernel alignment) compares how the input and the output arrange all the tokens.
- **Angular distance** (Gromov et al.) is the angle between a token's vector before and after a run
  of adjacent layers, as a share of a half turn. Paler runs change it less.
- Layers that are each cheap alone may be costly together. *Smaller model* measures that.

Layers count from 1, and are compared before the model's final normalisation.
"""

page = display.Page("Layer costs")
result, _ = results.choose("pruning", PruningResult, ["drop"])
page.show(views.layer_costs(result), above=3)
page.finish(EXPLANATION, result)
