"""Choosing parallel text, and previewing a sweep on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from core.inputs.catalogue.entries import Entry, entry_for, names_of
from core.inputs.reading.uploads import keep_together
from core.progress import duration, silent
from core.studies.depth.cells import languages
from core.studies.depth.plan import Plan, make_plan
from core.studies.depth.running import estimates
from core.studies.depth.running.storing import reusable
from core.studies.depth.settings import DepthSettings

from ..page import text
from . import columns, forms, sources
from .columns import Offer, Roles

_HELP = (
    "A file for each language with a sentence on each line, a table, TMX, or the IWSLT layout. "
    "Name files train, dev and test to set the split; otherwise it is drawn for you."
)
_PREVIEWED_LANGUAGE_PAIRS, _PREVIEWED_PAIRS = 2, 3
Choice = tuple[str | None, Sequence[str]]


def choose_data() -> Choice:
    """The catalogue name or folder, or None until there is one; and its usual language pairs."""
    chosen = sources.choose(
        "Parallel text",
        names_of("parallel"),
        _from_entry,
        lambda paths: (str(paths[0]), []),
        partial(forms.ask_for_files, "Files", several=True, store=_in_one_place),
        _HELP,
    )
    return chosen or (None, [])


def _from_entry(entry: Entry) -> Choice:
    text.small(f"Languages: {', '.join(entry.languages)}.")
    if sources.is_fetched(replace(entry, part=entry.pairs[0])):
        return entry.name, entry.pairs
    text.small("Fetch it first, so that the sweep can be planned.")
    return None, entry.pairs


def _in_one_place(uploads: Sequence[UploadedFile]) -> list[Path]:
    if len(uploads) > 1:
        return [keep_together({upload.name: upload.getvalue() for upload in uploads})]
    return forms.keep_each(uploads)


@st.cache_resource(max_entries=2, show_spinner="Reading the text")
def _plan(settings: DepthSettings, changes: str, **choices: Any) -> Plan:
    return make_plan(replace(settings, **choices), silent)


def _offer(plan: Plan) -> Offer:
    first = next(iter(plan.texts.values()))
    return Offer(first.headings, "files" if first.files else "table", first.files)


def preview(settings: DepthSettings) -> tuple[str, DepthSettings] | None:
    """Preview a sweep. If it can run, return its title and its settings with the columns."""
    path = Path(settings.data)  # A single file may be read with the other language's, beside it.
    nearby = (
        [file for file in path.parent.iterdir() if file.is_file()] if path.is_file() else [path]
    )
    read = partial(_plan, settings, sources.last_changes(nearby))
    codes = list(dict.fromkeys(code for pair in settings.pairs for code in languages(pair)))
    if entry_for(settings.data, "parallel"):
        found: tuple[Plan, dict[str, Any]] | None = read(), {}
    else:
        found = columns.read_choosing(read, _offer, {"A pair": Roles(codes)}, str(path))
    if found is None:
        return None
    plan, choices = found
    rows = [
        {"pair": pair, **own.counts, "dropped": sum(own.dropped.values())}
        | {"test pairs in training": own.test_in_training}
        for pair, own in plan.texts.items()
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    texts = plan.texts.values()
    for pair, own in list(plan.texts.items())[:_PREVIEWED_LANGUAGE_PAIRS]:
        text.table(languages(pair), own.splits["train"][:_PREVIEWED_PAIRS])
    text.small(*dict.fromkeys(f"Read as {own.description}." for own in texts))
    if notes := dict.fromkeys(note for own in texts for note in own.notes):
        text.callout(" ".join(notes), "warning")
    new = set(plan.cells) - set(reusable(plan, with_outputs=False))
    text.lead(
        f"Models: {len(plan.cells)}, of which {len(new)} to train. That takes about "
        f"{duration(estimates.seconds(plan, new))} on this CPU."
    )
    return settings.title(plan.subject(settings.preset)), replace(settings, **choices)
