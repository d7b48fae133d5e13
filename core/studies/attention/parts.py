"""The stored parts of an Attention result, as labelled tables."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats, Integers
from ...measures import association, correspondence
from ...measures.partitions import Difference, Partition
from ...measures.specificity import specificity
from ...store.stored import StoredResult

NAMES_FILE, WORDS_FILE, COUNTS_FILE = "parts.parquet", "part-words.parquet", "part-counts.npz"
_ALL = slice(None)
DEVIATIONS = 2
"""The band of a partner's baseline reaches so many standard deviations either way."""


def partners_file(measure: str) -> str:
    return f"part-partners-by-{measure}.npz"


class StoredParts:
    """`words` has those with a specificity. Partners are among the `compared` words."""

    def __init__(self, stored: StoredResult, compared: list[str]) -> None:
        self._stored, self.compared = stored, compared
        self.table = stored.table(NAMES_FILE)
        self.names: list[str] = self.table["part"].tolist()
        self.words = stored.table(WORDS_FILE)
        self.measures = [one for one in ("attention", "count") if stored.has(partners_file(one))]
        arrays = stored.arrays(COUNTS_FILE)
        self._by_unit, self._unit_sizes = arrays["counts"], arrays["sizes"]
        self.partition = Partition(arrays["parts"])
        self.counts: Integers = self.partition.totals(self._by_unit).astype(np.int64)
        self.sizes: Integers = self.partition.totals(self._unit_sizes).astype(np.int64)
        self.table["tokens"] = self.sizes
        self.specificities = lru_cache(maxsize=16)(self._specificities)
        self.difference = lru_cache(maxsize=16)(self._difference)

    def _score(self, counts: Floats | Integers, part: int, words: slice = _ALL) -> Floats:
        frequencies, size = self.counts[:, words].sum(axis=0), self.sizes[part]
        total = int(self.sizes.sum())
        possible = np.clip(counts, np.maximum(0, frequencies + size - total), frequencies)
        return specificity(possible, frequencies, size, total)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Every specificity, as words × parts."""
        columns = {name: self._score(self.counts[n], n) for n, name in enumerate(self.names)}
        return pd.DataFrame(columns, index=pd.Index(self.words["word"], name=""))

    def _columns(self, part: int, words: slice) -> dict[str, Any]:
        counts, frequencies = self.counts[part, words], self.counts[:, words].sum(axis=0)
        limits = self.partition.count_range(self._by_unit[:, words], self._unit_sizes, part)
        scores, low, high = self._score(np.vstack([counts, *limits]), part, words)
        if not self.partition.can_test:
            low = high = np.full(len(scores), np.nan)
        return {
            "part": np.repeat(self.names[part], len(counts)),
            "count": counts,
            "expected": frequencies * self.sizes[part] / self.sizes.sum(),
            "frequency": frequencies,
            "specificity": scores,
            "low": low,
            "high": high,
            "beyond_shuffles": (scores > high) | (scores < low),
        }

    def _specificities(self, part: int) -> pd.DataFrame:
        """Each word's counts and `specificity` in a part, and the shuffles' `low` and `high`."""
        return self.words.assign(**self._columns(part, _ALL))

    def word_by_part(self, word: int) -> pd.DataFrame:
        """The same, for one word in every part."""
        rows = [self._columns(part, slice(word, word + 1)) for part in range(len(self.names))]
        columns = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        return pd.DataFrame({"word": self.words["word"].iloc[word], **columns})

    def _difference(self, words: tuple[int, ...]) -> Difference:
        """How far the parts differ in their use of these words."""
        return self.partition.difference(self._by_unit[:, list(words)])

    def correspondence(self, words: Sequence[int]) -> tuple[correspondence.Analysis, Floats]:
        """The analysis of the words × parts table, and the parts' principal coordinates."""
        table = self.counts[:, list(words)].T
        analysis = correspondence.analyse(table)
        return analysis, correspondence.column_coordinates(table, analysis)

    @cached_property
    def _partners(self) -> dict[str, Arrays]:
        return {measure: self._stored.arrays(partners_file(measure)) for measure in self.measures}

    def partner_difference(self, word: int, measure: str) -> Difference:
        arrays = self._partners[measure]
        return Difference(float(arrays["ratios"][word]), float(arrays["p"][word]))

    def differing_words(self, measure: str) -> pd.DataFrame:
        """For each compared word, how far its partners differ between the parts."""
        arrays = self._partners[measure]
        return pd.DataFrame({"word": self.compared, "ratio": arrays["ratios"], "p": arrays["p"]})

    def partners(self, word: int, part: int, measure: str) -> pd.DataFrame:
        """Each partner's `share` of the word's total in a part, and the shuffles' `low` and `high`.

        `residual` is its excess over what the two words' totals in the part predict, and
        `deviations` its distance from the shuffles' mean, in their standard deviations.
        """
        from scipy.spatial.distance import squareform

        arrays = self._partners[measure]
        table = squareform(arrays["totals"][part].astype(float))
        overall = squareform(arrays["totals"].sum(axis=0, dtype=float))[word]
        own, total = table[word], table[word].sum() or np.nan
        usual = overall / (overall.sum() or 1)
        spread = np.sqrt(self.partition.variance_factors[part] * arrays["squares"][word]) / total
        spread = np.where(self.partition.can_test & (spread > 0), spread, np.nan)
        columns = {
            "word": self.compared[word],
            "partner": self.compared,
            "part": self.names[part],
            "measure": measure,
            "total": own,
            "share": own / total,
            "share_in_corpus": usual,
            "low": (usual - DEVIATIONS * spread).clip(0),
            "high": (usual + DEVIATIONS * spread).clip(max=1),
            "deviations": (own / total - usual) / spread,
            "residual": association.residuals(table)[word],
        }
        return pd.DataFrame(columns)[own > 0]
