"""A stored Attention result, read without a model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats, Integers
from ...errors import LayerscopeError
from ...inputs import corpus_catalogue
from ...inputs.corpora import Corpus
from ...inputs.tokens import is_punctuation
from ...measures import association
from ...store.results import StoredResult
from ...tabular import records
from .counting import both_sides
from .settings import WINDOWS

STUDY = "attention"
TEXT_FILE, WEIGHTS_FILE = "text.npz", "weights.npz"
SOURCES = {
    "attention": "Trained model",
    "untrained": "Untrained model",
    "frequency": "Frequency alone",
}


def word_table(corpus: Corpus, frequencies: Integers) -> pd.DataFrame:
    """Of as many of the most frequent words as have a frequency."""
    words = pd.DataFrame({"word": corpus.types[: len(frequencies)], "frequency": frequencies})
    return words.assign(tag=corpus.tags[: len(frequencies)]) if corpus.tags else words


class AttentionResult:
    """Public: `id`, `title`, `to_json`, `attention` and `cooccurrence`.

    Elsewhere, a word goes by its place in `words`, from the most frequent.
    """

    def __init__(self, stored: StoredResult) -> None:
        self.stored = stored
        self.id: str = stored.id
        self.title: str = stored.title
        self.top: int = stored.manifest["top"]
        self.model: str | None = stored.manifest.get("model", {}).get("name")
        """The pretrained model that was read, or None if a miniature one was trained."""
        self._corpus: Corpus | None = None

    def __repr__(self) -> str:
        return f"<AttentionResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope attention --json` prints. An undefined value is None."""
        table = self.correlations(range(self.top), "pearson")

        def by_window(source: str) -> dict[str, float | None]:
            return {str(w): None if np.isnan(r) else r for w, r in table[source].items()}

        return {
            "id": self.id,
            "tokens": self.stored.manifest["input"]["tokens"],
            "words": self.words[: self.top],
            "pearson": by_window("attention"),
            "controls": {name: by_window(name) for name in ("untrained", "frequency")},
            "held_out": self.stored.manifest.get("held_out"),
            "heads": records(self.head_table(range(self.top), "pearson", self.closest_window)),
            "notes": self.stored.manifest["notes"],
        }

    def attention(self) -> pd.DataFrame:
        """The symmetric attention between the `top` words, heads averaged."""
        return self._labelled(self.attention_table(range(self.top)))

    def cooccurrence(self, window: int) -> pd.DataFrame:
        """The symmetric counts between the `top` words; `window` is 1, 2, 5, 10, 20 or 40."""
        return self._labelled(self.counts_table(range(self.top), window))

    def _labelled(self, table: Floats | Integers) -> pd.DataFrame:
        words = self.words[: self.top]
        # Any name for the corner could be one of the words too.
        return pd.DataFrame(table, index=pd.Index(words, name=""), columns=words)

    @cached_property
    def word_table(self) -> pd.DataFrame:
        return self.stored.table("words.parquet")

    @cached_property
    def words(self) -> list[str]:
        return self.word_table["word"].tolist()

    @cached_property
    def frequencies(self) -> Integers:
        return self.word_table["frequency"].to_numpy(np.int64)

    @cached_property
    def punctuation(self) -> np.ndarray:
        return np.array([is_punctuation(word) for word in self.words])

    @cached_property
    def _attention(self) -> Arrays:
        return self.stored.arrays("attention.npz")

    @cached_property
    def _left_counts(self) -> Integers:
        return self.stored.arrays("counts.npz")["left"]

    @cached_property
    def curve(self) -> pd.DataFrame:
        return self.stored.table("curve.parquet")

    @cached_property
    def drift(self) -> pd.DataFrame:
        """Each measure's correlation, by training step and window."""
        return self.stored.table("drift.parquet")

    @property
    def heads(self) -> list[str]:
        shape = self.stored.manifest["architecture"]
        return [
            f"Layer {block + 1}, head {head + 1}" if shape["blocks"] > 1 else f"Head {head + 1}"
            for block in range(shape["blocks"])
            for head in range(shape["heads"])
        ]

    def most_frequent(self, count: int, punctuation: bool) -> list[int]:
        return np.flatnonzero(punctuation | ~self.punctuation)[:count].tolist()

    def attention_table(
        self,
        words: Sequence[int],
        source: str = "attention",
        head: int | None = None,
        directed: bool = False,
    ) -> Floats:
        """One of the `SOURCES`. If `directed`, rows are the words that look, at earlier ones."""
        if source == "frequency":
            frequencies = self.frequencies[list(words)].astype(float)
            return np.outer(frequencies, frequencies)
        heads = self._attention[source]
        chosen = heads if head is None or source == "untrained" else heads[head : head + 1]
        table = chosen.mean(axis=0, dtype=np.float64)[np.ix_(words, words)]
        return table if directed else association.symmetric(table)

    def counts_table(self, words: Sequence[int], window: int, directed: bool = False) -> Integers:
        if window not in WINDOWS:
            raise LayerscopeError(f"There is no window {window!r}. Choose from {WINDOWS}.")
        left = self._left_counts[WINDOWS.index(window)][np.ix_(words, words)]
        return left if directed else both_sides(left)

    def correlations(
        self, words: Sequence[int], measure: str, directed: bool = False
    ) -> pd.DataFrame:
        """A row for each window, and a column for each of the `SOURCES`."""
        cells = association.cells_for(measure, directed)
        counts = [cells(self.counts_table(words, window, directed)) for window in WINDOWS]
        tables = {s: cells(self.attention_table(words, s, directed=directed)) for s in SOURCES}
        found = {s: [association.pearson(own, c) for c in counts] for s, own in tables.items()}
        return pd.DataFrame(found, index=pd.Index(WINDOWS, name="window"))

    @property
    def aside(self) -> Floats:
        """(heads, 2): the shares of attention on special tokens, and on the first position."""
        return self._attention.get("aside", np.zeros((len(self.heads), 2)))

    def head_table(self, words: Sequence[int], measure: str, window: int) -> pd.DataFrame:
        """Each `layer` and `head`, its correlation `r`, and the shares of attention set aside."""
        cells = association.cells_for(measure, directed=False)
        counts, heads = cells(self.counts_table(words, window)), range(len(self.heads))
        found = [
            association.pearson(cells(self.attention_table(words, head=h)), counts) for h in heads
        ]
        layer, head = np.divmod(heads, self.stored.manifest["architecture"]["heads"])
        special, first = self.aside.T
        place = {"layer": layer + 1, "head": head + 1}
        return pd.DataFrame(place | {"r": found, "special": special, "first_position": first})

    @cached_property
    def closest_window(self) -> int:
        """The window whose counts correlate best with the trained attention."""
        scores = self.correlations(range(self.top), "pearson")["attention"].fillna(-1)
        return WINDOWS[int(scores.argmax())]

    @property
    def widest_seen_window(self) -> int:
        """The window nearest to all that the model can see."""
        seen = self.stored.manifest["architecture"]["window"] - 1
        return min(WINDOWS, key=lambda window: abs(window - seen))

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `analyse_attention` to get this result."""
        manifest = self.stored.manifest
        return {"corpus": manifest["input"]["sources"], "model": self.model, **manifest["settings"]}

    @property
    def catalogue_entry(self) -> corpus_catalogue.CorpusEntry | None:
        source = self.stored.manifest["input"]
        return corpus_catalogue.entry_for(source["sources"]) if source["in_catalogue"] else None

    def corpus(self) -> Corpus | None:
        """A gallery result has no text until its corpus is built here."""
        if self._corpus is None and self.stored.has(TEXT_FILE):
            self._corpus = Corpus.from_arrays(self.stored.arrays(TEXT_FILE))
        elif self._corpus is None and (entry := self.catalogue_entry):
            built = corpus_catalogue.built(entry)
            if built and built.fingerprint == self.stored.manifest["input"]["hash"]:
                self._corpus = built
        return self._corpus

    @cached_property
    def weights(self) -> Arrays:
        """Empty in the gallery."""
        return self.stored.arrays(WEIGHTS_FILE) if self.stored.has(WEIGHTS_FILE) else {}
