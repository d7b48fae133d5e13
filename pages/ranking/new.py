import streamlit as st

from core.studies.ranking.settings import UNITS, RankingSettings
from pages.widgets import display, jobs, models, settings, sources, text
from pages.widgets.item_input import choose_items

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
    typed = st.multiselect(
        "Models",
        SUGGESTED,
        SUGGESTED[:1],
        placeholder="Choose some, or type a name or a folder",
        help="Type any Hugging Face NAME or NAME@REVISION, or a folder. A model that has already "
        "read these rows is not run again.",
        accept_new_options=True,
    )
    named = list(map(sources.unquoted, typed))
    chosen = settings.ask(RankingSettings, "sample", "precision", "device", "seed")
    place_for_estimates = st.container()
    is_started = st.button("Start", type="primary", disabled=not (items and named))
    if items and named:
        asked = RankingSettings(**items, models=named, **chosen)
        with place_for_estimates:
            can_run = models.check(asked, named)
        if is_started and can_run:
            jobs.start(asked.subject(asked.source.name), asked)
            st.rerun()
