"""Build sets of words or texts from public data, by the seeded rules in docs/catalogue.md."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...items.item_set import Item
from ...items.texts import as_item, clean, read_texts
from .lexicon import Lexicon
from .wordnet import wordnet_words
from .yahoo import yahoo_texts, yahoo_words


def build_items(rule: dict[str, Any], files: Sequence[Path]) -> tuple[Item, ...]:
    """Build a set from `files`, which for words start with WordNet's archive. Rows count from 1."""
    if rule["kind"] == "texts":
        return read_texts(files[0]).items
    if rule["kind"] == "labelled-lines":  # Their quotation marks are text, and not CSV's.
        lines = (line for file in files for line in file.read_text("utf-8").split("\n") if line)
        rows = enumerate((line.rpartition("\t") for line in lines), start=1)
        return tuple(as_item(row, clean(text), label.strip()) for row, (text, _, label) in rows)
    if rule["kind"] == "yahoo-texts":
        return yahoo_texts(files)
    lexicon = Lexicon(files[0])
    if rule["kind"] == "wordnet":
        words = wordnet_words(rule, lexicon, files[1])
    else:
        words = yahoo_words(rule, lexicon, files[1:])
    ordered = sorted(words, key=lambda word: (word.label, word.word.lower(), word.source))
    return tuple(replace(word, row=row) for row, word in enumerate(ordered, start=1))
