import streamlit as st

from core.inputs.corpora.vocabulary import split_list
from core.models.estimates import Estimate, estimate_extractions
from core.models.loading.checkpoints import resolve
from core.models.vectors.item_vectors import Extraction
from core.studies.senses.sampling import Sample, sample_uses
from core.studies.senses.settings import SensesSettings
from pages.widgets.inputs import forms, problems, settings, starting
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_corpus, choose_preparation
from pages.widgets.inputs.models import ask_for_one, depth_of, show_estimates
from pages.widgets.page import text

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


form, _ = starting.layout(
    "See how a word is used",
    "Bring a corpus and name a few words. Each word's uses are sorted into clusters.",
    "senses",
)
with form:
    corpus = choose_preparation(choose_corpus(), SensesSettings)
    label, example = "Words to study, with commas between them", "light, bear, state"
    words = split_list(st.text_input(label, placeholder=example, **forms.typed("words")))
    problems.place_for(words="")
    place_for_preview = st.container()
    if not words:
        problems.need("name the words to study")
    language = (corpus and corpus.language) or "en"
    model = ask_for_one(ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL, ABOUT_MODEL)
    chosen = settings.ask(SensesSettings, "uses", "layer", "precision", "device", "seed")

    def plan(read: ChosenCorpus) -> starting.Planned:
        asked = SensesSettings(**read.arguments, words=words, model=model, **chosen)
        with problems.about("words"):
            sample = sample_uses(read.corpus, asked)
        with place_for_preview:
            preview(sample)

        def estimate() -> list[Estimate]:
            items = sample.item_set(read.corpus.name)
            extraction = Extraction(items, resolve(model, asked.precision))
            return estimate_extractions([extraction], poolings=1)

        show_estimates(repr(asked), estimate)
        asked.require_layer(depth_of(model))
        return f"{', '.join(words)[:80]} in {read.corpus.name}", asked

    starting.offer(corpus, plan)
