import streamlit as st

from core.charts.figure import Figure
from core.errors import LayerscopeError
from core.store.results import StoredResult, scan
from core.studies import thumbnails
from core.studies.attention import sentences as attention_findings
from core.studies.depth import sentences as depth_findings
from core.studies.layers import sentences as layers_findings
from pages.widgets import attention, depth, display, frame, layers, results, screens, text

QUESTIONS = {
    "layers": "Which layers behave alike, and which should I use?",
    "attention": "What does attention know that co-occurrence counts do not?",
    "depth": "How should layers be split between encoder and decoder?",
}
EXPLANATION = """
Each column is one study, on its first result: your newest, or else the gallery's. Point at a chart
for exact values.

- **Layers** compares every layer of a pretrained model with every other, on the same words. Darker
  is more alike, and the outlines are groups of layers.
- **Attention** sums a small model's attention over a corpus, and correlates it with counts of
  neighbouring words. The broken lines are what you get with no learning at all.
- **Depth** trains a translation model for each split of layers. Darker is better, and the outline
  is the best on the dev set.
"""


def glance(stored: StoredResult) -> tuple[Figure, str]:
    if stored.study == "layers":
        words = layers.opened(stored)
        say = layers_findings.best_layer if words.clustering else layers_findings.why_unscored
        return thumbnails.of_layers(words), say(words)
    if stored.study == "attention":
        corpus = attention.opened(stored)
        table = corpus.correlations(range(corpus.top), "pearson")
        return thumbnails.of_attention(corpus), attention_findings.correlation(table, "pearson")
    sweep, scores = depth.opened(stored)
    sentence = depth_findings.best(sweep, scores, next(iter(sweep.pairs)))
    return thumbnails.of_depth(sweep, scores), sentence


with display.heading("What do the layers of a Transformer do?"):
    text.lead("Three studies, none with a probing task. Every score stands beside its control.")
found, figures = scan()[0], []
with st.container(horizontal=True, gap="small"):
    for study, question in QUESTIONS.items():
        with st.container(width=338, gap="xsmall", key=f"study-{study}"):
            st.header(question, anchor=False)
            if not (shelf := results.in_order(found, study)):
                frame.link(screens.new_of(study), "No result yet: run one", "add_circle", {})
                continue
            view = {"result": shelf[0].id}
            frame.link(
                screens.first_of(study), f"Explore {study.capitalize()}", "arrow_forward", view
            )
            try:
                figure, sentence = glance(shelf[0])
            except LayerscopeError as error:
                text.callout(str(error), "error")
                continue
            figures.append(figure)
            with st.container(height=425, border=False):
                display.show(figure)
            text.small(f"{shelf[0].title}. {sentence}")
display.footer(EXPLANATION, figures, "home")
