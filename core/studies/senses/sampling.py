"""Finding some words' uses in a corpus, and taking an even sample of each word's."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...errors import LayerscopeError
from ...inputs.catalogue import tagged_nouns
from ...inputs.corpora import search
from ...inputs.corpora.corpus import Corpus
from ...inputs.corpora.sentences import contexts
from ...inputs.items.item_set import Item, ItemSet
from ...inputs.text import duplicates
from ...inputs.text.tokens import normalise
from .. import concordance
from .settings import FEWEST_USES, SensesSettings

_SUGGESTED_FROM = 20_000


@dataclass(frozen=True)
class Sample:
    """`uses` has each use's `word`, `position`, `last`, `label`, `context`, `start` and `end`.

    `frequencies` counts each word in the whole corpus.
    """

    uses: pd.DataFrame
    frequencies: dict[str, int]
    notes: list[str]

    def item_set(self, name: str) -> ItemSet:
        places = self.uses[["context", "start", "end"]].to_numpy().tolist()
        items = (
            Item(row, context[start:end], context, start, end)
            for row, (context, start, end) in enumerate(places, start=1)
        )
        return ItemSet(name, tuple(items))


def _in_content_order(corpus: Corpus, hits: Integers) -> Integers:
    """So that the sample does not depend on the files' names."""
    ranks = corpus.order.argsort()[corpus.document_at(hits[:, 0])]
    return hits[ranks.argsort(kind="stable")]


def _in_one_copy(corpus: Corpus, hits: Integers) -> Integers:
    """Of each group of copies, keep the hits of the first document that has any."""
    documents = corpus.document_at(hits[:, 0])
    _, first, groups = np.unique(corpus.groups[documents], return_index=True, return_inverse=True)
    return hits[documents == documents[first][groups]]


def _too_rare(corpus: Corpus, word: str, count: int) -> str:
    if count:
        return f'"{word[:60]}" has too few different uses to cluster: {count}, of {FEWEST_USES}.'
    close = get_close_matches(word[:60].lower(), corpus.types[:_SUGGESTED_FROM])
    return f'"{word[:60]}" is not in the corpus.' + (
        f" Similar spellings: {', '.join(close)}." if close else ""
    )


def _labelled_uses() -> Iterator[tuple[str, int, pd.DataFrame]]:
    for word, senses in tagged_nouns.tagged_uses().items():
        tables = [
            pd.DataFrame(
                {"position": concordance.evenly_spread(np.array(own), tagged_nouns.MOST)}
            ).assign(last=lambda table: table["position"], label=sense)
            for sense, own in senses.items()
        ]
        yield word, sum(map(len, senses.values())), pd.concat(tables).sort_values("position")


def _even_uses(corpus: Corpus, settings: SensesSettings) -> Iterator[tuple[str, int, pd.DataFrame]]:
    words = (normalise(word.lower() if settings.fold_case else word) for word in settings.words)
    for word in dict.fromkeys(words):
        found = _in_content_order(corpus, search.find(corpus, word, not settings.fold_case))
        taken = concordance.evenly_spread(_in_one_copy(corpus, found), settings.uses)
        yield word, len(found), pd.DataFrame(taken, columns=["position", "last"]).assign(label="")


def sample_uses(corpus: Corpus, settings: SensesSettings) -> Sample:
    """A use in copies of a sentence or a document is taken once, or they would be a cluster."""
    tables, frequencies, problems, repeats = [], {}, [], 0
    for word, frequency, table in (
        _labelled_uses() if settings.is_check else _even_uses(corpus, settings)
    ):
        sentences = contexts(corpus, table[["position", "last"]].to_numpy())
        groups = duplicates.groups_of_uses(sentences.to_numpy().tolist())
        is_new = groups == np.arange(len(groups))
        if is_new.sum() < FEWEST_USES:
            problems.append(_too_rare(corpus, word, int(is_new.sum())))
            continue
        frequencies[word], repeats = frequency, repeats + int((~is_new).sum())
        tables.append(table.reset_index(drop=True).join(sentences).assign(word=word)[is_new])
    if not tables:
        raise LayerscopeError(f"{' '.join(problems[:5])} Choose commoner words.")
    notes = [f"Left out: {problem}" for problem in problems]
    if repeats:
        notes.append(
            f"Uses left out because they repeat another's sentence, or nearly: {repeats:,}."
        )
    return Sample(pd.concat(tables, ignore_index=True), frequencies, notes)
