from typing import Any

import streamlit as st

from core.measures.association import MEASURES
from core.studies.attention import views
from core.studies.attention.shown import Shown
from pages.widgets.page import display, frame, screens, url
from pages.widgets.studies import attention

EXPLANATION = """
Each cell is one head: the correlation between its attention and the counts of co-occurrence.
**Click a cell to open that head's map.**

- **Residual r** removes what the words' frequencies predict, which alone gives nearly any head a
  high Pearson r.
- The **untrained** figure is the same architecture with random weights. It spreads its attention
  evenly, and so follows wide windows well. Try a narrow one.
- A pretrained model reads subwords. Attention *to* a word is the sum over its subwords, and
  attention *from* it is their mean.
- Many heads put most attention on special tokens or on the first position. That share is **set
  aside**, so a head that is dark on the right is judged on the little that remains.
"""
OPENED = "opened-head"


def choose(mark: dict[str, Any]) -> None:
    st.session_state[OPENED] = (int(mark["layer"]), int(mark["head"]))


page = display.Page("Heads")
result, every = attention.choose_result(attention.WITH_MODEL)
choice = attention.choose_words(result)
words = attention.compared_words(result, choice)
with display.widget_row():
    measure = url.segments("Measure", "measure", {"residual": ""} | MEASURES)
    window = attention.choose_window(result.closest_window)
if place := st.session_state.pop(OPENED, None):
    head = (place[0] - 1) * result.facts["architecture"]["heads"] + place[1]
    screen = screens.first_of("attention")
    query = frame.parameters(frame.carried(screen) | {"head": head, "window": window})
    st.switch_page(screen.file, query_params=query)

page.show(views.by_head(result, words, measure, window), choose)
pretrained = [stored.id for stored in every if "model" in stored.manifest]
if pretrained and not result.model:
    label, query = "See a pretrained model, with many heads", {"result": pretrained[0]}
    frame.link(screens.at_path("attention-heads"), label, "arrow_forward", query)
shown = Shown("heads", choice, words, window, measure=measure)
page.finish(
    EXPLANATION,
    result,
    f"The {len(words)} most frequent words were used.",
    str(choice),
    shown=shown,
)
