"""What the Attention screens share: the result, the words compared, and the concordance."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core import environment
from core.export.spreadsheet import to_csv
from core.inputs import corpus_catalogue
from core.store.results import StoredResult
from core.studies.attention import concordance, sentences
from core.studies.attention.result import AttentionResult
from core.studies.attention.settings import WINDOWS

from . import display, frame, results, sources, text, url

_TIED_TO_RESULT = ("word", "partner", "head", "top", "without", "compare", "prompt")
_SHOWN_LINES, _SAVED_LINES = 8, 20_000


def choose_result() -> tuple[AttentionResult, list[StoredResult]]:
    result, every = results.choose("attention", AttentionResult, _TIED_TO_RESULT)
    results.describe(result, _facts(result), result.catalogue_entry)
    return result, every


def _facts(result: AttentionResult) -> list[str]:
    facts, source = result.facts, result.manifest["input"]
    shape = ", ".join(f"{name} {value:,}" for name, value in facts["architecture"].items())
    if result.model:
        revision = facts["model"]["revision"][:8]
        return [f"{result.model}, revision {revision}: {shape}.", sentences.sample(result)]
    return [
        f"Tokens: {source['tokens']:,}, of which {facts['unknown_share']:.1%} are "
        f"outside the vocabulary. Documents: {source['documents']:,}.",
        f"Model: {shape}; {facts['parameters']:,} parameters.",
        *result.settings.softmax_notes,
    ]


def choose_words(result: AttentionResult) -> tuple[int, bool]:
    """How many of the most frequent words to use, and whether punctuation counts as words."""
    most = len(result.words)
    sizes = sorted({n for n in (10, 25, *range(50, most, 50)) if n < most} | {result.top, most})
    with frame.side():
        count = url.slider("Most frequent words", "top", sizes, result.top, "stretch")
        shown = st.query_params.get("punctuation") != "False"
        st.toggle("Punctuation", shown, **url.bind("punctuation", shown))
    return count, shown


def choose_head(result: AttentionResult) -> tuple[int | None, str]:
    """The head, from 0, or None for the mean of all; and its name."""
    names = dict(enumerate(["All heads", *result.heads]))
    number = url.select("Attention", "head", names, 0, 125 if len(names[1]) < 8 else 170)
    return (number - 1 if number else None), names[number]


def choose_window(default: int) -> int:
    names = {window: str(window) for window in WINDOWS}
    return url.select("Window", "window", names, default, 85)


def choose_word(result: AttentionResult, label: str, name: str) -> str | None:
    return url.search(label, name, {word: word for word in result.words}, 180)


def follow(mark: dict[str, Any]) -> None:
    url.write("word", mark["word"])
    url.write("partner", mark.get("partner"))


def show_concordance(result: AttentionResult, words: Sequence[str], window: int) -> None:
    """Show the concordance of one word, or of a pair within the window."""
    subject = " and ".join(f"“{word}”" for word in words)
    if (corpus := result.corpus()) is None:
        _offer_text(result, subject)
        return
    word, *partner = (result.words.index(word) for word in words)
    found = concordance.occurrences(corpus, word, partner[0] if partner else None, window)
    within = f" within {window} {'tokens' if window > 1 else 'token'}" if partner else ""
    spread = f"; here are {_SHOWN_LINES}, evenly spread" if len(found) > _SHOWN_LINES else ""
    with st.container(gap="xsmall"):
        text.small(f"Occurrences of {subject}{within}: {len(found):,}{spread}.")
        text.concordance(concordance.lines(corpus, found, _SHOWN_LINES).to_numpy().tolist())
        if len(found) > _SHOWN_LINES:
            display.download(
                f"Download {min(len(found), _SAVED_LINES):,} lines as CSV",
                lambda: to_csv(concordance.lines(corpus, found, _SAVED_LINES)),
                f"{result.id}-concordance.csv",
                "text/csv",
            )


def _offer_text(result: AttentionResult, subject: str) -> None:
    if (entry := result.catalogue_entry) is None:
        text.small(f"This copy was published without its corpus, so it cannot show {subject}.")
        return
    text.small(f"The passages with {subject} are in a corpus that does not ship with Layerscope.")
    if environment.read_only():
        text.small("Run Layerscope on your own machine to fetch it.")
    elif corpus_catalogue.built(entry):
        text.small("The corpus has changed since. Run the analysis again to see its passages.")
    else:
        sources.offer_fetch("Fetch the corpus", lambda: corpus_catalogue.load_corpus([entry.name]))
