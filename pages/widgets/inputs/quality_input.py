"""Choosing the task on which smaller models are measured."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import LayerscopeError
from core.inputs.catalogue.entries import entries, names_of
from core.inputs.items.item_set import MAX_BYTES, ItemSet
from core.models.loading.checkpoints import resolve
from core.studies.pruning import reading
from core.studies.pruning.estimating import require_known_labels
from core.studies.pruning.result import FEWEST_TO_ADVISE
from core.studies.pruning.settings import LANGUAGE_MODELS, PruningSettings
from core.wording import counted

from ..page import text
from . import columns, forms, item_input, problems, sources, task_input
from .columns import Roles
from .corpus_input import ChosenCorpus

_CATALOGUE_KINDS = {"labels": "text", "words": "word", "next word": "questions"}
_LAYOUTS = task_input.LAYOUTS | {
    "multiple choice": {"A question": Roles(("question",), ("answer",))},
    "next word": {},
}
_NO_LABELS = {
    False: "Agreement with the original model, which needs no labels",
    True: "Perplexity, which needs no labels",
}


@st.cache_resource(max_entries=4, show_spinner="Reading the test")
def _read(named: str, changes: str, model: str, kind: str, **choices: Any) -> ItemSet:
    found = reading.read_test(named, kind, PruningSettings.test_rows, **choices)
    require_known_labels(resolve(model), kind, found)
    return found


def _reader(named: str, model: str, kind: str, given: ChosenCorpus) -> partial[ItemSet]:
    changes = "" if reading.catalogue_test(named) else sources.last_changes([Path(named)])
    return partial(_read, named, changes, model, kind, encoding=given.arguments.get("encoding"))


def _is_plainly_a_task(named: str, model: str, kind: str, given: ChosenCorpus) -> bool:
    """Columns that were only guessed may be no task at all, and would make any size look good."""
    chosen = forms.recall("test-columns", (named,)) or {}
    try:
        found = _reader(named, model, kind, given)(columns=chosen)
    except LayerscopeError:
        return False
    return bool(chosen or not found.columns) and reading.rows_in(found) >= 2 * FEWEST_TO_ADVISE


def _from_file(named: str, model: str, kind: str, given: ChosenCorpus) -> dict[str, Any]:
    layouts = {name: own for task in reading.TESTS[kind] for name, own in _LAYOUTS[task].items()}
    read = _reader(named, model, kind, given)
    if reading.catalogue_test(named):
        found: tuple[ItemSet, dict[str, Any]] | None = read(columns={}), {"columns": {}}
    else:
        found = columns.read_choosing(
            read, item_input.offer_of, layouts, named, name="test-columns"
        )
    if found is None:
        return {}
    text.small(f"The test has {counted(reading.rows_in(found[0]), 'row')}.")
    return {"test": named, "test_columns": found[1]["columns"] or None}


def choose_test(given: ChosenCorpus, model: str, kind: str) -> dict[str, Any]:
    """The settings that name the test, if there is one."""
    own, *others = given.arguments["corpus"]
    ways = {"none": _NO_LABELS[kind in LANGUAGE_MODELS]}
    is_fitted, usual = forms.recall("fitted-to") == (own, model), "none"
    if not (others or is_fitted or kind == "decoder"):
        usual = "own" if _is_plainly_a_task(own, model, kind, given) else usual
        if usual == "own" or len(given.corpus.headings) > 1:
            ways["own"] = "The labels or answers in the text above"
    ways |= {"table": "Another table", "public": "A public task"}
    way = st.selectbox(
        "Measure quality by",
        ways,
        list(ways).index(usual),
        ways.__getitem__,
        width=460,
        **forms.kept("test", own, kind, usual, *ways),
    )
    if is_fitted:
        text.small("Your labels are not used as a test, since this model was trained on them.")
    if way == "none":
        return {}
    if way == "public":
        names = names_of(*(_CATALOGUE_KINDS.get(task, task) for task in reading.TESTS[kind]))
        own = st.selectbox("Task", names, width=460, **forms.kept("public-test", kind))
        text.small(f"{entries()[own].description}.")
        if not sources.is_fetched(entries()[own]):
            return {}
    if way == "table":
        label = f"A table with {reading.columns_for(kind)}"
        if not (files := forms.ask_for_files(label, "test-table", max_bytes=MAX_BYTES)):
            problems.need("upload the table to test on")
            return {}
        own = str(files[0])
    return problems.checked(lambda: _from_file(own, model, kind, given)) or {}
