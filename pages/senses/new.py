from functools import partial

import streamlit as st

from core.inputs.corpora.vocabulary import split_list
from core.models.estimates import Estimate, estimate_extractions
from core.models.loading.checkpoints import resolve
from core.models.vectors.item_vectors import Extraction
from core.studies.senses.sampling import Sample, sample_uses
from core.studies.senses.settings import SensesSettings
from pages.widgets import jobs
from pages.widgets.inputs import forms, settings, sources
from pages.widgets.inputs.corpus_input import choose_corpus, choose_preparation
from pages.widgets.inputs.models import show_estimates
from pages.widgets.page import display, text

ENGLISH_MODEL, MULTILINGUAL_MODEL = (
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
)
ABOUT_MODEL = (
    "An encoder that knows the corpus's language is best, since it reads both sides of a word."
)


def preview(sample: Sample) -> None:
    taken = sample.uses["word"].value_counts()
    found = (f"{word} ({taken[word]:,} of {count:,})" for word, count in sample.frequencies.items())
    text.small(f"Uses to cluster: {', '.join(found)}.")
    if sample.notes:
        text.callout(" ".join(sample.notes), "warning")


with display.heading("New study of uses"):
    text.lead("Choose a corpus and a few words, to see how each word is used.")
form, side = st.columns([3, 2], gap="large")
with side:
    jobs.panel("layers", jobs.runs("senses"))
with form:
    corpus = choose_preparation(choose_corpus(), SensesSettings)
    words = split_list(
        st.text_input("Words to study", placeholder="light, bear, state", **forms.kept("words"))
    )
    place_for_preview = st.container()
    language = (corpus and corpus.language) or "en"
    usual = ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
    typed = st.text_input(
        "Hugging Face name, or a folder", placeholder=usual, help=ABOUT_MODEL, **forms.kept("model")
    )
    model = sources.unquoted(typed) or usual
    chosen = settings.ask(SensesSettings, "uses", "layer", "precision", "device", "seed")
    place_for_estimate = st.container()
    is_started = st.button("Start", type="primary", disabled=not corpus)
    if corpus and (words or is_started):
        with place_for_preview:
            loaded, arguments = corpus.corpus, corpus.arguments
            asked = sources.showing_errors(
                lambda: SensesSettings(**arguments, words=words, model=model, **chosen)
            )
            sample = asked and sources.showing_errors(partial(sample_uses, loaded, asked))
            if sample:
                preview(sample)
        if asked and sample:
            items, precision = sample.item_set(loaded.name), asked.precision

            def estimate() -> list[Estimate]:
                return estimate_extractions(
                    [Extraction(items, resolve(model, precision))], poolings=1
                )

            with place_for_estimate:
                can_run = show_estimates(repr(asked), estimate)
            if is_started and can_run:
                jobs.start(f"{', '.join(words)[:80]} in {loaded.name}", asked)
                st.rerun()
