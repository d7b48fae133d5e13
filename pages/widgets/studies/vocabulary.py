"""Choosing which words to keep: content words, parts of speech, or a pasted list."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.inputs.corpora.function_words import UNDETERMINED
from core.inputs.corpora.vocabulary import LANGUAGES, Selection, is_split_at_spaces, split_list

from ..page import text, url

_KINDS = {"content": "Content words", "tags": "Parts of speech", "list": "A list"}
_USUAL_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")


def _choose_language(known: str | None, width: url.Width) -> str | None:
    options = ({} if known else {"": "Choose one"}) | LANGUAGES
    return url.select("Language", "language", options, known or "", width) or None


def _read(pasted: str) -> tuple[str, ...]:
    listed = split_list(pasted)
    if is_split_at_spaces(pasted):
        text.small(
            f"Split at its spaces into {len(listed)}. To keep a phrase, put a comma after it."
        )
    return listed


def choose(
    words: Sequence[str],
    tags: Sequence[str],
    language: str | None,
    asks_language: bool = True,
    width: url.Width = "stretch",
    every_word: str = "All",
) -> Selection:
    """`tags` has each word's part of speech, or is empty. The choice may still need a language."""
    kinds = {"all": every_word, **_KINDS}
    if not any(tags):
        del kinds["tags"]
    kind = url.select("Words to keep", "keep", kinds, "all", width)
    if kind == "all":
        return Selection()
    if kind == "list":
        listed = url.area(
            "Paste the words", "list", "Words or phrases, with commas or line breaks", width
        )
        return Selection(words=_read(listed))
    content, chosen = None, []
    if kind == "tags":
        present = {tag: tag for tag in sorted(filter(None, set(tags)))}
        usual = [tag for tag in _USUAL_TAGS if tag in present]
        chosen = url.several("Parts of speech", "tags", present, usual, width, wrap=True)
    else:
        content = (_choose_language(language, width) if asks_language else language) or UNDETERMINED
        if Selection(content).needs_language(words, tags):
            text.callout("Choose the language, for its function words.", "info")
    kept = _read(url.line("Also keep", "list", "will, high school", width))
    left_out = _read(url.line("Also leave out", "leave", "sir, my lord", width))
    return Selection(content, tuple(chosen), kept if content or chosen else (), left_out)


def show_stop_words(selection: Selection, words: Sequence[str], tags: Sequence[str]) -> None:
    """List the function words that are left out, since some may be content words to this user."""
    if selection.content:
        kept = Selection(selection.content, words=selection.words).keeps(words, tags)
        stopped = {word.lower() for word, stays in zip(words, kept, strict=True) if not stays}
        if stopped := {word for word in stopped if word.isalpha()}:
            with st.expander(f"Function words left out: {len(stopped)}"):
                text.small(f"Kept: those that {selection.content_rule(words, tags)}.")
                text.small(", ".join(sorted(stopped)))


def as_settings(selection: Selection) -> dict[str, Any]:
    """The arguments of an Attention analysis that keeps these words."""
    own = {name: getattr(selection, name) for name in ("tags", "words", "without")}
    language = {"language": selection.content} if selection.content in LANGUAGES else {}
    return own | language | {"content_words": bool(selection.content)}
