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
JOB_WIDTH, STUDY_WIDTH = 342, 517
EXPLANATION = """
Each example was run on public data, and comes with Layerscope. Point at a chart for exact values.
In the line and bar charts, **blue** is the result and **grey** is what it is compared with.

- **Neighbour agreement** is the share of a text's nearest neighbours that have the same label.
- **CKA** (centred kernel alignment) is 1 if two layers arrange the same words alike, and 0 if they
  are unrelated. Darker is more alike, and the outlines are groups of layers.
- The **silhouette** is near 1 if clusters are far apart, and near 0 if they run together.
- **BLEU** scores a translation against a person's, from 0 to 100. Darker is better, the outline
  is the best on the dev set, and **!** is a model that failed to train.
"""


def answer_of(stored: StoredResult) -> summaries.Answer | None:
    try:
        return summaries.answer(stored)
    except LayerscopeError as error:
        text.callout(str(error), "error")
        return None


def card(study: str, width: int) -> None:
    section, example = screens.SECTIONS[study], summaries.example(found, study)
    with st.container(
        width=width, height="stretch", border=True, gap="xxsmall", key=f"study-{study}"
    ):
        st.header(section.title, anchor=False)
        text.small(f"Bring {section.needs}. Get {section.gives}.")
        with st.container(horizontal=True, gap="xxsmall"):
            form = screens.form_of(study)
            query = frame.carried(form) if form.is_form else results.usual(study, found)
            frame.link(form, "Try it on your data", "add_circle", query)
            if example:
                screen = screens.at_path(section.answered_on)
                frame.link(screen, "See an example", "arrow_forward", {"result": example.id})
        if example and (answer := answer_of(example)):
            page.draw(answer.figure)
            text.small(f"Example: {example.title}.", answer.sentence)


page = display.Page("Layerscope")
page.lead("See what the layers of a Transformer do on your own text, and keep those that you need.")
found = results.scan()[0]
with st.container(horizontal=True, gap="xsmall"):
    for study in screens.JOBS:
        card(study, JOB_WIDTH)
st.header("The studies of three papers", anchor=False)
with st.container(horizontal=True, gap="xsmall"):
    for screen in map(screens.at_path, PAPERS_VIEWS):
        example = summaries.example(found, screen.study)
        frame.link(screen, screen.title, screen.icon, {"result": example.id} if example else {})
with st.container(horizontal=True, gap="xsmall"):
    for study in screens.STUDIES:
        card(study, STUDY_WIDTH)
page.finish(EXPLANATION)
scrolling.keep_place()
