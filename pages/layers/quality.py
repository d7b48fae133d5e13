import streamlit as st

from core.studies.layers import views
from core.studies.layers.other_models import SCORES, has_score, is_comparable
from core.studies.layers.result import LayersResult
from pages.widgets import jobs, results
from pages.widgets.page import display, frame, scrolling, text, url
from pages.widgets.studies import layers

EXPLANATION = """
**Neighbour agreement** chooses the best layer. It is the share of a {unit}'s 10 nearest neighbours
that have its label. The vectors are standardised first, so that no few dimensions decide it. Other
rows of the same {unit} do not count as neighbours.

- **Shuffled labels** give the chance level. If each label belongs to one word, as senses do, the
  neighbours are that word's other uses, and the labels are shuffled among them.
- A layer is **tied** with the best if it does at least as well in more than 2.5% of resamples of
  the {unit}s. The best is picked on these same {unit}s, so its score is a little flattering.
- The right-hand chart is the method of Ait Saada et al. k-means sorts the raw vectors into as many
  clusters as there are labels, without seeing them. **NMI** (normalised mutual information) is 1
  when clusters and labels coincide. **AMI** is NMI with chance taken out.
- k-means finds the strongest structure, which may not be the labels. The blue line runs it on
  standardised vectors. For words and tokens, it also removes the effect of being split by the
  tokenizer or of opening the sentence. The chart below scores the published clusters against such
  traits.
"""

page = display.Page("Best layer")
result, cut, every = layers.choose_result()
page.show(views.best_layer(result, cut))
marks = {layer: " (tied)" if at else " (best)" for at, layer in enumerate(result.best_layers)}
with frame.secondary("vectors"), display.widget_row():
    labels = {n: f"Layer {n}{marks.get(n, '')}" for n in result.layers}
    layer = url.select(
        f"{result.unit.capitalize()} vectors of", "layer", labels, result.default_layer, 170
    )
    if result.has_vectors(layer):
        display.download_csv(
            "Download the vectors as CSV",
            lambda: result.word_vectors(layer).reset_index(),
            f"{result.id}-vectors-{layer}",
        )
    else:
        jobs.offer_recompute(result, "this layer's vectors")
if result.best_layers:
    with frame.secondary("scores"), st.expander("Each layer's scores"):
        st.dataframe(views.scores_by_layer(result), width=420)
if result.clustering:
    page.show(views.what_clusters_follow(result))
scores = {
    score: name
    for score, name in SCORES.items()
    if has_score(result.stored, score) and any(is_comparable(result, one, score) for one in every)
}
if scores:
    scrolling.section("models").header(f"Other models on the same {result.unit}s", anchor=False)
    score = url.segments("Score", "score", scores)
    others = {stored.id: stored for stored in every if is_comparable(result, stored, score)}
    names = results.titles(list(others.values()))
    chosen = url.several("Compare with", "compare", names, list(others)[:6])
    opened = [results.opened(others[key], LayersResult) for key in chosen]
    view = views.against_other_models(result, tuple(opened), score)
    if view.table is None:
        text.callout(f"No labelled {result.unit} is read by all of these models.", "info")
    else:
        with display.side_by_side():
            page.draw(view.figures[0])
            with st.container(width=400):
                text.table(list(view.table.columns), view.table.to_numpy().tolist())
        text.small(*view.notes)
elif result.best_layers:
    text.small(f"Run another model on these {result.unit}s, and the two are compared here.")
page.finish(EXPLANATION.format(unit=result.unit), result, shown=cut)
