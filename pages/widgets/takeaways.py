"""Taking a model or vectors away from a result, and going on with the model that was saved."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import LayerscopeError
from core.jobs.records import Job, list_jobs
from core.store import atomic
from core.studies.result import Result

from . import jobs
from .inputs import forms, problems
from .page import frame, text

_WIDTH = 380


@dataclass(frozen=True)
class Model:
    """One of a result's models. `which` is the argument of `save_model` that picks it."""

    result: Result[Any]
    title: str
    folder_name: str
    which: dict[str, int]

    def saves(self) -> list[Job]:
        """The jobs that are saving it, or whose folder is still there."""
        return [
            job
            for job in filter(jobs.works_on(self.result, "save"), list_jobs())
            if self.which.items() <= job.request["arguments"].items()
            and (job.state == "running" or (job.state == "done" and _folder_of(job).is_dir()))
        ]


@dataclass(frozen=True)
class NextStep:
    """A button that leads on with the saved model's folder."""

    label: str
    take: Callable[[Path], None]


def _folder_of(job: Job) -> Path:
    return Path(job.request["arguments"]["to"])


def panel(heading: str) -> DeltaGenerator:
    """The box that stands beside a result's main chart."""
    box = frame.secondary("takeaway", border=True, width=_WIDTH, gap="xsmall")
    box.header(heading, anchor=False)
    return box


def show_command(command: str) -> None:
    text.small("This site is read-only. To save it, run this on your own machine:")
    st.code(command, language=None, wrap_lines=True)


def unused_path(name: str, suffix: str = "") -> Path:
    """A path in the user's own layerscope folder, numbered if the name is taken."""
    stem = re.sub(r"[^\w.]+", "-", name).strip("-.")
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for one in names if not (path := Path.home() / "layerscope" / one).exists())


def ask_for_destination(label: str, usual: Path) -> Path:
    """An empty box means the `usual` path, so that no other choice replaces what was typed."""
    shown = Path("~", usual.relative_to(Path.home())) if Path.home() in usual.parents else usual
    written = st.text_input(label, placeholder=str(shown), **forms.typed("destination", label))
    return Path(forms.unquoted(written) or usual).expanduser().absolute()


def _require_unused(folder: Path) -> Path:
    if atomic.is_in_use(folder):
        raise LayerscopeError("That folder is in use, and is left as it is. Give a new one.")
    return folder


def offer_model(model: Model, next_step: NextStep | None = None) -> None:
    """Offer to save a model. The `next_step` saves it first, unless that has been done."""
    saves, visit = {_folder_of(job): job for job in model.saves()}, frame.this_visit()
    usual = next(iter(saves), None) or unused_path(model.folder_name)
    folder = ask_for_destination("A new folder for the model", usual)
    job = saves.get(folder)
    is_free = not job and problems.checked(lambda: _require_unused(folder)) is not None
    label = "Saved" if job and job.state == "done" else "Save the model"
    is_asked = st.button(label, type="primary", disabled=not is_free, width="stretch")
    if next_step and st.button(
        next_step.label,
        icon=":material/arrow_forward:",
        disabled=not (job or is_free),
        width="stretch",
    ):
        is_asked, visit["going-on-with"] = is_free, folder
    if is_asked:
        jobs.start_action(model.result, "save", model.title, to=str(folder), **model.which)
        st.rerun()
    if next_step and job and job.state == "done" and visit.get("going-on-with") == folder:
        next_step.take(visit.pop("going-on-with"))
    if next_step and is_free:
        text.small("Either button saves the model in that folder.")
    jobs.panel(jobs.works_on(model.result, "save"))
