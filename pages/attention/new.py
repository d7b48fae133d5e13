from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.inputs.corpora.corpus import Corpus
from core.inputs.corpora.search import with_phrases
from core.models.loading.checkpoints import resolve, short_name
from core.progress import duration
from core.studies.attention.computing.pretrained import estimate_reading
from core.studies.attention.counts.division import DOCUMENT, usable_variables
from core.studies.attention.counts.scope import choose_scope
from core.studies.attention.counts.text import require_enough
from core.studies.attention.gpt.plan import estimated_seconds, make_plan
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
from pages.widgets.inputs import forms, models, problems, settings, starting
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_corpus, choose_preparation
from pages.widgets.inputs.models import show_estimates
from pages.widgets.page import display, text
from pages.widgets.studies import vocabulary

TRAIN, READ, NO_MODEL, COUNT = "train", "read", "counts", "counted"
TASKS = {
    TRAIN: ("Train a small GPT on it", "Set its attention against co-occurrence counts."),
    READ: ("Use a pretrained model", "The same, for a model such as GPT-2 or BERT."),
    NO_MODEL: ("Only count words", "Maps, collocates and keywords. It takes seconds."),
    COUNT: ("Replace attention by counts", "Train 18 small GPTs, to see if counts will do."),
}
SIZES = ("blocks", "heads", "width", "window", "vocabulary")


def choose_parts_and_words(chosen: ChosenCorpus) -> ChosenCorpus | None:
    """None until the language is chosen, if the words need it."""
    corpus = chosen.corpus
    about = "Choose one to get the keywords of each file, folder or value of a column."
    variables, by = usable_variables(corpus), None
    if len(set(corpus.metadata.get("file", ()))) == len(corpus.documents):
        variables = [name for name in variables if name != DOCUMENT]
    if variables:
        label, kept = "Compare sub-corpora by", forms.kept("by", *variables)
        names = {"": "Nothing"} | {name: name for name in variables}
        by = st.selectbox(label, names, 0, names.__getitem__, help=about, width=190, **kept) or None
    problems.place_for(by="")
    with forms.more():
        with display.widget_row():
            selection = vocabulary.choose(
                corpus.types, corpus.tags, chosen.language, asks_language=False, width=190
            )
        if selection.needs_language(corpus.types, corpus.tags):
            problems.need("choose the language, for its function words")
            return None
        vocabulary.show_stop_words(selection, corpus.types[:1000], corpus.tags[:1000])
    return replace(
        chosen, arguments=chosen.arguments | vocabulary.as_settings(selection) | {"by": by}
    )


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


def offer_counting(chosen: ChosenCorpus | None, *more: str) -> None:
    own = settings.ask(AttentionSettings, "top", *more)

    def plan(chosen: ChosenCorpus) -> starting.Planned:
        asked = checked(chosen, counts_only=True, **own)
        return asked.title(chosen.corpus.name), asked

    starting.offer(chosen, plan)


def offer_reading(chosen: ChosenCorpus | None, *more: str) -> None:
    model = models.ask_for_one("openai-community/gpt2")
    names = ("sample", "window", "top", *more, "precision", "device")
    own = settings.ask(AttentionSettings, *names, **PRETRAINED_DEFAULTS)

    def plan(chosen: ChosenCorpus) -> starting.Planned:
        asked = checked(chosen, model=model, **own)
        words, precision = min(asked.sample, len(chosen.corpus.tokens)), asked.model_precision
        show_estimates(repr(asked), lambda: estimate_reading(resolve(model, precision), words))
        return f"{chosen.corpus.name}, read by {short_name(model)}", asked

    starting.offer(chosen, plan)


def plan_training(
    chosen: ChosenCorpus, is_trial: bool, own: dict[str, Any], place_for_presets: DeltaGenerator
) -> starting.Planned:
    asked: TrainingSettings = (
        CountedSettings(**chosen.arguments, **own)
        if is_trial
        else checked(chosen, own["vocabulary"] - 1, **own)
    )
    top, name = own.get("top", TOP), chosen.corpus.name
    plans = {p: make_plan(chosen.corpus, replace(asked, preset=p), top) for p in PRESETS}
    require_fit = require_training_fits if is_trial else require_analysis_fits
    require_fit(plans["quick"], asked.device)
    count = len(SEEDS) * len(VARIANTS) if is_trial else 1
    captions = [
        f"{counted(plan.steps, 'step')}, "
        f"about {duration(count * estimated_seconds(plan))} on this CPU"
        for plan in plans.values()
    ]
    preset = place_for_presets.radio(
        "Length of training",
        PRESETS,
        format_func=str.capitalize,
        captions=captions,
        horizontal=True,
        **forms.kept("preset"),
    )
    asked = replace(asked, steps=plans[preset].steps)
    return asked.title(f"Counted attention on {name}" if is_trial else name), asked


def offer_training(chosen: ChosenCorpus | None, is_trial: bool, *more: str) -> None:
    kind, place = CountedSettings if is_trial else AttentionSettings, st.container()
    more = () if is_trial else ("top", *more, "seed")
    names = (*SIZES, *more, "steps", "softmax", "precision", "device")
    own = settings.ask(kind, *names, window=CountedSettings.window)
    starting.offer(chosen, lambda chosen: plan_training(chosen, is_trial, own, place))


form, _ = starting.layout(
    "Compare attention with co-occurrence",
    "Bring a corpus, to map its words by attention and by counts, or to compare its sub-corpora.",
    "attention",
    "counted",
)
with form:
    corpus = choose_corpus()
    place_for_words = st.container()
    task = st.radio(
        "What to do",
        TASKS,
        format_func=lambda task: TASKS[task][0],
        captions=[caption for _, caption in TASKS.values()],
        **forms.kept("task"),
    )
    with place_for_words:
        corpus = choose_preparation(corpus, AttentionSettings)
        if corpus and task != COUNT:
            corpus = choose_parts_and_words(corpus)
    of_parts = ["span"] if corpus and corpus.arguments.get("by") else []
    if task == NO_MODEL:
        offer_counting(corpus, *of_parts)
    elif task == READ:
        offer_reading(corpus, *of_parts)
    else:
        offer_training(corpus, task == COUNT, *of_parts)
