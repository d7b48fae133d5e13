"""What the screens of a word's uses share: the result, and the user's names for its clusters."""

import streamlit as st

from core import environment
from core.inputs.catalogue import tagged_nouns
from core.store import results as store
from core.studies.senses.result import Clustering, Names, SensesResult

from .. import results

_TIED_TO_RESULT = ("word", "layer", "clusters", "use", "variable")
WITH_TAGS = results.Need(
    lambda stored: stored.manifest["settings"]["words"] == [tagged_nouns.NAME],
    "has no tagged senses",
)


def choose_result(need: results.Need | None = None) -> SensesResult:
    return results.choose("senses", SensesResult, _TIED_TO_RESULT, need)[0]


def keeps_names(result: SensesResult) -> bool:
    """Whether names are saved with the result. Otherwise they last for the visit."""
    return not (result.stored.in_gallery or environment.read_only())


def _unsaved(result: SensesResult) -> dict[str, str]:
    return st.session_state.setdefault(f"names-{result.id}", {})


def names(result: SensesResult) -> Names:
    return {**result.names, **_unsaved(result)}


def ask_for_name(result: SensesResult, found: Clustering, cluster: int) -> None:
    key = found.key(cluster)
    widget, name = f"name-{result.id}-{key}", names(result).get(key, "")

    def save() -> None:
        if keeps_names(result):
            store.label(result.stored, key, st.session_state[widget])
        else:
            _unsaved(result)[key] = store.tidy_name(st.session_state[widget])

    label = f"Name of cluster {cluster}"
    st.text_input(
        label,
        name,
        key=widget,
        on_change=save,
        placeholder="Name it",
        label_visibility="collapsed",
        width=240,
    )
