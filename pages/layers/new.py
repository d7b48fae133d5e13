import streamlit as st

from core.models.checkpoints import PRESETS, UNTRAINED, short_name
from core.studies.comparison.settings import ComparisonSettings
from core.studies.layers.settings import LayersSettings
from pages.widgets import display, jobs, settings, text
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
    of_one_model = () if others else ("seed", "embedding_layer", "standardise")
    chosen = settings.ask(LayersSettings, "pooling", "device", *of_one_model)
    # Not disabled for a model that is still being typed: the click itself commits the text.
    if st.button("Start", type="primary", disabled=not words) and words:
        models = [model, *(UNTRAINED + model if one == RANDOM else one for one in others)]
        title = f"{' and '.join(map(short_name, models))} on {words[1]}"
        if not model:
            text.callout("Name a model first.", "error")
        elif others:
            jobs.start(title, ComparisonSettings(**words[0], models=models, **chosen))
        else:
            jobs.start(title, LayersSettings(**words[0], model=model, **chosen))
with side:
    jobs.panel("layers")
