"""What the Attention screens share: the result, and the words and parts that are compared."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import streamlit as st

from core import environment
from core.inputs.corpora.vocabulary import Selection, is_listed
from core.progress import duration
from core.store.stored import StoredResult
from core.studies.attention.counts.parts import StoredParts
from core.studies.attention.result import ATTENTION_FILE, AttentionResult, Words
from core.studies.attention.settings import WINDOWS, AttentionSettings
from core.studies.attention.shown import WordChoice
from core.wording import counted, first_few

from .. import jobs, results
from ..page import frame, screens, text, url
from . import vocabulary

_NAMED = 40
_TIED_TO_RESULT = (
    *("word", "partner", "head", "top", "without", "compare", "prompt"),
    *("part", "shown", "variable", "in", "page", "language", "tags"),
)
WITH_PARTS = results.Need(
    lambda stored: bool(stored.manifest["settings"].get("by")),
    "was run with no choice under “Compare sub-corpora by”",
)
WITH_MODEL = results.Need(
    lambda stored: stored.has(ATTENTION_FILE), "has counts only, and no model"
)


def choose_result(need: results.Need | None = None) -> tuple[AttentionResult, list[StoredResult]]:
    return results.choose("attention", AttentionResult, _TIED_TO_RESULT, need)


def choose_divided() -> tuple[AttentionResult, StoredParts]:
    result = choose_result(WITH_PARTS)[0]
    assert result.parts
    return result, result.parts


def choose_words(result: AttentionResult, with_count: bool = True) -> WordChoice:
    most, count = len(result.words), result.top
    sizes = sorted({n for n in (10, 25, *range(50, most, 50)) if n < most} | {result.top, most})
    with frame.side():
        analysed, language = result.settings.selection, result.settings.known_language
        every_word = "All that were analysed" if analysed else "All"
        selection = vocabulary.choose(result.words, result.tags, language, every_word=every_word)
        if selection.needs_language(result.words, result.tags):
            selection = Selection(without=selection.without)
        vocabulary.show_stop_words(selection, result.words, result.tags)
        if analysed:
            text.small(f"The analysis was run on {analysed} only.")
        if with_count:
            count = url.slider("Most frequent words", "top", sizes, result.top, "stretch")
        shown = url.toggle("Punctuation", "punctuation", True)
        counted_whole = [*result.words, *analysed.without]
        apart = [w for w in selection.without if " " in w and not is_listed([w], counted_whole)[0]]
        if apart:
            text.callout(
                f"Not left out, as this result counts a phrase's words apart: "
                f"{first_few(apart, _NAMED)}.",
                "info",
            )
            if not environment.read_only():
                _offer_new_run(result, selection, "Count again without them")
    without = tuple(word for word in selection.without if word not in apart)
    return WordChoice(count, shown, replace(selection, without=without))


def compared_words(result: AttentionResult, choice: WordChoice) -> Words:
    """The chosen words. If the result lacks some, offer to analyse the corpus for them."""
    words, selection = choice.of(result), choice.selection
    absent = selection.absent(result.words)
    is_short = len(words) < choice.count and bool(selection.content or selection.tags)
    if absent or (is_short and selection != result.settings.selection):
        lacks = f", and not {first_few(absent, _NAMED)}" if absent else ""
        with frame.secondary("rarer", horizontal=True, vertical_alignment="center"):
            text.small(
                f"This result's {len(result.words)} words hold {len(words)} of these{lacks}."
            )
            if not environment.read_only():
                _offer_new_run(result, selection, "Add the rarer ones")
    if len(words) < 2:
        text.callout("Fewer than two of the chosen words are in this result.", "info")
        raise frame.NothingMoreToShow
    return words


def _offer_new_run(result: AttentionResult, selection: Selection, label: str) -> None:
    about = (
        "Runs the analysis again for these words. A model that was trained on this machine is "
        "reused, unless you list other phrases. The first run took about "
        f"{duration(result.seconds_to_compute)}."
    )
    if st.button(label, help=about):
        earlier = result.repeat_settings
        # Its files may have gone, so its own copy is read, unless that has phrases joined for good.
        has_phrases = any(" " in word for word in result.settings.listed)
        reads_files = has_phrases and all(Path(path).exists() for path in result.stored.sources)
        if not (result.catalogue_entry or result.stored.outdated or reads_files):
            earlier = replace(cast(AttentionSettings, earlier), corpus=[result.id])
        without = tuple(dict.fromkeys([*result.settings.without, *selection.without]))
        asked = replace(earlier, **vocabulary.as_settings(replace(selection, without=without)))
        jobs.start(asked.title(result.manifest["input"]["name"]), asked)
        st.switch_page(screens.form_of("attention").file, query_params={"result": result.id})


def choose_head(result: AttentionResult) -> int | None:
    """The head, from 0, or None for the mean of all."""
    if not result.has_attention:
        return None
    names = dict(enumerate(["All heads", *result.heads]))
    number = url.select("Attention", "head", names, 0, 125 if len(names[1]) < 8 else 170)
    return number - 1 if number else None


def choose_window(default: int) -> int:
    names = {window: str(window) for window in sorted({*WINDOWS, default})}
    return url.select("Window", "window", names, default, 85)


def choose_word(words: list[str], label: str, name: str) -> str | None:
    return url.search(label, name, {word: word for word in words}, 160)


def choose_part(parts: StoredParts) -> int:
    names = {
        name: f"{name[:60]} ({counted(size, 'token')})"
        for name, size in zip(parts.names, parts.sizes, strict=True)
    }
    return parts.names.index(url.select("Sub-corpus", "part", names, parts.names[0], 280))


def follow(mark: dict[str, Any]) -> None:
    if not mark.get("word"):  # A part's square, on the map of words and parts.
        return
    part = {"part": mark["part"]} if "part" in mark else {}
    url.update({"word": mark["word"], "partner": mark.get("partner"), **part})
