"""Choosing a corpus, and previewing how it was read."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.inputs.catalogue import builds
from core.inputs.catalogue.corpus_rules import SPOKEN_RULES
from core.inputs.catalogue.entries import Entry, names_of
from core.inputs.corpora.corpus import Corpus
from core.inputs.corpora.vocabulary import LANGUAGES
from core.inputs.loading import load_corpus
from core.inputs.tasks.unlabelled import load_unlabelled
from core.progress import silent
from core.studies.corpus_settings import CorpusSettings
from core.tabular import beside
from core.wording import counted

from ..page import display, text
from . import columns, forms, problems, sources
from .columns import Offer, Roles

_HELP = (
    "Files, a folder or a zip. They may be plain text, Word, HTML, a table with a column of text, "
    "chat logs, subtitles, notebooks, source code, IRaMuTeQ, CoNLL-U or TEI."
)
_LAYOUTS = {
    "A text": Roles(("text",), joined="text"),
    "A prompt and its reply": Roles(("user", "assistant"), ("system", "input")),
    "A list of messages": Roles(("messages",)),
    "A token": columns.TOKEN_ROLES,
}
_PAIRED_LAYOUTS = {
    "A query and its document": Roles(("query", "document")),
    "Two texts and their score": Roles(("first", "second", "score")),
}
_STEPS = {
    "spoken_only": "spoken text only",
    "lemmas": "lemmas",
    "lemmatise": "lemmas",
    "fold_case": "case ignored",
}
_PREVIEW_DOCUMENTS, _PREVIEW_TOKENS = 500, 30


@dataclass(frozen=True)
class ChosenCorpus:
    """A corpus, and the `arguments` of a study's settings that read it."""

    arguments: dict[str, Any]
    corpus: Corpus
    changes: str = ""  # Changes with its files.
    language: str | None = None


def choose_corpus() -> ChosenCorpus | None:
    """Ask for a corpus, and preview it. Gives None until it can be read."""
    return _choose("Your corpus", names_of("corpus"), None, _HELP)


def choose_text(in_pairs: bool) -> ChosenCorpus | None:
    """The same, where the texts of a task will do too. See `load_unlabelled`."""
    tasks = sorted(names_of("text", "retrieval", "pairs"), key=lambda name: name != "banking77")
    about = (
        f"Text of the kind that the model will read: a thousand sentences or so will do. {_HELP}"
    )
    return _choose("Your text", tasks + names_of("corpus"), in_pairs, about)


def _choose(label: str, names: list[str], in_pairs: bool | None, about: str) -> ChosenCorpus | None:
    upload = partial(forms.ask_for_files, "Texts", several=True)
    read = partial(from_paths, in_pairs=in_pairs)
    return sources.choose(label, names, from_entry, read, upload, about)


def choose_preparation(
    chosen: ChosenCorpus | None, kind: type[CorpusSettings]
) -> ChosenCorpus | None:
    """Ask for the language; and in the folded panel, what counts as a word, and for variables."""
    if chosen is None:
        return None
    corpus, own = chosen.corpus, dict[str, Any]()
    language = _choose_language(chosen)
    with forms.more(), display.widget_row():
        words = st.segmented_control(
            "Words", ["Forms", "Lemmas"], default="Forms", required=True, **forms.kept("lemmas")
        )
        if words == "Lemmas":
            own["lemmas" if corpus.has_lemmas else "lemmatise"] = True
        own["fold_case"] = st.checkbox(
            "Ignore upper and lower case", kind.fold_case, **forms.kept("fold-case")
        )
        if corpus.name in SPOKEN_RULES or any(
            name in corpus.description for name in ("TEI", "HTML")
        ):
            own["spoken_only"] = st.checkbox(
                "Spoken text only", help=kind.flags()["spoken_only"].help, **forms.kept("spoken")
            )
    if len(corpus.documents) > 1:
        with forms.more():
            label = "Metadata for each file (optional)"
            about = kind.flags()["variables"].help
            for table in forms.ask_for_files(label, "variables", about=about):
                own["variables"] = str(table)
    if "lemmatise" in own and not language:
        problems.need("choose the language, for its lemmatiser")
        return None
    arguments = (
        chosen.arguments | own | {"language": None if language == chosen.language else language}
    )
    prepared = problems.checked(lambda: _prepared(arguments, chosen.changes, corpus))
    if prepared is None:
        return None
    if len(prepared.tokens) != len(corpus.tokens) or prepared.types != corpus.types:
        tokens, types = len(prepared.tokens), len(prepared.types)
        steps = ", ".join(said for name, said in _STEPS.items() if own.get(name))
        text.small(f"With {steps}: {tokens:,} tokens, {types:,} of them different.")
    if notes := [note for note in prepared.notes if note not in corpus.notes]:
        text.callout(" ".join(notes), "warning")
    return replace(chosen, arguments=arguments, corpus=prepared, language=language)


