from core.studies.ablation import sentences
from core.studies.ablation.charts import SCORES, by_layer, stack
from core.studies.ablation.result import HALVES, STUDY, InsideResult
from core.studies.layers.result import MEASURES
from pages.widgets import display, results, text, url

LINKAGES = {"average": "Cosine", "ward": "Ward"}
EXPLANATION = """
The heatmap and the tree are the Layers study's, on up to 2,000 subword pieces of the dev set. Layer
0 is the embeddings. The decoder is given the reference translation.

- A **redundant** layer is like the one before, and costs little to leave out. Layers are left out
  one at a time, so several idle ones may not all be spared together.
- A half that **failed to train** gives every piece nearly the same vector, so its variation falls
  towards 0. The model then does as well with the wrong source sentence as with the right one.
- A layer adds to its input, so neighbours are alike even before training: the broken lines.

To look inside another cell, use New sweep.
"""

lead = display.heading("Inside a cell")
stored, _ = results.choose(STUDY, ())
result = results.opened(stored, InsideResult)
results.record(stored, ["The cell {cell} of the sweep {sweep}.".format(**result.arguments)])
with lead:
    text.lead(sentences.idle_layers(result))
with display.controls():
    half = url.segments("Half", "half", {name: name.capitalize() for name in HALVES})
    with display.more_controls():
        measure = url.segments("Measure", "measure", {"unbiased": ""} | MEASURES)
        linkage = url.segments("Tree", "linkage", LINKAGES)
rows = [stack(result, half, measure, linkage), [by_layer(result, score) for score in SCORES]]
for row in rows:
    with display.side_by_side():
        for figure in row:
            display.show(figure)
text.small(sentences.likeness(result))
display.footer(EXPLANATION, [*rows[0], *rows[1]], result.id)
