"""A stored Attention result, read without a model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats, Integers
from ...errors import LayerscopeError
from ...inputs.corpora.corpus import Corpus
from ...inputs.corpora.search import with_phrases
from ...inputs.corpora.vocabulary import Selection
from ...inputs.text.tokens import is_punctuation
from ...measures import association
from ...store.stored import StoredResult
from ...tabular import records
from ..corpus_result import CorpusResult
from ..corpus_settings import TEXT_FILE
from ..result import Public, cached_per_result
from .counts.counting import both_sides
from .counts.division import DOCUMENT
from .counts.parts import StoredParts
from .settings import SPAN, WINDOWS, AttentionSettings

Words = tuple[int, ...]
"""Some words, by their positions in a result's `words`, which go from the most frequent."""
ATTENTION_FILE, WEIGHTS_FILE = "attention.npz", "weights.npz"
SOURCES = {
    "attention": "Trained model",
    "untrained": "Untrained model",
    "frequency": "Frequency alone",
}
_PUBLIC_FACTS = (
    "architecture top sample_tokens held_out parameters unknown_share query_positions "
    "attention_total model passages untrained_aside content_rule"
)
_PUBLIC_FILES = {
    "words.parquet": "word frequency tag",
    "counts.npz": "left",
    ATTENTION_FILE: "attention untrained aside",
    "curve.parquet": "step loss perplexity accuracy unigram_* scored_tokens",
    "drift.parquet": "measure step window r",
    "parts.parquet": "part documents",
    "part-words.parquet": "word tag selected",
    "part-counts.npz": "counts sizes parts shuffled holders documents was_tested p q direction",
    "part-partners-by-*.npz": "totals shared squares ratios p",
}


class Facts(TypedDict, total=False):
    architecture: dict[str, int]
    top: int
    sample_tokens: int
    content_rule: str  # How content words were told from the others, if they were.
    # Of a trained model:
    held_out: dict[str, float]
    parameters: int
    unknown_share: float
    query_positions: int
    attention_total: float
    # Of a pretrained model:
    model: dict[str, str]
    passages: int
    untrained_aside: float


