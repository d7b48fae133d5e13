"""Asking for models, and saying what they will take, before any of their weights are downloaded."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from core.models import estimates
from core.models.estimates import Estimate
from core.models.loading import checkpoints, networks
from core.models.vectors.item_vectors import Extraction
from core.studies.flags import CommaList
from core.studies.items.settings import ItemSettings
from core.studies.pruning import estimating
from core.studies.ranking import running
from core.studies.ranking.settings import RankingSettings
from core.tasks.rows import without_copies

from ..page import text
from . import forms, item_input, problems

_SECONDS_TO_KEEP = 20  # A job that ends changes what is left to download and to run.


@st.cache_resource(ttl=60, max_entries=16, show_spinner="Looking up the model")
def kind_of(model: str) -> str:
    return networks.kind_of(checkpoints.resolve(model))


@st.cache_resource(ttl=60, max_entries=8, show_spinner=False)
def depth_of(model: str) -> int:
    return estimating.depth_of(checkpoints.resolve(model))


def ask_for_one(default: str, about: str = "") -> str:
    """An empty box means the default. That one is looked up only when the run is planned."""
    label = "Model: a Hugging Face name, or a folder"
    written = st.text_input(label, placeholder=default, help=about or None, **forms.typed("model"))
    problems.place_for(model="", models="")
    if (model := forms.unquoted(written) or default) != default:
        problems.checked(lambda: kind_of(model))
    return model


def choose_several(label: str, suggested: Sequence[str], default: Sequence[str] = ()) -> list[str]:
    """Others are typed in a box of their own: a list would drop a name that is not entered."""
    chosen = st.multiselect(
        label, suggested, default, placeholder="Choose some", **forms.kept("models")
    )
    typed = st.text_input(
        "Other models: Hugging Face names or folders, with commas between them",
        **forms.typed("typed-models"),
    )
    others = list(filter(None, map(forms.unquoted, CommaList("").parse("models", typed))))
    problems.checked(lambda: list(map(kind_of, others)))
    return list(dict.fromkeys([*chosen, *others]))


@st.cache_resource(ttl=_SECONDS_TO_KEEP, max_entries=8, show_spinner="Sizing up the models")
def _recent(description: str, _estimate: Callable[[], list[Estimate]]) -> list[Estimate]:
    return _estimate()


def show_estimates(description: str, estimate: Callable[[], list[Estimate]]) -> None:
    """Show the estimates of the run with this description, and refuse one that cannot fit."""
    with problems.about("model"):
        found = _recent(description, estimate)
        text.small(*map(str, found))
        estimates.require_fit(found)


def check(settings: ItemSettings, models: Sequence[str | Path]) -> None:
    """The same, for models that will read some items."""

    def estimate() -> list[Estimate]:
        found = checkpoints.resolve_distinct(models, settings.precision)
        if (item_set := item_input.read(settings.source)) is None:
            return [estimates.estimate(checkpoint, tokens=None) for checkpoint in found]
        if isinstance(settings, RankingSettings):
            return running.estimate(without_copies(item_set), found, settings)
        return estimates.estimate_extractions([Extraction(item_set, one) for one in found], 1)

    show_estimates(repr(settings), estimate)
