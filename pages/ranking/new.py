import streamlit as st

from core.studies.ranking.settings import UNITS, RankingSettings
from pages.widgets import jobs
from pages.widgets.inputs import models, settings
from pages.widgets.inputs.item_input import choose_items
from pages.widgets.page import display, text

SUGGESTED = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
    "google-bert/bert-base-uncased",
    "answerdotai/ModernBERT-base",
    "HuggingFaceTB/SmolLM2-135M",
)

with display.heading("New ranking"):
    text.lead("Choose labelled words or texts and some models, to learn what should embed them.")

form, side = st.columns([3, 2], gap="large")
with side:
    jobs.panel("layers", jobs.runs("ranking"))
with form:
    items = choose_items(UNITS[::-1])
    named = models.choose_several("Models", SUGGESTED, SUGGESTED[:1])
    chosen = settings.ask(RankingSettings, "sample", "precision", "device", "seed")
    place_for_estimates = st.container()
    is_started = st.button("Start", type="primary", disabled=not items)
    if is_started and not named:
        text.callout("Choose a model first.", "error")
    elif items and named:
        asked = RankingSettings(**items, models=named, **chosen)
        with place_for_estimates:
            can_run = models.check(asked, named)
        if is_started and can_run:
            jobs.start(asked.subject(asked.source.name), asked)
            st.rerun()
