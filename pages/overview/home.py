import streamlit as st

from core.errors import LayerscopeError
from core.gallery import summaries
from core.store.stored import StoredResult
from pages.widgets import results
from pages.widgets.page import display, frame, screens, scrolling, text

PAPERS_VIEWS = (
    *("layers-heatmaps", "layers-dendrogram", "layers-ranks", "layers-pca"),
    *("attention-map", "depth-sweeps"),
)
EXPLANATION = """
Each question is answered here on public data, from the gallery that comes with Layerscope. Point at
a chart for exact values. In the line and bar charts, **blue** is the score and **grey** is a
baseline: what chance, an untrained model or the usual choice gives.

- **CKA** (centred kernel alignment) is 1 if two layers arrange the same words alike, and 0 if they
  are unrelated. Darker is more alike, and the outlines are groups of layers.
- **Perplexity** is roughly how many words a model hesitates between, so lower is better.
- The **silhouette** is near 1 if clusters are far apart, and near 0 if they run together.
- **BLEU** scores a translation against a person's, from 0 to 100. Darker is better, the outline
  is the best on the dev set, and **!** is a model that failed to train.
"""


def show_answer(stored: StoredResult) -> None:
    try:
        answer = summaries.answer(stored)
    except LayerscopeError as error:
        text.callout(str(error), "error")
        return
    text.small(f"Example: {stored.title}")
    page.draw(answer.figure)
    text.small(answer.sentence)


page = display.Page("What do the layers of a Transformer do?")
page.lead(
    "Choose a question. Every answer stands beside its baseline, and you can run it on your data."
)
found = results.scan()[0]
with st.container(horizontal=True, gap="xsmall"):
    for study, question in screens.QUESTIONS.items():
        with st.container(
            width=342, height="stretch", border=True, gap="xxsmall", key=f"study-{study}"
        ):
            st.header(question.text, anchor=False)
            answered_on = screens.at_path(question.answered_on)
            with st.container(horizontal=True, gap="xxsmall"):
                if example := summaries.example(found, study):
                    frame.link(answered_on, "Explore", "arrow_forward", {"result": example.id})
                form = screens.form_of(study)
                frame.link(form, form.title, form.icon, frame.carried(form))
            if example:
                show_answer(example)
            with st.container(key=f"offer-{study}"):
                text.small(f"Bring {question.needs}. Get {question.gives}.")
st.header("The three papers' own views", anchor=False)
with st.container(horizontal=True, gap="xsmall"):
    for screen in map(screens.at_path, PAPERS_VIEWS):
        example = summaries.example(found, screen.study)
        frame.link(screen, screen.title, screen.icon, {"result": example.id} if example else {})
page.finish(EXPLANATION)
scrolling.keep_place()
