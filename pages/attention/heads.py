from typing import Any

import streamlit as st

from core.measures.association import MEASURES
from core.studies.attention import sentences
from core.studies.attention.charts import heads
from core.studies.attention.result import AttentionResult
from pages.widgets import attention, display, frame, screens, text, url

EXPLANATION = """
Each cell is one head: the correlation between its attention and the counts of co-occurrence.
**Click a cell to open that head's map.**

- **Residual r** removes what the words' frequencies predict, which alone gives nearly any head a
  high Pearson r.
- The **untrained** figure is the same architecture with random weights. It spreads its attention
  evenly, and so follows wide windows well. Try a narrow one.
- A pretrained model reads subwords. Attention *to* a word is the sum over its subwords, and
  attention *from* it is their mean.
- Many heads park their attention on special tokens or on the first position. That share is **set
  aside**, so a head that is dark on the right is judged on the little that remains.
"""
OPENED = "opened-head"
cached = st.cache_data(max_entries=64, show_spinner=False, hash_funcs=attention.BY_ID)


def choose(mark: dict[str, Any]) -> None:
    st.session_state[OPENED] = (int(mark["layer"]), int(mark["head"]))


lead = display.heading("Heads")
result, every = attention.choose_result()
words = result.most_frequent(*attention.choose_words(result))
with display.controls():
    measure = url.segments("Measure", "measure", {"residual": ""} | MEASURES)
    window = attention.choose_window(result.closest_window)
if place := st.session_state.pop(OPENED, None):
    head = (place[0] - 1) * result.stored.manifest["architecture"]["heads"] + place[1]
    kept = {k: v for k, v in st.query_params.items() if k in screens.FOLLOWING["attention"]}
    view = frame.parameters(kept | {"head": head, "window": window})
    st.switch_page(screens.first_of("attention").file, query_params=view)

table = cached(AttentionResult.head_table)(result, words, measure, window)
controls = cached(AttentionResult.correlations)(result, words, measure).T[window]
with lead:
    text.lead(sentences.heads(table, controls, measure))
figures = [heads.correlation(table, controls, measure, window)]
figures += [heads.set_aside(table)] if result.model else []
with display.side_by_side():
    for figure in figures:
        display.show(figure, choose)
if result.model:
    text.small(sentences.sample(result))
elif pretrained := [stored.id for stored in every if "model" in stored.manifest]:
    label, view = "See a pretrained model, with many heads", {"result": pretrained[0]}
    frame.link(screens.at_path("attention-heads"), label, "arrow_forward", view)
display.footer(EXPLANATION, figures, result.id)
