"""Choosing a corpus, and previewing how it was read."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.inputs import corpus_catalogue
from core.inputs.corpora import Corpus
from core.inputs.tokens import spaced
from core.inputs.uploads import keep_upload
from core.tabular import beside

from . import columns, sources, text
from .columns import Offer, Roles

_HELP = (
    "Text, Word, HTML, a table's text column, IRaMuTeQ, CoNLL-U, TEI, or a token on each line: "
    "files, a folder or a zip."
)
_LAYOUTS = {"A document": Roles(("text",)), "A token": columns.TOKEN_ROLES}
_PREVIEW_DOCUMENTS, _PREVIEW_TOKENS = 500, 30
Choice = tuple[dict[str, Any], Corpus]


def choose_corpus(with_lemmas: bool = True) -> Choice | None:
    """The arguments that name the corpus, and the corpus; None until it can be read."""
    from_files = (partial(reader, with_lemmas) for reader in (_from_upload, _from_paths))
    chosen = sources.choose("Corpus", _from_catalogue, *from_files)
    if chosen:
        _preview(chosen[1])
    return chosen


def _from_catalogue() -> Choice | None:
    entry = corpus_catalogue.entries()[st.selectbox("Name", corpus_catalogue.entries())]
    text.small(f"{entry.description}. {entry.credit}")
    corpus = corpus_catalogue.built(entry)
    if corpus is None:
        sources.offer_fetch("Fetch and preview", lambda: corpus_catalogue.load_corpus([entry.name]))
    return ({"corpus": [entry.name]}, corpus) if corpus else None


def _from_upload(with_lemmas: bool) -> Choice | None:
    uploads = st.file_uploader("Texts", accept_multiple_files=True)
    paths = [keep_upload(upload.name, upload.getvalue()) for upload in uploads]
    return _from_paths(with_lemmas, paths)


def _from_paths(with_lemmas: bool, paths: list[Path]) -> Choice | None:
    if not paths:
        text.small(_HELP)
        return None
    names = [str(path) for path in paths]
    read = partial(_read, names, sources.last_changes(paths))
    found = columns.read_choosing(
        read, lambda one: Offer(one.headings, one.among), _LAYOUTS, *names
    )
    if found is None:
        return None
    corpus, choices = found
    text.small(f"Read as {corpus.description}.")
    can_choose = with_lemmas and corpus.has_lemmas
    lemmas = can_choose and (
        st.segmented_control("Words", ["Forms", "Lemmas"], default="Forms", required=True)
        == "Lemmas"
    )
    arguments = {"corpus": names, **choices, "lemmas": lemmas}
    return arguments, read(**choices, lemmas=True) if lemmas else corpus


@st.cache_resource(max_entries=2, show_spinner="Reading the corpus")
def _read(paths: list[str], changes: str, **choices: Any) -> Corpus:
    return corpus_catalogue.load_corpus(paths, **choices)


def _preview(corpus: Corpus) -> None:
    openings = [
        "".join(spaced([corpus.types[n] for n in corpus.tokens[start:end][:_PREVIEW_TOKENS]]))
        for start, end in zip(corpus.bounds[:_PREVIEW_DOCUMENTS], corpus.bounds[1:], strict=False)
    ]
    own, variables = (
        pd.DataFrame({name: values[:_PREVIEW_DOCUMENTS] for name, values in part.items()})
        for part in (corpus.sizes(), corpus.metadata)
    )
    table = beside(own.assign(opening=openings), variables)
    table["opening"] = table.pop("opening")  # It is the widest, so it goes last.
    count = len(corpus.documents)
    text.small(
        f"Read {len(corpus.tokens):,} tokens, {len(corpus.types):,} of them different, in "
        f"{count:,} {'documents' if count > 1 else 'document'}."
    )
    st.dataframe(table, hide_index=True, height=min(180, 35 * count + 38))
    if corpus.notes:
        text.callout(" ".join(corpus.notes), "warning")
