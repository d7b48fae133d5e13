"""The lines of a corpus behind a figure, and fetching the corpus of a gallery result."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import environment
from core.arrays import Integers
from core.inputs.catalogue import builds
from core.inputs.corpora.corpus import Corpus
from core.inputs.corpora.search import of_type
from core.studies import concordance
from core.studies.attention.counts.division import values_of
from core.studies.attention.result import AttentionResult
from core.studies.corpus_result import CorpusResult
from core.wording import counted

from ..inputs import sources
from ..page import display, frame, screens, text

_SHOWN_LINES, _SAVED_LINES = 8, 20_000
_PASSAGE = 50  # Tokens on either side.
_IN_THE_NAME = ("document", "file", "subfolder")


def source_of(row: pd.Series) -> str:
    """A document's name, then its variables. Those of its file's place are in the name already."""
    variables = ((name, value) for name, value in row.items() if name not in _IN_THE_NAME)
    values = (f"{name} = {value}"[:60] for name, value in variables if value)
    return " · ".join([row["document"], *values])


def draw(corpus: Corpus, found: Integers) -> None:
    lines = concordance.lines(corpus, found, _PASSAGE)
    own = concordance.sources(corpus, found[:, 0])
    parts = lines[concordance.COLUMNS].to_numpy().tolist()
    text.concordance([*line, source_of(own.iloc[at])] for at, line in enumerate(parts))


def offer_download(corpus: Corpus, found: Integers, prefix: str) -> None:
    spread = ", evenly spread," if len(found) > _SAVED_LINES else ""
    display.download_csv(
        f"Download {counted(min(len(found), _SAVED_LINES), 'line')}{spread} as CSV",
        lambda: concordance.lines(corpus, concordance.evenly_spread(found, _SAVED_LINES)),
        f"{prefix}-concordance",
    )


def within(corpus: Corpus, found: Integers, variable: str, value: str) -> Integers:
    is_in = np.array(values_of(corpus, variable)) == value
    return found[is_in[corpus.document_at(found[:, 0])]]


def describe(words: Sequence[str], window: int, part: str | None, count: int) -> str:
    subject = " and ".join(f"“{word}”" for word in words)
    near = f" within {counted(window, 'token')}" if len(words) > 1 else ""
    return f"Occurrences of {subject}{near} in {part or 'the whole corpus'}: {count:,}"


def show(
    result: AttentionResult, words: Sequence[str], window: int, part: str | None = None
) -> None:
    """Show some lines of one word, or of a pair within the window, and lead to the others."""
    if (corpus := result.corpus()) is None:
        offer_text(result, " and ".join(f"“{word}”" for word in words))
        return
    here, *there = (of_type(corpus, word) for word in words)
    found = concordance.occurrences(corpus, here, there[0] if there else None, window)
    if part and result.settings.by:
        found = within(corpus, found, result.settings.by, part)
    spread = f"; here are {_SHOWN_LINES}, evenly spread" if len(found) > _SHOWN_LINES else ""
    sample = (
        " The figures count only the sample that the model read."
        if result.model and not part
        else ""
    )
    with st.container(gap="xsmall"):
        text.small(f"{describe(words, window, part, len(found))}{spread}.{sample}")
        if not len(found):
            return
        draw(corpus, concordance.evenly_spread(found, _SHOWN_LINES))
        with frame.secondary("lines", horizontal=True, vertical_alignment="center"):
            offer_download(corpus, found, result.id)
            query: dict[str, Any] = dict(zip(("word", "partner"), words, strict=False))
            query |= {"window": window, "exactly": True, "in": part or ""}
            screen = screens.at_path("attention-concordance")
            frame.link(screen, "Read them all", "arrow_forward", frame.carried(screen) | query)


def offer_text(result: CorpusResult[Any], subject: str) -> None:
    if (entry := result.catalogue_entry) is None:
        text.small(
            f"This result was published without its corpus, so it has no passages with {subject}."
        )
        return
    to_read = f"To read the passages with {subject}"
    if environment.read_only():
        text.small(f"{to_read}, run Layerscope on your own machine, which can fetch the corpus.")
    elif builds.is_built(entry):
        text.small(f"{to_read}, run the analysis again: the corpus has changed since.")
    else:
        text.small(f"{to_read}, first fetch the corpus.")
        sources.offer_fetch("Fetch the corpus", lambda: builds.build(entry))