def _choose_language(chosen: ChosenCorpus) -> str | None:
    """Each corpus has a choice of its own, so that none gets the stop list of the one before."""
    return st.selectbox(
        "Language",
        LANGUAGES,
        list(LANGUAGES).index(chosen.language) if chosen.language in LANGUAGES else None,
        format_func=LANGUAGES.__getitem__,
        placeholder="Not given",
        help="It is needed for lemmas and for leaving out function words.",
        width=190,
        **forms.kept("language", chosen.arguments["corpus"]),
    )


@st.cache_resource(max_entries=2, show_spinner="Preparing the corpus")
def _prepared(arguments: dict[str, Any], changes: str, _as_read: Corpus) -> Corpus:
    asked = CorpusSettings(**arguments)
    if asked.lemmas or asked.spoken_only:
        return asked.read_corpus(silent)[0]
    return asked.prepare(_as_read)


def from_entry(entry: Entry) -> ChosenCorpus | None:
    if not sources.is_fetched(entry):
        return None
    corpus = builds.corpus(entry) if entry.kind == "corpus" else _read([entry.name], "", True)
    _preview(corpus)
    return ChosenCorpus({"corpus": [entry.name]}, corpus, language=entry.language)


def from_paths(paths: list[Path], in_pairs: bool | None = None) -> ChosenCorpus | None:
    names, changes = [str(path) for path in paths], sources.last_changes(paths)
    read = partial(_read, names, changes, in_pairs)
    layouts = _LAYOUTS | (_PAIRED_LAYOUTS if in_pairs else {})
    found = columns.read_choosing(
        read, lambda one: Offer(one.headings, one.used, one.among), layouts, *names
    )
    if found is None:
        return None
    corpus, choices = found
    _preview(corpus)
    return ChosenCorpus({"corpus": names, **choices}, corpus, changes)


@st.cache_resource(max_entries=2, show_spinner="Reading the corpus")
def _read(paths: list[str], changes: str, in_pairs: bool | None, **choices: Any) -> Corpus:
    if in_pairs is None:
        return load_corpus(paths, **choices)
    return load_unlabelled(paths, in_pairs, **choices).corpus


def _preview(corpus: Corpus) -> None:
    openings = [
        corpus.written(start, min(end, start + _PREVIEW_TOKENS) - 1)
        for start, end in zip(corpus.bounds[:_PREVIEW_DOCUMENTS], corpus.bounds[1:], strict=False)
    ]
    own, variables = (
        pd.DataFrame({name: values[:_PREVIEW_DOCUMENTS] for name, values in part.items()})
        for part in (corpus.sizes(), corpus.metadata)
    )
    table = beside(pd.DataFrame({"first words": openings}).join(own), variables)
    count = len(corpus.documents)
    kind = f" Read as {corpus.description}." if corpus.description else ""
    text.small(
        f"{counted(count, 'document')}, with {len(corpus.tokens):,} tokens, "
        f"{len(corpus.types):,} of them different.{kind}"
    )
    widths = {"first words": st.column_config.TextColumn(width=400)}
    st.dataframe(table, hide_index=True, height=min(145, 35 * count + 38), column_config=widths)
    if corpus.notes:
        text.callout(" ".join(corpus.notes), "warning")
