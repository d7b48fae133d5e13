from dataclasses import replace

import streamlit as st

from core.errors import LayerscopeError
from core.models.checkpoints import resolve, short_name
from core.progress import duration
from core.studies.attention.plan import estimated_seconds, make_plan
from core.studies.attention.pretrained import estimate_reading
from core.studies.attention.settings import PRESETS, PRETRAINED_DEFAULTS, TOP, AttentionSettings
from core.studies.attention.sizes import require_analysis_fits, require_training_fits
from core.studies.counted.result import SEEDS, VARIANTS
from core.studies.counted.settings import CountedSettings
from pages.widgets import display, jobs, settings, text
from pages.widgets.corpus_input import Choice, choose_corpus
from pages.widgets.models import show_estimates
from pages.widgets.sources import unquoted

TRAIN, READ, COUNT = "Train a miniature GPT", "Read a pretrained model", "Test counted attention"
SIZES = ("blocks", "heads", "width", "window", "vocabulary")


def offer_reading(corpus: Choice | None) -> None:
    model = unquoted(st.text_input("Hugging Face name, or a folder", "openai-community/gpt2"))
    names = ("sample", "window", "top", "precision", "device")
    chosen = settings.ask(AttentionSettings, *names, **PRETRAINED_DEFAULTS)
    place_for_estimates = st.container()
    is_started = st.button("Start", type="primary", disabled=not corpus)
    if not corpus:
        return
    asked = AttentionSettings(**corpus[0], model=model, **chosen)
    words = min(asked.sample, len(corpus[1].tokens))
    with place_for_estimates:
        can_run = show_estimates(
            repr(asked), lambda: estimate_reading(resolve(model, asked.model_precision), words)
        )
    if is_started and can_run:
        jobs.start(f"{corpus[1].name}, read by {short_name(model)}", asked)


def offer_training(corpus: Choice | None, counted: bool) -> None:
    kind = CountedSettings if counted else AttentionSettings
    models = len(SEEDS) * len(VARIANTS) if counted else 1
    place_for_presets = st.container()
    own = () if counted else ("top", "seed")
    names = (*SIZES, *own, "steps", "softmax", "precision", "device")
    chosen = settings.ask(kind, *names, window=CountedSettings.window)
    plans = {}
    if corpus:
        try:
            asked, top = kind(**corpus[0], **chosen), chosen.get("top", TOP)
            plans = {p: make_plan(corpus[1], replace(asked, preset=p), top) for p in PRESETS}
            require_fit = require_training_fits if counted else require_analysis_fits
            require_fit(plans["quick"], asked.device)
        except LayerscopeError as error:
            plans = {}
            text.callout(str(error), "error")
    if plans:
        captions = [
            f"{plan.steps:,} steps, about {duration(models * estimated_seconds(plan))} on this CPU"
            for plan in plans.values()
        ]
        preset = place_for_presets.radio(
            "Training",
            PRESETS,
            format_func=str.capitalize,
            captions=captions,
            horizontal=True,
            key="preset",
        )
    if st.button("Start", type="primary", disabled=not plans) and corpus and plans:
        asked = replace(asked, steps=plans[preset].steps)
        subject = f"Counted attention on {corpus[1].name}" if counted else corpus[1].name
        jobs.start(asked.title(subject), asked)


with display.heading("New analysis"):
    text.lead("Choose a corpus and a model, to compare attention with co-occurrence counts.")
form, side = st.columns([3, 2], gap="large")
with form:
    corpus = choose_corpus()
    task = st.segmented_control("Model", (TRAIN, READ, COUNT), default=TRAIN, required=True)
    if task == READ:
        offer_reading(corpus)
    else:
        offer_training(corpus, task == COUNT)
with side:
    jobs.panel("attention")
