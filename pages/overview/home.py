import streamlit as st

from core.errors import LayerscopeError
from core.store.results import scan
from core.studies import registry
from core.studies.write_up import with_full_caption
from pages.widgets import display, frame, results, screens, text

QUESTIONS = {
    "layers": "Which layers behave alike, and which should I use?",
    "attention": "What does attention know that co-occurrence counts do not?",
    "depth": "How should layers be split between encoder and decoder?",
}
FURTHER_QUESTIONS = {
    "ranking": "Which model and layer should embed my data?",
    "pruning": "Which layers can go?",
}
EXPLANATION = """
Each column is one study, on its first result: your newest, or else the gallery's. Point at a chart
for exact values.

- **Layers** compares every layer of a pretrained model with every other, on the same words. Darker
  is more alike, and the outlines are groups of layers.
- **Attention** sums a small model's attention over a corpus, and correlates it with counts of
  neighbouring words. The dashed lines are what you get with no learning at all.
- **Depth** trains a translation model for each split of layers. Darker is better, and the outline
  is the best on the dev set.
"""

page = display.Page("What do the layers of a Transformer do?")
page.lead("Three studies, none with a probing task. Every score stands beside its baseline.")
found = scan()[0]
with st.container(horizontal=True, gap="small"):
    for study, question in QUESTIONS.items():
        with st.container(width=338, gap="xsmall", key=f"study-{study}"):
            st.header(question, anchor=False)
            if not (own := results.in_order(found, study)):
                frame.link(screens.form_of(study), "No result yet: run one", "add_circle", {})
                continue
            label, query = f"Explore {study.capitalize()}", {"result": own[0].id}
            frame.link(screens.first_of(study), label, "arrow_forward", query)
            try:
                result = results.opened(own[0], registry.read)
                view = registry.STUDIES[study].module("views").overview(result)
            except LayerscopeError as error:
                text.callout(str(error), "error")
                continue
            with st.container(height=425, border=False):
                page.draw(with_full_caption(result, view.figures[0]))
            text.small(" ".join([f"{view.title}.", *view.lead]))
with st.container(horizontal=True, gap="medium"):
    for study, question in FURTHER_QUESTIONS.items():
        has_result = bool(results.in_order(found, study))
        screen = screens.first_of(study) if has_result else screens.form_of(study)
        frame.link(screen, question, "arrow_forward", {})
page.finish(EXPLANATION)
