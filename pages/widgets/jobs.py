"""Starting jobs, and showing them: progress, time left, the log, and Cancel or Resume."""

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import streamlit as st

from core import environment
from core.errors import LayerscopeError, describe_os_error
from core.jobs import control
from core.jobs.records import VECTORS, Job, list_jobs, read_job
from core.progress import duration
from core.store import results
from core.studies.registry import STUDIES
from core.studies.result import Result
from core.studies.settings import Settings

from .page import frame, screens, scrolling, text

_ENDINGS = {
    "cancelled": "Cancelled.",
    "interrupted": "Interrupted: its process ended early.",
}
_KEPT = "Resume reuses whatever it had saved, and does the rest again."
_JUST_STARTED, _FOLLOWED = "job-just-started", "job-followed"


def _running(jobs: list[Job]) -> set[str]:
    return {job.id for job in jobs if job.state == "running"}


def runs(*studies: str) -> Callable[[Job], bool]:
    """For `panel`: the jobs that run one of these studies."""
    return lambda job: job.request["study"] in studies and not job.action


def works_on(result: Result[Any], *actions: str) -> Callable[[Job], bool]:
    """For `panel`: the jobs that do one of these actions on a result."""
    return lambda job: job.action in actions and job.target == result.id


def panel(is_shown: Callable[[Job], bool], heading: str = "") -> None:
    """List some jobs, if there are any. The list refreshes itself while one runs."""
    if not (found := list(filter(is_shown, list_jobs()))):
        return
    running = _running(found)

    @st.fragment(run_every=1 if running else None)
    def refresh() -> None:
        jobs = list(filter(is_shown, list_jobs()))
        for job in jobs:
            with st.container(border=True, key=f"job-{job.id}"):
                _card(job)
        if _running(jobs) != running:
            st.rerun()

    if heading:
        st.header(heading, anchor=False)
    refresh()
    if started := st.session_state.pop(_JUST_STARTED, None):
        scrolling.reveal(f".st-key-job-{started}")


def reminder() -> None:
    """Follow the study that this visitor started last, on screens that do not list it."""
    if not (folder := st.session_state.get(_FOLLOWED)):
        return
    was_running = read_job(folder).state == "running"

    @st.fragment(run_every=2 if was_running else None)
    def refresh() -> None:
        if not (job := read_job(folder)).request:
            return
        if was_running and job.state != "running":
            st.rerun()
        with st.container(border=True, gap="xsmall", key="followed"):
            text.small(job.request["title"])
            if job.state == "running":
                st.progress(job.fraction or 0.0, job.stage)
            elif job.state == "done":
                _offer_result(job)
            else:
                form = _form_of(job.request["study"])
                frame.link(form, "It stopped: see why", "warning", frame.carried(form))

    refresh()


def _form_of(study: str) -> screens.Screen:
    return screens.form_of(screens.first_of(study).section)


def _offer_result(job: Job) -> None:
    if (stored := results.among(results.scan()[0], job.result_id)) is None:
        text.small("Its result has been deleted.")
    elif st.button("Open the result", key=f"open-{job.id}", type="primary"):
        st.session_state.pop(_FOLLOWED, None)
        frame.go(screens.opening(stored), {"result": stored.id})


def _explain_reuse(job: Job) -> None:
    stored = results.among(results.scan()[0], job.result_id)
    # A result's date is in whole seconds.
    if (
        stored
        and datetime.fromisoformat(stored.manifest["created"]).timestamp() + 1
        < job.request["started"]
    ):
        text.small(f"The same content and settings had been run already, as “{stored.title}”.")


def _card(job: Job) -> None:
    text.lead(job.request["title"])
    if job.state == "running":
        left = f", about {duration(job.seconds_left)} left in this step" if job.seconds_left else ""
        st.progress(job.fraction or 0.0, f"{job.stage}{left}")
    elif job.state == "failed":
        text.callout(job.message, "error")
    elif job.state != "done":
        text.callout(f"{_ENDINGS[job.state]} {job.message or _KEPT}", "warning")
    elif job.action:
        for line in job.message.splitlines():
            text.callout(line, "info")
    else:
        _explain_reuse(job)
    with st.container(horizontal=True):
        if job.state == "running":
            _button("Cancel", control.cancel, job)
        else:
            if job.state != "done":
                _button("Try again" if job.state == "failed" else "Resume", control.resume, job)
            elif job.action:
                _offer_file(job)
            else:
                _offer_result(job)
            _button("Dismiss", control.dismiss, job)
    with st.expander("Log"):
        st.code(job.log() or "Nothing yet.", language=None, wrap_lines=True)


def _offer_file(job: Job) -> None:
    if (file := job.folder / VECTORS).is_file():
        name = Path(job.request["arguments"]["to"]).name
        st.download_button(
            "Download", file.read_bytes, name, key=f"file-{job.id}", on_click="ignore"
        )


def _button(label: str, action: Callable[[Job], object], job: Job) -> None:
    if st.button(label, key=f"{label}-{job.id}"):
        try:
            with st.spinner(""):  # Cancel waits for a checkpoint.
                action(job)
        except LayerscopeError as error:
            text.callout(str(error), "error")
        except OSError as error:
            text.callout(describe_os_error(error), "error")
        else:
            st.rerun()


def start(title: str, settings: Settings) -> None:
    study = next(study for study in STUDIES.values() if study.settings is type(settings))
    job = control.start(study.name, title, asdict(settings))
    st.session_state.update({_JUST_STARTED: job.id, _FOLLOWED: job.folder})


def start_action(result: Result[Any], action: str, title: str, **arguments: object) -> None:
    """Start one of `takeaways.ACTIONS` on a result."""
    job = control.start(result.stored.study, title, {"result": result.id, **arguments}, action)
    st.session_state[_JUST_STARTED] = job.id


def offer_recompute(result: Result[Any], missing: str) -> None:
    """Offer to compute what a stored result lacks, such as the parts that a gallery leaves out."""
    _offer_to_run(
        result, "Run it on this machine", f"To stay small, this stored result leaves out {missing}."
    )


def warn_if_outdated(result: Result[Any]) -> None:
    for notice in result.stored.outdated_notice:
        text.callout(notice, "warning")
        _offer_to_run(result, "Recompute", "The new result is stored beside this one.")


def _offer_to_run(result: Result[Any], label: str, about: str) -> None:
    if environment.read_only() or not all(Path(path).exists() for path in result.stored.sources):
        text.small(f"{about} To compute it all, on a machine that has its input, run:")
        st.code(f"{result.manifest['command']} --recompute", language=None, wrap_lines=True)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(label, key=f"recompute {about}"):
            _confirm_recompute(result)
        text.small(f"{about} Before a run starts, you see how long it will take.")


@st.dialog("Run it on this machine?")
def _confirm_recompute(result: Result[Any]) -> None:
    device = result.manifest["device"]
    text.lead(f"This is about {duration(result.seconds_to_compute)} of work.")
    text.small(
        f"That is how long this result first took (device: {device}). Your "
        "machine may be faster or slower, and first downloads any data or model that it lacks.",
        "You can cancel the job at any time. The present copy stays readable meanwhile.",
    )
    with st.container(horizontal=True):
        if st.button("Not now"):
            st.rerun()
        if st.button("Run it", type="primary"):
            try:
                start(result.title, replace(result.repeat_settings, recompute=True))
            except LayerscopeError as error:
                text.callout(str(error), "error")
                return
            frame.go(_form_of(result.stored.study), {"result": result.id})
