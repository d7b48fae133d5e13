"""Pairs of words: their attention, their counts, and where the two differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ....arrays import Integers
from ....inputs.text.tokens import is_punctuation
from ....measures import association
from ..result import AttentionResult

MEASURE_NAMES = {"attention": "attention", "count": "co-occurrence"}
MIN_COUNT = 20
"""By default, rarer pairs are not listed: they give extreme ratios by chance."""
_ENOUGH_PAIRS = 30


def _counted_pairs(
    result: AttentionResult, words: Sequence[int], window: int, directed: bool
) -> pd.DataFrame:
    """A `word`, a `partner` and their `count`, for each cell of the `pair_mask`."""
    mask = association.pair_mask(len(words), directed)
    first, second = np.nonzero(mask)
    if not directed:  # Name each pair in the order in which it is usually read.
        after = result.counts_table(words, window, directed=True)
        swap = after[first, second] > after[second, first]
        first, second = np.where(swap, second, first), np.where(swap, first, second)
    names = pd.Index([result.words[word] for word in words])
    counts = result.counts_table(words, window, directed)[mask]
    return pd.DataFrame({"word": names[first], "partner": names[second], "count": counts})


def strongest(
    result: AttentionResult, words: Sequence[int], window: int, least_count: int, most: int
) -> pd.DataFrame:
    """The pairs with the highest `residual` of their count, over the `expected` one."""
    counts = association.without_diagonal(result.counts_table(words, window))
    mask = association.pair_mask(len(words), directed=False)
    table = _counted_pairs(result, words, window, directed=False).assign(
        expected=association.expected(counts)[mask], residual=association.residuals(counts)[mask]
    )
    common = table[(table["count"] >= least_count) & (table["residual"] > 0)]
    return common.nlargest(most, "residual")


def default_least_count(result: AttentionResult, words: Sequence[int], window: int) -> int:
    """`MIN_COUNT`, or a lower minimum if the words are so rare that few pairs reach it."""
    counts = result.counts_table(words, window)[association.pair_mask(len(words), directed=False)]
    return next((n for n in (MIN_COUNT, 10, 5) if (counts >= n).sum() >= _ENOUGH_PAIRS), 2)


def pair_table(
    result: AttentionResult,
    words: Sequence[int],
    head: int | None,
    window: int,
    directed: bool = False,
) -> pd.DataFrame:
    """A row for each pair that occurs within the window.

    `ratio` is the pair's share of all the attention over its share of all the counts, and
    `untrained_ratio` is the same for an untrained model, which reflects distance alone.
    """
    mask = association.pair_mask(len(words), directed)
    table = _counted_pairs(result, words, window, directed)
    counts = table["count"].to_numpy()
    trained = result.attention_table(words, head=head, directed=directed)[mask]
    untrained = result.attention_table(words, "untrained", directed=directed)[mask]
    table["attention"] = trained
    with np.errstate(divide="ignore", invalid="ignore"):
        table["ratio"] = trained / trained.sum() * counts.sum() / counts
        table["untrained_ratio"] = untrained / untrained.sum() * counts.sum() / counts
    return table[counts > 0].reset_index(drop=True)


def extremes(pairs: pd.DataFrame, least_count: int, most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The pairs that attention favours most, and those it neglects most."""
    ratios = pairs["ratio"].where((pairs["count"] >= least_count) & (pairs["attention"] > 0))
    favoured, neglected = ratios[ratios > 1].nlargest(most), ratios[ratios < 1].nsmallest(most)
    return pairs.loc[favoured.index], pairs.loc[neglected.index]


def default_word(result: AttentionResult, favoured: pd.DataFrame) -> str:
    """The word to show until one is chosen."""
    return next((word for word in favoured["word"] if not is_punctuation(word)), result.words[0])


def partners(
    result: AttentionResult, words: Sequence[int], word: int, head: int | None, window: int
) -> pd.DataFrame:
    """Each other word's `attention` and `count` with this one, and the residual of each."""
    among = list(dict.fromkeys([word, *words]))
    attention, counts = result.attention_table(among, head=head), result.counts_table(among, window)
    columns = {
        "word": result.words[word],
        "partner": [result.words[other] for other in among],
        "attention": attention[0],
        "count": counts[0],
        "attention_residual": association.residuals(attention)[0],
        "count_residual": association.residuals(counts)[0],
    }
    unused = [] if result.has_attention else ["attention", "attention_residual"]
    return pd.DataFrame(columns).iloc[1:].drop(columns=unused)


def best_partners(partners: pd.DataFrame, by: str, beyond_frequency: bool) -> Integers:
    """The places in `partners` of those with any "attention" or "count", the strongest first."""
    scores = partners[f"{by}_residual" if beyond_frequency else by].to_numpy()
    order = np.argsort(-scores, kind="stable")
    return order[partners[by].to_numpy()[order] > 0]
