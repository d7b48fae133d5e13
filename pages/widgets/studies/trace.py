"""Tracing a sentence as it is typed, in a worker that keeps the model loaded."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import streamlit as st

from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import recorded_entry
from core.inputs.tasks.unlabelled import load_unlabelled
from core.jobs.resident import Resident
from core.models.loading import checkpoints, files
from core.progress import file_size
from core.store import results
from core.studies.pruning.result import PruningResult
from core.studies.pruning.settings import PruningSettings
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import TraceSettings

from ..page import frame, text

_REMEMBERED = 16
_SHORT = range(5, 9)  # In words and punctuation marks.


@st.cache_resource(show_spinner=False)
def _worker() -> Resident:
    return Resident()


@st.cache_resource(show_spinner=False)
def _allowed() -> set[str]:
    """The models that are on this machine, or that the user has agreed to download."""
    return set()


def _download_size(model: str) -> int:
    checkpoint = checkpoints.resolve(model)
    return 0 if checkpoint.is_untrained else sum(files.sizes_to_download(checkpoint).values())


def _confirm_download(model: str) -> None:
    """A link must not be able to start a download."""
    if model not in _allowed() and (size := _download_size(model)):
        with st.container():
            text.callout(f"{model} is not on this machine yet.", "info")
            label, agree = f"Download it ({file_size(size)})", _allowed().add
            st.button(label, key=f"get-{model}", type="primary", on_click=agree, args=(model,))
        raise frame.NothingMoreToShow
    _allowed().add(model)


def traced(settings: TraceSettings) -> TraceResult:
    """Each visit remembers its last few."""
    known = st.session_state.setdefault("traces", {})
    if (key := repr(settings)) not in known:
        _confirm_download(str(settings.model))
        place = st.empty()

        def report(stage: str, done: int, total: int) -> None:
            place.progress(done / max(1, total), stage)

        report("Starting", 0, 0)
        try:
            known[key] = TraceResult(_worker().run("trace", settings, report))
        finally:
            place.empty()
        for earlier in list(known)[:-_REMEMBERED]:
            del known[earlier]
    return known[key]


def text_of(pruning: PruningResult | None) -> dict[str, Any]:
    """The settings that fit a lens on a pruning's text, or on everyday English if it is not here.

    A link must not be able to start a download.
    """
    if pruning:
        entry = recorded_entry(pruning.manifest["input"])
        own = cast(PruningSettings, pruning.repeat_settings)
        if builds.is_built(entry) if entry else all(Path(one).exists() for one in own.corpus):
            return {"corpus": own.corpus, "columns": own.columns, "encoding": own.encoding}
    return dict.fromkeys(("corpus", "columns", "encoding"))


def short_text_of(pruning: PruningResult) -> str:
    """The first of its texts that fits beside another grid, or else the start of the first."""
    if not (own := text_of(pruning))["corpus"]:
        return ""
    corpus = load_unlabelled(own.pop("corpus"), True, **own).corpus
    spans = list(pairwise(corpus.bounds))
    start, end = next((one for one in spans if one[1] - one[0] in _SHORT), spans[0])
    return corpus.written(start, min(end, start + max(_SHORT)) - 1)


def varied(
    result: TraceResult, sentence: str, model: str, word: str, lens_text: dict[str, Any]
) -> TraceResult:
    """The same trace with this sentence, model, word and lens's text. An empty one is as before."""
    usual = cast(TraceSettings, result.repeat_settings)
    sentence = usual.text if sentence in ("", usual.text.strip()) else sentence
    asked = replace(usual, text=sentence, model=model or usual.model, **lens_text)
    if word or asked != usual:
        asked = replace(asked, follow=[word] if word else [])
    return result if asked == usual else traced(asked)


def keep(result: TraceResult) -> str:
    """Store a trace that is only in memory, and give its id."""
    if not results.find_intact(result.id):
        results.save(result.manifest, result.stored.read_all())
    return result.id
