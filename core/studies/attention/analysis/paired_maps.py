"""The attention map and the co-occurrence map of the same words, fitted to each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....errors import LayerscopeError
from ....measures import correspondence
from ....measures.association import Table, without_diagonal
from ....measures.correspondence import AXES, Analysis
from ...result import cached_per_result
from ..result import AttentionResult, Words
from ..settings import WINDOWS

_MIN_WORDS = 3
_TOO_FEW = (
    "Too few of these words occur together to draw a map. Show more words, restore excluded ones, "
    "or widen the window."
)


class TooFewWordsError(LayerscopeError):
    """No map can be drawn of the chosen words."""


@dataclass(frozen=True)
class WordMap:
    """`points` has `word`, `frequency`, `x`, `y`, and `contribution` and `cos2` on the plane.

    From a tagged corpus, it has `tag` too.
    """

    points: pd.DataFrame
    analysis: Analysis


@dataclass(frozen=True)
class PairedMaps:
    """Each agreement is a Procrustes r with the counts' map.

    For a tagged corpus, `places_by_window` has the counts' map in every window that has one.
    """

    attention: WordMap
    counts: WordMap
    axes: tuple[int, int]
    window: int
    agreement: float
    untrained_agreement: float
    shuffled_agreement: float
    untrained_places: np.ndarray
    places_by_window: dict[int, np.ndarray]
    wide_agreements: tuple[float, float]  # The trained and untrained maps', on the first `AXES`.


@cached_per_result
def suggested_outliers(
    result: AttentionResult, words: Words, head: int | None, window: int
) -> list[int]:
    tables: list[Table] = [result.counts_table(words, window)]
    if result.has_attention:
        tables.insert(0, result.attention_table(words, head=head))
    return [words[at] for at in correspondence.outliers(tables)]


@cached_per_result
def draw(
    result: AttentionResult,
    words: Words,
    head: int | None,
    window: int,
    axes: tuple[int, int],
) -> PairedMaps:
    paired = without_diagonal(result.counts_table(words, window)).any(axis=1)
    paired &= without_diagonal(result.attention_table(words, head=head)).any(axis=1)
    kept = [words[at] for at in np.flatnonzero(paired).tolist()]
    tables = (
        result.attention_table(kept, head=head),
        result.counts_table(kept, window),
        result.attention_table(kept, "untrained"),
    )
    analyses = [correspondence.analyse(without_diagonal(table)) for table in tables]
    if len(kept) < _MIN_WORDS or any(len(found.rows) < len(kept) for found in analyses):
        raise TooFewWordsError(_TOO_FEW)
    trained, counted, untrained = (found.coordinates[:, list(axes)] for found in analyses)
    rotation, agreement = correspondence.procrustes(trained, counted)
    wide, wide_counted, wide_untrained = (found.coordinates[:, :AXES] for found in analyses)
    return PairedMaps(
        _word_map(result, kept, analyses[0], axes, np.eye(2)),
        _word_map(result, kept, analyses[1], axes, rotation),
        axes,
        window,
        agreement,
        correspondence.procrustes(untrained, counted)[1],
        correspondence.procrustes_by_chance(trained, counted),
        untrained,
        _places_by_window(result, tuple(kept), axes) if "tag" in result.word_table else {},
        (
            correspondence.procrustes(wide, wide_counted)[1],
            correspondence.procrustes(wide_untrained, wide_counted)[1],
        ),
    )


@cached_per_result
def draw_counts(
    result: AttentionResult, words: Words, window: int, axes: tuple[int, int]
) -> WordMap:
    """The co-occurrence map by itself, of the words that have a partner."""
    analysis = correspondence.analyse(without_diagonal(result.counts_table(words, window)))
    if len(analysis.rows) < _MIN_WORDS:
        raise TooFewWordsError(_TOO_FEW)
    return _word_map(result, [words[at] for at in analysis.rows], analysis, axes, np.eye(2))


@cached_per_result
def _places_by_window(
    result: AttentionResult, words: Words, axes: tuple[int, int]
) -> dict[int, np.ndarray]:
    tables = {window: without_diagonal(result.counts_table(words, window)) for window in WINDOWS}
    return {
        window: correspondence.analyse(table).coordinates[:, list(axes)]
        for window, table in tables.items()
        if table.any(axis=1).all()
    }


def without_outliers(result: AttentionResult, window: int) -> tuple[PairedMaps, list[int]]:
    """Draw the maps that a screen opens on, and list the words that they leave out."""
    outliers = suggested_outliers(result, result.top_words, None, window)
    kept = tuple(word for word in result.top_words if word not in outliers)
    return draw(result, kept, None, window, (0, 1)), outliers


def _word_map(
    result: AttentionResult,
    words: list[int],
    analysis: Analysis,
    axes: tuple[int, int],
    rotation: np.ndarray,
) -> WordMap:
    x, y = (analysis.coordinates[:, list(axes)] @ rotation).T
    columns = {
        "word": [result.words[word] for word in words],
        "frequency": result.frequencies[words],
        "x": x,
        "y": y,
        **analysis.on_plane(axes),
    }
    if "tag" in result.word_table:
        columns["tag"] = result.word_table["tag"].to_numpy()[words]
    return WordMap(pd.DataFrame(columns), analysis)
