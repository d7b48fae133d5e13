"""Choosing which words to keep: content words, parts of speech, or a pasted list."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.inputs.vocabulary import LANGUAGES, Selection, split_list

from . import text, url

_KINDS = {"content": "Content words", "tags": "Parts of speech", "list": "A list"}
_USUAL_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")
_NAMED = 40


def _choose_language(known: str | None, width: url.Width) -> str | None:
    options = ({} if known else {"": "Choose one"}) | LANGUAGES
    return url.select("Language", "language", options, known or "", width) or None


def choose(
    tags: Sequence[str],
    language: str | None,
    asks_language: bool = True,
    width: url.Width = "stretch",
    every_word: str = "All",
) -> Selection:
    """`tags` has each word's part of speech, or is empty. An unfinished choice keeps every word."""
    kinds = {"all": every_word, **_KINDS}
    if not any(tags):
        del kinds["tags"]
    kind = url.select("Words to keep", "keep", kinds, "all", width)
    if kind == "all":
        return Selection()
    if kind == "list":
        listed = url.area("Paste the words", "list", "With commas, spaces or line breaks", width)
        return Selection(words=split_list(listed))
    content, chosen = None, []
    if kind == "tags":
        present = {tag: tag for tag in sorted(filter(None, set(tags)))}
        usual = [tag for tag in _USUAL_TAGS if tag in present]
        chosen = url.several("Parts of speech", "tags", present, usual, width, wrap=True)
    elif not (content := _choose_language(language, width) if asks_language else language):
        text.callout("Choose the language, for its stop list.", "info")
    kept = split_list(url.line("Also keep", "list", "state, work", width))
    left_out = split_list(url.line("Also leave out", "leave", "thee, hath", width))
    return Selection(content, tuple(chosen), kept, left_out) if content or chosen else Selection()


def show_stop_words(selection: Selection, words: Sequence[str]) -> None:
    """List the words that the stop list takes, since some may be content words to this user."""
    if selection.content:
        kept = Selection(selection.content, words=selection.words).keeps(words, ())
        stopped = {word.lower() for word, stays in zip(words, kept, strict=True) if not stays}
        if stopped := {word for word in stopped if word.isalpha()}:
            with st.expander(f"Stop words left out: {len(stopped)}"):
                text.small(", ".join(sorted(stopped)))


def as_settings(selection: Selection) -> dict[str, Any]:
    """The arguments of an Attention analysis that keeps these words."""
    own = {name: getattr(selection, name) for name in ("tags", "words", "without")}
    language = {"language": selection.content} if selection.content else {}
    return own | language | {"content_words": bool(selection.content)}


def named(words: Sequence[str]) -> str:
    return ", ".join(words[:_NAMED]) + (", …" if len(words) > _NAMED else "")
