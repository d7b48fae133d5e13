import streamlit as st

from core.jobs import control
from core.models.checkpoints import PRESETS, UNTRAINED, short_name
from core.models.options import DEVICES
from core.studies.comparison.result import STUDY as COMPARISON
from core.studies.layers.result import STUDY
from core.studies.layers.settings import POOLINGS
from pages.widgets import display, jobs, text
from pages.widgets.word_input import choose_words

OTHER, RANDOM = "Another model…", "The same model, untrained"

with display.heading("New analysis"):
    text.lead("Choose words in context and a model, to learn which of its layers behave alike.")

form, side = st.columns([3, 2], gap="large")
with form:
    words = choose_words()
    model = st.selectbox("Model", [*PRESETS, OTHER])
    if model == OTHER:
        model = st.text_input("Hugging Face name, or a folder", placeholder="openai-community/gpt2")
    model = model.strip().strip('"')
    others = st.multiselect(
        "Compare its layers with those of",
        [RANDOM, *PRESETS],
        placeholder="No other model. Choose some, or type a name or a folder",
        accept_new_options=True,
    )
    with st.expander("Settings"), display.controls():
        settings: dict[str, object] = {
            "pooling": st.selectbox("Subword pooling", POOLINGS, width=130),
            "device": st.selectbox("Device", DEVICES, width=130),
        }
        if not others:
            settings |= {
                "seed": st.number_input("Seed", 0, 2**31 - 1, width=130),
                "embedding_layer": st.checkbox("Include the embeddings as layer 0"),
                "standardise": st.checkbox("Standardise before the PCA", True),
            }
    # Not disabled for a model that is still being typed: the click itself commits the text.
    if st.button("Start", type="primary", disabled=not words) and words:
        models = [model, *(UNTRAINED + model if one == RANDOM else one for one in others)]
        title = f"{' and '.join(map(short_name, models))} on {words[1]}"
        if not model:
            text.callout("Name a model first.", "error")
        elif others:
            control.start(COMPARISON, title, {**words[0], "models": models, **settings})
        else:
            control.start(STUDY, title, {**words[0], "model": model, **settings})
with side:
    jobs.panel(STUDY)
