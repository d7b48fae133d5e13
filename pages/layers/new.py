import streamlit as st

from core.inputs.items.item_set import UNITS
from core.models.loading.checkpoints import PRESETS, UNTRAINED, short_name
from core.studies.comparison.settings import ComparisonSettings
from core.studies.layers.settings import LayersSettings
from pages.widgets.inputs import forms, models, settings, sources, starting
from pages.widgets.inputs.item_input import Choice, choose_items
from pages.widgets.page import text

OTHER, RANDOM = "Another model…", "The same model, untrained"

form, _ = starting.layout(
    "New analysis of layers",
    "Choose words, texts or a corpus, and a model, to learn which layers behave alike.",
    "layers",
    "layers",
    "comparison",
)
with form:
    items = choose_items(UNITS)
    model = st.selectbox("Model", [*PRESETS, OTHER], accept_new_options=True, **forms.kept("model"))
    model = (
        models.ask_for_one(placeholder="openai-community/gpt2")
        if model == OTHER
        else sources.unquoted(model)
    )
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

    def plan(items: Choice) -> starting.Planned:
        asked = (
            ComparisonSettings(**items, models=named, **chosen)
            if others
            else LayersSettings(**items, model=model, **chosen)
        )
        models.check(asked, named)
        return f"{' and '.join(map(short_name, named))} on {asked.source.name}", asked

    starting.offer(items, plan, "" if model else "Name a model first.")
