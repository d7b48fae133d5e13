"""Choosing parallel text, and previewing a sweep on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from core.inputs.catalogue.entries import Entry, entry_for, names_of
from core.inputs.parallel.named_languages import named_languages
from core.inputs.parallel.splits import ParallelText
from core.inputs.reading.uploads import keep_together
from core.progress import silent
from core.studies.depth.cells import languages
from core.studies.depth.plan import Plan, make_plan
from core.studies.depth.settings import DepthSettings

from ..page import display, text
from . import columns, forms, sources
from .columns import Offer, Roles

_HELP = (
    "Two files, such as news.de and news.en, in which each line translates the other's. Or a table "
    "with a column for each language, or TMX. Name files train, dev and test to set the split; "
    "otherwise it is drawn for you."
)
_PREVIEWED_LANGUAGE_PAIRS, _PREVIEWED_PAIRS = 2, 3
Choice = tuple[str, str]
"""A catalogue name or a path, and a pair of languages."""


def choose_data() -> Choice | None:
    upload = partial(forms.ask_for_files, "Files", several=True, store=_in_one_place)
    names = names_of("parallel")
    return sources.choose("Your parallel text", names, _from_entry, _from_paths, upload, _HELP)


def _choose_pair(data: str, codes: Sequence[str]) -> str:
    """The first two `codes` are filled in."""
    about = "Choose a code, or type one."
    with display.widget_row():
        pair = [
            st.selectbox(
                label,
                codes,
                at,
                help=about,
                accept_new_options=True,
                width=170,
                **forms.kept(label, data),
            )
            for at, label in enumerate(("Translate from", "Into"))
        ]
    languages(written := "-".join(code.strip() for code in pair))
    return written


def _from_entry(entry: Entry) -> Choice | None:
    codes = list(dict.fromkeys([*languages(entry.pairs[0]), *entry.languages]))
    pair = _choose_pair(entry.name, codes)
    return (entry.name, pair) if sources.is_fetched(replace(entry, part=pair)) else None


def _from_paths(paths: list[Path]) -> Choice:
    codes = named_languages(paths[0])
    if len(codes) < 2:
        text.small("src and tgt stand in for languages that are not named. You may type a code.")
        codes = ["src", "en"] if codes == ["en"] else [*(codes or ["src"]), "tgt"]
    return str(paths[0]), _choose_pair(str(paths[0]), codes)


def _in_one_place(uploads: Sequence[UploadedFile]) -> list[Path]:
    if len(uploads) > 1:
        return [keep_together({upload.name: upload.getvalue() for upload in uploads})]
    return forms.keep_each(uploads)


@st.cache_resource(max_entries=2, show_spinner="Reading the text")
def _plan(settings: DepthSettings, changes: str, **choices: Any) -> Plan:
    return make_plan(replace(settings, **choices), silent)


def _offer(plan: Plan) -> Offer:
    first = next(iter(plan.texts.values()))
    return Offer(first.headings, first.used, "files" if first.lists_files else "table")


def preview(
    data: str, pairs: Sequence[str]
) -> tuple[dict[str, ParallelText], dict[str, Any]] | None:
    """Show the first pairs. Return each language pair's text, and the choices that read it."""
    path = Path(data)  # A single file may be read with the other language's, beside it.
    nearby = (
        [file for file in path.parent.iterdir() if file.is_file()] if path.is_file() else [path]
    )
    read = partial(_plan, DepthSettings(data, pairs=pairs), sources.last_changes(nearby))
    codes = list(dict.fromkeys(code for pair in pairs for code in languages(pair)))
    if entry_for(data, "parallel"):
        found: tuple[Plan, dict[str, Any]] | None = read(), {}
    else:
        found = columns.read_choosing(read, _offer, {"A pair": Roles(codes)}, data)
    if found is None:
        return None
    texts = found[0].texts
    for pair, own in list(texts.items())[:_PREVIEWED_LANGUAGE_PAIRS]:
        text.table(languages(pair), own.splits["train"][:_PREVIEWED_PAIRS])
    text.small(*(_described(pair, own) for pair, own in texts.items()))
    text.small(*dict.fromkeys(note for own in texts.values() for note in own.notes))
    return texts, found[1]


def _described(pair: str, own: ParallelText) -> str:
    train, dev, test = own.counts.values()
    said = f"{pair}: {train:,} pairs to train on, {dev:,} to choose by (dev) and {test:,} to test."
    if dropped := sum(own.dropped.values()):
        said += f" Left out for an empty side: {dropped:,}."
    if own.test_in_training:
        said += f" Test pairs that are in the training text too: {own.test_in_training:,}."
    return f"{said} Read as {own.description}."
