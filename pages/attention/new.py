from dataclasses import replace
from typing import Any

import streamlit as st

from core.inputs.corpora.corpus import Corpus
from core.inputs.corpora.search import with_phrases
from core.models.loading.checkpoints import resolve, short_name
from core.progress import duration
from core.studies.attention.computing.pretrained import estimate_reading
from core.studies.attention.counts.division import usable_variables
from core.studies.attention.counts.scope import choose_scope
from core.studies.attention.counts.text import require_enough
from core.studies.attention.gpt.plan import Plan, estimated_seconds, make_plan
from core.studies.attention.gpt.sizes import require_analysis_fits, require_training_fits
from core.studies.attention.settings import (
    PRESETS,
    PRETRAINED_DEFAULTS,
    TOP,
    AttentionSettings,
    TrainingSettings,
)
from core.studies.counted.result import SEEDS, VARIANTS
from core.studies.counted.settings import CountedSettings
from core.wording import counted
from pages.widgets import jobs
from pages.widgets.inputs import forms, settings
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_corpus, choose_preparation
from pages.widgets.inputs.models import show_estimates
from pages.widgets.inputs.sources import showing_errors, unquoted
from pages.widgets.page import display, text
from pages.widgets.studies import vocabulary

TRAIN, READ, COUNT = "Train a miniature GPT", "Read a pretrained model", "Test counted attention"
NO_MODEL = "Counts only"
SIZES = ("blocks", "heads", "width", "window", "vocabulary")


def choose_parts_and_words(chosen: ChosenCorpus) -> ChosenCorpus | None:
    """None until the language is chosen, if the words need it."""
    corpus = chosen.corpus
    with display.widget_row():
        about = "A variable of the corpus. Folders, and a table of file names, give variables too."
        variables = usable_variables(corpus)
        by = st.selectbox(
            "Compare parts by",
            variables,
            None,
            placeholder="No parts",
            help=about,
            width=190,
            **forms.kept("by", *variables),
        )
        selection = vocabulary.choose(
            corpus.types, corpus.tags, chosen.language, asks_language=False, width=190
        )
    if selection.needs_language(corpus.types, corpus.tags):
        return None
    vocabulary.show_stop_words(selection, corpus.types[:1000], corpus.tags[:1000])
    return replace(
        chosen, arguments=chosen.arguments | vocabulary.as_settings(selection) | {"by": by}
    )


def part_settings(chosen: ChosenCorpus | None) -> tuple[str, ...]:
    return ("span",) if chosen and chosen.arguments.get("by") else ()


@st.cache_resource(max_entries=1, show_spinner="Finding the phrases")
def _with_phrases(fingerprint: str, listed: tuple[str, ...], _corpus: Corpus) -> Corpus:
    return with_phrases(_corpus, listed)


def checked(chosen: ChosenCorpus, known: int | None = None, **others: Any) -> AttentionSettings:
    """Make the settings, and show what will be left out. `known` is the model's vocabulary."""
    asked, corpus = AttentionSettings(**chosen.arguments, **others), chosen.corpus
    corpus = (
        _with_phrases(corpus.whole_fingerprint, asked.listed, corpus) if asked.listed else corpus
    )
    require_enough(corpus, 1)
    # A variable that changes within documents divides them only when the job reads them again.
    previewed = (
        replace(asked, by=None, span=AttentionSettings.span)
        if asked.by in corpus.varying
        else asked
    )
    known = min(known or len(corpus.types), len(corpus.types))
    if notes := choose_scope(corpus, previewed, known, known).notes:
        text.callout(" ".join(notes), "warning")
    return asked


def offer_counting(chosen: ChosenCorpus | None) -> None:
    text.small("The maps, pairs and specificities of counts, in seconds. No model is used.")
    own = settings.ask(AttentionSettings, "top", *part_settings(chosen))
    asked = chosen and showing_errors(lambda: checked(chosen, counts_only=True, **own))
    if st.button("Start", type="primary", disabled=not asked) and asked and chosen:
        jobs.start(asked.title(chosen.corpus.name), asked)


def offer_reading(chosen: ChosenCorpus | None) -> None:
    model = unquoted(
        st.text_input(
            "Hugging Face name, or a folder", "openai-community/gpt2", **forms.kept("model")
        )
    )
    names = ("sample", "window", "top", *part_settings(chosen), "precision", "device")
    own = settings.ask(AttentionSettings, *names, **PRETRAINED_DEFAULTS)
    asked = chosen and showing_errors(lambda: checked(chosen, model=model, **own))
    place_for_estimates = st.container()
    is_started = st.button("Start", type="primary", disabled=not asked)
    if not (asked and chosen):
        return
    words, precision = min(asked.sample, len(chosen.corpus.tokens)), asked.model_precision
    with place_for_estimates:
        can_run = show_estimates(
            repr(asked), lambda: estimate_reading(resolve(model, precision), words)
        )
    if is_started and can_run:
        jobs.start(f"{chosen.corpus.name}, read by {short_name(model)}", asked)


def plan_training(
    chosen: ChosenCorpus, is_trial: bool, own: dict[str, Any]
) -> tuple[TrainingSettings, dict[str, Plan]]:
    asked: TrainingSettings = (
        CountedSettings(**chosen.arguments, **own)
        if is_trial
        else checked(chosen, own["vocabulary"] - 1, **own)
    )
    top = own.get("top", TOP)
    plans = {p: make_plan(chosen.corpus, replace(asked, preset=p), top) for p in PRESETS}
    require_fit = require_training_fits if is_trial else require_analysis_fits
    require_fit(plans["quick"], asked.device)
    return asked, plans


def offer_training(chosen: ChosenCorpus | None, is_trial: bool) -> None:
    kind = CountedSettings if is_trial else AttentionSettings
    models = len(SEEDS) * len(VARIANTS) if is_trial else 1
    place_for_presets = st.container()
    more = () if is_trial else ("top", *part_settings(chosen), "seed")
    names = (*SIZES, *more, "steps", "softmax", "precision", "device")
    own = settings.ask(kind, *names, window=CountedSettings.window)
    planned = chosen and showing_errors(lambda: plan_training(chosen, is_trial, own))
    is_started = st.button("Start", type="primary", disabled=not planned)
    if not (planned and chosen):
        return
    asked, plans = planned
    captions = [
        f"{counted(plan.steps, 'step')}, "
        f"about {duration(models * estimated_seconds(plan))} on this CPU"
        for plan in plans.values()
    ]
    preset = place_for_presets.radio(
        "Training",
        PRESETS,
        format_func=str.capitalize,
        captions=captions,
        horizontal=True,
        **forms.kept("preset"),
    )
    if is_started:
        asked, name = replace(asked, steps=plans[preset].steps), chosen.corpus.name
        jobs.start(asked.title(f"Counted attention on {name}" if is_trial else name), asked)


with display.heading("New analysis of attention"):
    text.lead(
        "Choose a corpus, to map its words by attention and by counts, or to compare its parts."
    )
form, side = st.columns([3, 2], gap="large")
with form:
    corpus = choose_preparation(choose_corpus(), AttentionSettings)
    place_for_words = st.container()
    tasks = (NO_MODEL, TRAIN, READ, COUNT)
    task = st.segmented_control("Model", tasks, default=TRAIN, required=True, **forms.kept("task"))
    if corpus and task != COUNT:
        with place_for_words:
            corpus = choose_parts_and_words(corpus)
    if task == NO_MODEL:
        offer_counting(corpus)
    elif task == READ:
        offer_reading(corpus)
    else:
        offer_training(corpus, task == COUNT)
with side:
    jobs.panel("attention")
