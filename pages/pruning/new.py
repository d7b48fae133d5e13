from typing import Any

import streamlit as st

from core.models.estimates import Estimate
from core.models.loading.checkpoints import resolve, resolve_distinct, short_name
from core.studies.pruning import estimating, reading
from core.studies.pruning.settings import LANGUAGE_MODELS, PruningSettings
from pages.widgets.inputs import forms, models, problems, settings, starting
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_text
from pages.widgets.inputs.quality_input import choose_test

MODEL = "sentence-transformers/all-MiniLM-L12-v2"
ABOUT_MODEL = "An embedder, a classifier, a reranker or a language model. NAME@REVISION works too."
ABOUT_DISTILLING = (
    "Every size is measured after a quick refit. One can also be trained to imitate the original "
    "model, which takes minutes more and keeps more quality."
)


def choose_distilled(model: str) -> int | None:
    depth = models.depth_of(model)
    sizes = {0: "None"} | {n: f"{depth - n} of {depth} layers kept" for n in range(1, depth)}
    label, kept = "Also distil one size (slower, and better)", forms.kept("distil", depth)
    count = st.selectbox(
        label, sizes, 0, sizes.__getitem__, help=ABOUT_DISTILLING, width=460, **kept
    )
    problems.place_for(distil="")
    return count or None


form, _ = starting.layout(
    "Make a model smaller",
    "Bring some text and name a model. Layers are dropped, the rest are repaired, and each size is "
    "timed and scored.",
    "pruning",
)
with form:
    place_for_text = st.container()
    model = models.ask_for_one(MODEL, ABOUT_MODEL)
    is_named = model != MODEL and not problems.found()
    is_language_model = is_named and models.kind_of(model) in LANGUAGE_MODELS
    with place_for_text:
        corpus = choose_text(in_pairs=not is_language_model)
    chosen = dict[str, Any]()
    if (
        corpus
        and not problems.found()
        and (kind := problems.checked(lambda: models.kind_of(model)))
    ):
        chosen = choose_test(corpus, model, kind) if kind in reading.TESTS else {}
        chosen["distil"] = choose_distilled(model)
    names = ("against", "keep", "most", "repair", "sample", "test_rows", "precision", "device")
    chosen |= settings.ask(PruningSettings, *names, "seed")
    if chosen["against"]:
        chosen["against"] = forms.unquoted(chosen["against"])

    def plan_search(given: ChosenCorpus) -> starting.Planned:
        asked = PruningSettings(**given.arguments, model=model, **chosen)

        def estimate() -> list[Estimate]:
            with problems.about("against"):
                others = resolve_distinct(asked.against, asked.precision)
            with problems.about("input"):
                read = reading.read(asked, models.kind_of(model))
            return estimating.estimate(asked, resolve(model, asked.precision), others, read)

        models.show_estimates(repr(asked), estimate)
        return f"Pruning {short_name(model)} on {given.corpus.name}", asked

    starting.offer(corpus, plan_search)
