import streamlit as st

from core.models.estimates import Estimate
from core.models.loading.checkpoints import resolve, short_name
from core.studies.pruning import plan
from core.studies.pruning.passages import draw_passages
from core.studies.pruning.settings import PruningSettings
from pages.widgets import jobs
from pages.widgets.inputs import forms, settings, sources
from pages.widgets.inputs.corpus_input import choose_corpus
from pages.widgets.inputs.models import show_estimates
from pages.widgets.page import display, text

with display.heading("New search"):
    text.lead("Choose text like yours and a language model, to learn which layers can go.")

form, side = st.columns([3, 2], gap="large")
with side:
    jobs.panel("layers", jobs.runs("pruning"))
with form:
    corpus = choose_corpus()
    about = "A decoder, or an encoder with its masked-word head. NAME@REVISION works too."
    typed = st.text_input(
        "Hugging Face name, or a folder",
        "HuggingFaceTB/SmolLM2-135M",
        help=about,
        **forms.kept("model"),
    )
    model = sources.unquoted(typed)
    chosen = settings.ask(PruningSettings, "most", "sample", "precision", "device", "seed")
    place_for_estimate = st.container()
    is_started = st.button("Start", type="primary", disabled=not corpus)
    if corpus:
        loaded = corpus.corpus
        asked = PruningSettings(**corpus.arguments, model=model, **chosen)

        def estimate() -> list[Estimate]:
            texts = draw_passages(loaded, asked.sample, asked.seed)
            return [plan.estimate(asked, resolve(model, asked.precision), texts)]

        with place_for_estimate:
            can_run = show_estimates(repr(asked), estimate)
        if is_started and can_run:
            jobs.start(f"Pruning {short_name(model)} on {loaded.name}", asked)
            st.rerun()
