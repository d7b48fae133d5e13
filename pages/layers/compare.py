from core.studies.comparison import sentences
from core.studies.comparison.charts import best_matches, cross_heatmap
from core.studies.comparison.result import MEASURES, STUDY, ComparisonResult
from pages.widgets import display, results, text, url

EXPLANATION = """
Each cell compares a layer of one model with a layer of another, on the same words; darker is more
alike. **Colours are stretched over the range found.** Click a row to follow that layer.

- **Unbiased CKA** is 0 for unrelated layers, and is the one to quote. **RV** keeps each layer's
  mean, so it is high even by chance. **Spearman ρ** compares how the layers rank the words.
- A row always has a best match, however poor. The right-hand chart says how good it is.
- An **untrained** model has the same architecture and tokenizer, with random weights. What it
  matches comes from those alone, such as a word's spelling and position, and is not learned.

To compare your own, choose more than one model in New analysis.
"""

lead = display.heading("Compare models")
stored, _ = results.choose(STUDY, ("first", "second", "layer"))
result = results.opened(stored, ComparisonResult)
revisions = [f"{m['name']}, revision {m['revision'][:8]}." for m in stored.manifest["models"]]
counts = f"{result.word_count:,} words; rows skipped: {len(stored.manifest['skipped']):,}."
results.record(stored, [counts, *revisions])
names = dict(enumerate(result.names, start=1))
with display.controls():
    first = url.select("Model", "first", names, 1, 235) - 1
    del names[first + 1]
    second = url.select("Against", "second", names, next(iter(names)), 235) - 1
    layers = result.layers(first)
    layer = url.slider("Layer", "layer", layers, (len(layers) + 1) // 2, 170)
    with display.more_controls():
        measure = url.segments("Measure", "measure", MEASURES)
with lead:
    text.lead(sentences.match(result, first, second, measure, layer))
figures = [
    cross_heatmap(result, first, second, measure, layer),
    best_matches(result, first, second, measure),
]
with display.side_by_side():
    display.show(figures[0], lambda mark: url.write("layer", int(mark["layer"])))
    display.show(figures[1])
display.footer(EXPLANATION, figures, result.id)
