from typing import Any

import streamlit as st

from core.inputs.catalogue.entries import names_of
from core.models.estimates import Estimate
from core.models.loading import networks
from core.models.loading.checkpoints import resolve, resolve_distinct, short_name
from core.studies.pruning import estimating, reading
from core.studies.pruning.settings import LANGUAGE_MODELS, PruningSettings
from pages.widgets.inputs import forms, settings, sources, starting
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_text
from pages.widgets.inputs.models import ask_for_one, show_estimates
from pages.widgets.page import text

ABOUT_MODEL = "An embedder, a classifier, a reranker or a language model. NAME@REVISION works too."
CATALOGUE_KINDS = {"labels": "text", "words": "word", "next word": "questions"}


@st.cache_resource(ttl=60, max_entries=8, show_spinner="Looking up the model")
def kind_of(model: str) -> str:
    return networks.kind_of(resolve(model))


def choose_test(kind: str) -> dict[str, Any]:
    tasks = reading.TESTS[kind]
    with st.expander("Test it on your task (optional)"):
        text.small(
            f"A table with {reading.columns_for(kind)}. It may be the one that you gave above."
        )
        if files := forms.ask_for_files("Test table"):
            label = "Its columns, if their headings are unusual"
            typed = st.text_input(
                label, placeholder="text=Message, label=Team", **forms.kept("test-columns")
            )
            return {
                "test": str(files[0]),
                "test_columns": [one for one in typed.split(",") if one.strip()] or None,
            }
        names = names_of(*(CATALOGUE_KINDS.get(task, task) for task in tasks))
        return {
            "test": st.selectbox("Or one of the catalogue", names, None, **forms.kept("test", kind))
        }


form, _ = starting.layout(
    "Make a model smaller",
    "Choose a model and some text like yours. The text needs no labels.",
    "layers",
    "pruning",
)
with form:
    model = ask_for_one("sentence-transformers/all-MiniLM-L12-v2", help=ABOUT_MODEL)
    kind = sources.showing_errors(lambda: kind_of(model))
    if kind:
        text.small(f"Kind of model: {kind}.")
    corpus = choose_text(in_pairs=kind not in LANGUAGE_MODELS)
    chosen = choose_test(kind) if kind in reading.TESTS else {}
    label = "A smaller stock model to compare with (optional)"
    stock = sources.unquoted(st.text_input(label, **forms.kept("against")))
    chosen |= settings.ask(
        PruningSettings,
        "most",
        "distil",
        "repair",
        "sample",
        "test_rows",
        "precision",
        "device",
        "seed",
    )

    def plan_search(given: ChosenCorpus) -> starting.Planned:
        asked = PruningSettings(
            **given.arguments, model=model, against=[stock] if stock else [], **chosen
        )

        def estimate() -> list[Estimate]:
            others = resolve_distinct(asked.against, asked.precision)
            read = reading.read(asked, kind_of(model))
            return estimating.estimate(asked, resolve(model, asked.precision), others, read)

        show_estimates(repr(asked), estimate)
        return f"Pruning {short_name(model)} on {given.corpus.name}", asked

    starting.offer(corpus if kind else None, plan_search)