class AttentionResult(CorpusResult[Facts]):
    """Also public: `attention`, `cooccurrence` and `specificity`."""

    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self.top = self.facts["top"]
        self.top_words = tuple(range(self.top))
        self.model = self.facts.get("model", {}).get("name")  # None unless it is pretrained.
        self.has_attention = stored.has(ATTENTION_FILE)  # False for counts alone.

    def to_json(self) -> dict[str, Any]:
        table = self.correlations(self.top_words, "pearson")

        def by_window(source: str) -> dict[str, float | None]:
            return {str(w): None if np.isnan(r) else r for w, r in table[source].items()}

        heads = self.head_table(self.top_words, "pearson", self.closest_window)
        found = {
            "id": self.id,
            "tokens": self.manifest["input"]["tokens"],
            "words": self.words[: self.top],
            "pearson": by_window("attention"),
            "controls": {name: by_window(name) for name in ("untrained", "frequency")},
            "held_out": self.facts.get("held_out"),
            "heads": records(heads),
            "notes": self.manifest["notes"],
        }
        if parts := self.parts:
            found["parts"] = dict(zip(parts.names, parts.sizes.tolist(), strict=True))
            found["specificity"] = parts.scores.to_dict()
            found["marked"] = {
                name: parts.over_used(part).index.tolist() for part, name in enumerate(parts.names)
            }
        return found

    def attention(self) -> pd.DataFrame:
        """The symmetric attention between the `top` words, heads averaged."""
        if not self.has_attention:
            raise LayerscopeError(f"{self.id} has counts only. Run it with a model for attention.")
        return self._labelled(self.attention_table(self.top_words))

    def cooccurrence(self, window: int) -> pd.DataFrame:
        """The symmetric counts between the `top` words; `window` is 1, 2, 5, 10, 20 or 40."""
        return self._labelled(self.counts_table(self.top_words, window))

    def specificity(self) -> pd.DataFrame:
        """Each word's specificity (rows) in each part (columns)."""
        if self.parts is None:
            raise LayerscopeError(f"{self.id} has no sub-corpora. Run it again.", by="VARIABLE")
        return self.parts.scores.copy()

    @cached_property
    def parts(self) -> StoredParts | None:
        return StoredParts(self.stored, self.words) if self.settings.by else None

    def corpus(self) -> Corpus | None:
        """A corpus that is built again, for a gallery result, needs its phrases joined again."""
        if self._corpus is None and (found := super().corpus()):
            is_stored = self.stored.has(TEXT_FILE)
            self._corpus = found if is_stored else with_phrases(found, self.settings.listed)
        return self._corpus

    def _labelled(self, table: Floats | Integers) -> pd.DataFrame:
        words = self.words[: self.top]
        # The index has no name, since any name could also be one of the words.
        return pd.DataFrame(table, index=pd.Index(words, name=""), columns=words)

    @cached_property
    def word_table(self) -> pd.DataFrame:
        return self.stored.table("words.parquet")

    @cached_property
    def words(self) -> list[str]:
        return self.word_table["word"].tolist()

    @cached_property
    def tags(self) -> list[str]:
        return self.word_table["tag"].tolist() if "tag" in self.word_table else []

    @cached_property
    def frequencies(self) -> Integers:
        return self.word_table["frequency"].to_numpy(np.int64)

    @cached_property
    def punctuation(self) -> np.ndarray:
        return np.array([is_punctuation(word) for word in self.words])

    @cached_property
    def _attention(self) -> Arrays:
        """With no model there is no attention, and every correlation with it is undefined."""
        if not self.has_attention:
            return dict.fromkeys(
                ("attention", "untrained"), np.zeros((1, *self._left_counts.shape[1:]))
            )
        return self.stored.arrays(ATTENTION_FILE)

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
        shape = self.facts.get("architecture", {"blocks": 0})
        return [
            f"Layer {block + 1}, head {head + 1}" if shape["blocks"] > 1 else f"Head {head + 1}"
            for block in range(shape["blocks"])
            for head in range(shape["heads"])
        ]

    def most_frequent(
        self, count: int, punctuation: bool, selection: Selection | None = None
    ) -> Words:
        kept = punctuation | ~self.punctuation
        if selection:
            kept &= selection.keeps(self.words, self.tags)
        return tuple(np.flatnonzero(kept)[:count].tolist())

    def attention_table(
        self,
        words: Sequence[int],
        source: str = "attention",
        head: int | None = None,
        directed: bool = False,
    ) -> Floats:
        """The matrix of one of the `SOURCES`. If `directed`, rows are queries and columns keys."""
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

    @cached_per_result
    def correlations(self, words: Words, measure: str, directed: bool = False) -> pd.DataFrame:
        """Correlate each of the `SOURCES` (columns) with the counts in each window (rows)."""
        values = association.values_for(measure, directed)
        counts = [values(self.counts_table(words, window, directed)) for window in WINDOWS]
        tables = [values(self.attention_table(words, s, directed=directed)) for s in SOURCES]
        found = association.correlations(counts, tables)
        return pd.DataFrame(found, pd.Index(WINDOWS, name="window"), list(SOURCES))

    @property
    def aside(self) -> Floats:
        """(heads, 2): the shares of attention on special tokens, and on the first position."""
        return self._attention.get("aside", np.zeros((len(self.heads), 2)))

    @cached_per_result
    def head_table(self, words: Words, measure: str, window: int) -> pd.DataFrame:
        """Each `layer` and `head`, its correlation `r`, and the shares of attention set aside."""
        values = association.values_for(measure, directed=False)
        counts, heads = values(self.counts_table(words, window)), range(len(self.heads))
        found = [
            association.pearson(values(self.attention_table(words, head=h)), counts) for h in heads
        ]
        layer, head = np.divmod(heads, self.facts["architecture"]["heads"] if heads else 1)
        special, first = self.aside.T
        place = {"layer": layer + 1, "head": head + 1}
        return pd.DataFrame(place | {"r": found, "special": special, "first_position": first})

    @cached_property
    def closest_window(self) -> int:
        """The window whose counts correlate best with the trained attention."""
        if not self.has_attention:
            return self.settings.span if self.settings.span in WINDOWS else SPAN
        scores = self.correlations(self.top_words, "pearson")["attention"].fillna(-1)
        return WINDOWS[int(scores.argmax())]

    @property
    def widest_seen_window(self) -> int:
        """The co-occurrence window nearest in size to the model's context."""
        if not self.has_attention:
            return self.closest_window
        seen = self.facts["architecture"]["window"] - 1
        return min(WINDOWS, key=lambda window: abs(window - seen))

    @cached_property
    def settings(self) -> AttentionSettings:
        sources = self.manifest["input"]["sources"]
        return AttentionSettings(sources, model=self.model, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        text = (
            "name text types tokens steps lengths tags bounds order documents metadata sentences "
            "turns roles"
        )
        files = _PUBLIC_FILES | ({TEXT_FILE: text} if with_text else {})
        return Public(_PUBLIC_FACTS, files, {TEXT_FILE: self._without_variables})

    def _without_variables(self, arrays: Arrays) -> Arrays:
        """Of what describes the user's documents, keep only the variable that is compared."""
        corpus, by = Corpus.from_arrays(arrays), self.settings.by
        if self.has_public_input:
            return arrays
        names = corpus.documents if by == DOCUMENT else self.public_documents(corpus.documents)
        kept = {name: values for name, values in corpus.metadata.items() if name == by}
        return replace(
            corpus, documents=names, metadata=kept, turns=corpus.turns[:0], roles=[]
        ).to_arrays()

    @cached_property
    def weights(self) -> Arrays:
        """The trained model's weights. A gallery leaves them out."""
        return self.stored.arrays(WEIGHTS_FILE) if self.stored.has(WEIGHTS_FILE) else {}
