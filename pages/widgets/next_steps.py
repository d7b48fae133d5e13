"""Where each result leads: to another study, with its form filled in from this result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from core import environment
from core.studies.result import Result

from . import results
from .inputs import forms
from .page import frame, screens

if TYPE_CHECKING:  # Every screen imports this module, so it loads no study until it must.
    from core.studies.depth.result import DepthResult
    from core.studies.pruning.result import PruningResult
    from core.studies.ranking.result import RankingResult

_FOLLOW = screens.first_of("trace")


def _fill_input(form: screens.Screen, result: Result[Any]) -> tuple[str, ...]:
    """Give a form this result's data, if that is still at hand, and return its paths."""
    if entry := getattr(result, "catalogue_entry", None):
        forms.fill(form, {"place": "catalogue", "name": entry.name})
        return (entry.name,)
    settings: Any = result.repeat_settings
    named = getattr(settings, "corpus", None) or settings.words
    paths = tuple(map(str, named if isinstance(named, list) else [named]))
    if all(Path(path).exists() for path in paths):
        columns = dict(settings.columns or {})
        forms.fill(form, {"place": "upload", "files": list(map(Path, paths))})
        forms.fill(form, {"encoding": settings.encoding, "test-columns": dict(columns)}, paths)
        if form.section == "pruning":
            columns.pop("label", None)
        forms.fill(form, {"columns": columns}, paths)
    return paths


def _open_form(section: str, data_of: Result[Any] | None = None, **fields: object) -> None:
    form = screens.form_of(section)
    if data_of:
        _fill_input(form, data_of)
    forms.fill(form, fields)
    frame.go(form)


def shrink(result: "RankingResult", choice: int, folder: Path) -> None:
    """Go on with a candidate that is saved in this folder."""
    form, model = screens.form_of("pruning"), str(folder)
    data, *_ = _fill_input(form, result)
    is_fitted = result.candidate(choice)["projection"]
    _open_form("pruning", None, model=model, **{"fitted-to": (data, model) if is_fitted else None})


def _follow(first: str, second: str, **query: str) -> None:
    models = {"model": first, "beside": "model", "model2": second}
    frame.go(_FOLLOW, results.usual("trace") | models | query)


def follow_in_both(result: "PruningResult", folder: Path) -> None:
    """An embedder or a classifier starts on a short text of the user's."""
    from .studies import trace

    sentence = "" if result.is_language_model else trace.short_text_of(result)
    query = {"like": result.id} | ({"text": sentence} if sentence else {})
    _follow(str(result.settings.model), str(folder), **query)


def _measure_layers(result: "DepthResult") -> None:
    from .studies import depth

    depth.measure_best(result)


@dataclass(frozen=True)
class _Step:
    """A visitor to a read-only copy sees an example of the `study` instead."""

    label: str
    study: str
    take: Callable[[], None]


def _form_step(label: str, study: str, data_of: Result[Any] | None, **fields: object) -> _Step:
    return _Step(label, study, partial(_open_form, study, data_of, **fields))


def _steps(result: Any) -> Iterator[_Step]:
    """A ranking and a smaller model offer theirs beside their answers."""
    match result.stored.study:
        case "layers":
            if result.labels and result.unit != "token":
                yield _form_step("Choose an embedding for this data", "ranking", result)
            data, model = None if result.unit == "word" else result, str(result.settings.model)
            yield _form_step("Make this model smaller", "pruning", data, model=model)
        case "comparison":
            follow = partial(_follow, *map(str, result.settings.models[:2]))
            yield _Step("Follow a sentence in both models", "trace", follow)
        case "trace":
            model = str(result.settings.model)
            yield _form_step("Make this model smaller", "pruning", None, model=model)
        case "senses":
            yield _form_step("Map the words of this corpus", "attention", result)
        case "attention" | "counted":
            yield _form_step("See how a word is used in this corpus", "senses", result)
        case "depth":
            ablation = partial(_measure_layers, result)
            yield _Step("See which layers the best model needs", "inside", ablation)
        case "inside":
            yield _form_step("Make a model of your own smaller", "pruning", None)


def offer() -> None:
    """Draw the next steps of the result that the screen has shown, in the place that it left."""
    if "next-steps" not in frame.this_run():
        return
    place, result = frame.this_run()["next-steps"]
    with place:
        for step in _steps(result):
            if environment.read_only():
                screen = screens.first_of(step.study)
                label = f"Next: {screen.title}"
                frame.link(screen, label, "arrow_forward", results.usual(step.study))
            elif st.button(step.label, icon=":material/arrow_forward:"):
                step.take()
