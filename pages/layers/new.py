import streamlit as st

from core.inputs.items.item_set import UNITS
from core.models.loading.checkpoints import PRESETS, UNTRAINED, short_name
from core.studies.comparison.settings import ComparisonSettings
from core.studies.layers.settings import LayersSettings
from pages.widgets import jobs
from pages.widgets.inputs import forms, models, settings, sources
from pages.widgets.inputs.item_input import choose_items
from pages.widgets.page import display, text

OTHER, RANDOM = "Another model…", "The same model, untrained"

with display.heading("New analysis of layers"):
    text.lead("Choose words, texts or a corpus, and a model, to learn which layers behave alike.")

form, side = st.columns([3, 2], gap="large")
with side:
    jobs.panel("layers", jobs.runs("layers", "comparison"))
with form:
    items = choose_items(UNITS)
    model = st.selectbox("Model", [*PRESETS, OTHER], accept_new_options=True, **forms.kept("model"))
    if model == OTHER:
        model = st.text_input(
            "Hugging Face name, or a folder",
            placeholder="openai-community/gpt2",
            **forms.kept("typed-model"),
        )
    model = sources.unquoted(model)
    others = models.choose_several("Optional: compare its layers with those of", [RANDOM, *PRESETS])
    named = [model, *(UNTRAINED + model if one == RANDOM else one for one in others)]
    of_one_model = () if others else ("embedding_layer", "standardise")
    shared = ("pooling", "sample", "precision", "device", "seed")
    chosen = settings.ask(LayersSettings, *shared, *of_one_model)
    if others:
        text.small(
            "A comparison matches the models' layers. For one model's groups and best layer, or "
            "to include its embedding layer or standardise its vectors, run it alone."
        )
    place_for_estimates = st.container()
    # Not disabled for a model that is still being typed: the click itself commits the text.
    is_started = st.button("Start", type="primary", disabled=not items)
    if is_started and not model:
        text.callout("Name a model first.", "error")
    elif items and model:
        asked = (
            ComparisonSettings(**items, models=named, **chosen)
            if others
            else LayersSettings(**items, model=model, **chosen)
        )
        with place_for_estimates:
            can_run = models.check(asked, named)
        if is_started and can_run:
            jobs.start(f"{' and '.join(map(short_name, named))} on {asked.source.name}", asked)
            st.rerun()
