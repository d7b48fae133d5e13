"""The stored parts of an Attention result, as labelled tables."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from ....arrays import Arrays, Floats, Integers
from ....measures import association
from ....measures.partitions import LEVEL, Difference, Partition
from ....measures.specificity import specificity
from ....store.stored import StoredResult

NAMES_FILE, WORDS_FILE, COUNTS_FILE = "parts.parquet", "part-words.parquet", "part-counts.npz"
DEVIATIONS = 2
"""The band of a partner's baseline reaches so many standard deviations either way."""


def partners_file(measure: str) -> str:
    return f"part-partners-by-{measure}.npz"


class StoredParts:
    """`words` has those with a specificity. Partners are among the `compared` words.

    `is_selected` says which of `words` the analysis kept. `documents` has each part's number, with
    copies as one. `marks` is (parts, words): 1 if marked as over-used, -1 as under-used, or else 0.
    """

    def __init__(self, stored: StoredResult, compared: list[str]) -> None:
        self._stored, self.compared = stored, compared
        self.table = stored.table(NAMES_FILE)
        self.names: list[str] = self.table["part"].tolist()
        self.words = stored.table(WORDS_FILE)
        self.is_selected = self.words.pop("selected").to_numpy(bool)
        self.measures = [one for one in ("attention", "count") if stored.has(partners_file(one))]
        arrays = stored.arrays(COUNTS_FILE)
        units, shuffled = Partition(arrays["parts"]), int(arrays["shuffled"])
        self._by_unit, self._shared_parts = arrays["counts"][:shuffled], units.parts[shuffled:]
        self.partition = Partition(units.parts[:shuffled], len(self.names))
        self.counts: Integers = units.totals(arrays["counts"]).astype(np.int64)
        self.sizes: Integers = units.totals(arrays["sizes"]).astype(np.int64)
        self.table["tokens"] = self.sizes
        self._frequencies = self.counts.sum(axis=0)
        self._tests = {name: arrays[name] for name in ("holders", "p", "q")}
        self.documents: Integers = arrays["documents"]
        self.was_tested = bool(arrays["was_tested"])  # Even so, a part may be too small.
        self.has_test = ~np.isnan(arrays["p"])
        excess = self.counts * self.sizes.sum() - np.outer(self.sizes, self._frequencies)
        agrees = arrays["direction"] == np.sign(excess)
        self.marks: Integers = np.where(agrees & (arrays["q"] <= LEVEL), arrays["direction"], 0)
        self.difference = lru_cache(maxsize=16)(self._difference)

    @cached_property
    def _scores(self) -> Floats:
        total = int(self.sizes.sum())
        by_part = zip(self.counts, self.sizes, strict=True)
        return np.array([specificity(own, self._frequencies, size, total) for own, size in by_part])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Every specificity, as words × parts."""
        return pd.DataFrame(self._scores.T, pd.Index(self.words["word"], name=""), self.names)

    def over_used(self, part: int) -> pd.Series:
        """The scores of the words that are marked as over-used in a part, the highest first."""
        marked = self.scores.iloc[self.marks[part] > 0, part]
        return marked.sort_values(ascending=False, kind="stable")

    def _rows(self, parts: Integers, words: Integers) -> pd.DataFrame:
        counts, frequencies = self.counts[parts, words], self._frequencies[words]
        total = int(self.sizes.sum())
        return self.words.iloc[words].assign(
            part=np.array(self.names, object)[parts],
            count=counts,
            expected=frequencies * self.sizes[parts] / total,
            frequency=frequencies,
            specificity=specificity(counts, frequencies, self.sizes[parts], total),
            documents=self._tests["holders"][parts, words],
            part_documents=self.documents[parts],
            p=self._tests["p"][parts, words],
            q=self._tests["q"][parts, words],
            marked=self.marks[parts, words] != 0,
        )

    def specificities(self, part: int) -> pd.DataFrame:
        """Each word's counts, `specificity` and test in a part, and its `documents` there."""
        return self._rows(np.full(len(self.words), part), np.arange(len(self.words)))

    def word_by_part(self, word: int) -> pd.DataFrame:
        """The same, for one word in every part."""
        parts = np.arange(len(self.names))
        return self._rows(parts, np.full(len(parts), word)).reset_index(drop=True)

    def _difference(self, words: tuple[int, ...]) -> Difference:
        """How far the parts differ in their use of these words."""
        return self.partition.difference(self._by_unit[:, list(words)])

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
        # No shuffle moves the texts that parts share.
        shared = np.array([squareform(one)[word] for one in arrays["shared"]], float)
        shared = shared.reshape(-1, len(own))
        moved, fixed = overall - shared.sum(axis=0), shared[self._shared_parts == part].sum(axis=0)
        mean = (fixed + (total - fixed.sum()) * moved / (moved.sum() or 1)) / total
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
            "low": (mean - DEVIATIONS * spread).clip(0),
            "high": (mean + DEVIATIONS * spread).clip(max=1),
            "deviations": (own / total - mean) / spread,
            "residual": association.residuals(table)[word],
        }
        return pd.DataFrame(columns)[own > 0]
