"""The views of a result's parts, for their screens and for export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import LayerscopeError
from ...figures.maps import axis_titles
from ...inputs.corpora.vocabulary import Selection
from ...inputs.text.tokens import is_punctuation
from ...measures.correspondence import analyse
from ..view import View
from . import part_sentences as sentences
from .charts import parts as charts
from .counts.parts import StoredParts

ORDERS = {"residual": "Furthest above frequency", "deviations": "Most typical of the sub-corpus"}
SIDE_BY_SIDE = 4
_REPORTED_PARTS = 12


def kept_words(
    parts: StoredParts, punctuation: bool = True, selection: Selection | None = None
) -> tuple[int, ...]:
    """The places in `parts.words` of those that the analysis and the selection both keep."""
    words = parts.words["word"].tolist()
    kept = parts.is_selected & [punctuation or not is_punctuation(word) for word in words]
    if selection:
        kept &= selection.keeps(words, parts.words.get("tag", pd.Series()).tolist())
    return tuple(np.flatnonzero(kept).tolist())


def specificities(
    parts: StoredParts,
    words: tuple[int, ...],
    part: int,
    word: str | None = None,
    marked_only: bool = False,
) -> View:
    """The last figure follows `word` through the parts, or else the one that the lead names."""
    if not words:
        raise LayerscopeError("None of the chosen words is in this result. Choose others.")
    table, name = parts.specificities(part).iloc[list(words)], parts.names[part]
    listed = table[table["marked"]] if marked_only else table
    over = listed[listed["specificity"] > 0].nlargest(charts.ROWS, "specificity")
    under = listed[listed["specificity"] < 0].nsmallest(charts.ROWS, "specificity")
    marked = table[parts.marks[part, list(words)] > 0]
    best = (marked if len(marked) else table).nlargest(1, "specificity").index[0]
    at = parts.words["word"].tolist().index(word) if word else best
    is_tested = bool(parts.has_test[part].any())
    lists = [
        charts.specific_words(over, name, "over", is_tested),
        charts.specific_words(under, name, "under", is_tested),
    ]
    if marked_only:
        lists = [figure.captioned("Only significant words are listed.") for figure in lists]
    figures = [*lists, charts.word_by_part(parts.word_by_part(at), bool(parts.has_test.any()))]
    lead = [sentences.specific_words(table, best)]
    return View("Specificities", lead, figures, sentences.no_test(parts, part))


def words_and_parts(
    parts: StoredParts, words: tuple[int, ...], axes: tuple[int, int], word: str | None = None
) -> View:
    analysis = analyse(parts.counts[:, list(words)].T)
    if len(words) < 3 or not analysis.eigenvalues[0]:
        raise LayerscopeError("These words are too few, or too evenly used, to map. Choose more.")
    plane = [axis for axis in axes if analysis.eigenvalues[axis]] or [0]

    def placed(coordinates: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip("xy", coordinates[:, plane].T, strict=False))

    points = parts.words.iloc[list(words)].assign(
        frequency=parts.counts[:, list(words)].sum(axis=0),
        **placed(analysis.coordinates),
        **analysis.on_plane(plane),
        part=parts.scores.iloc[list(words)].idxmax(axis=1).to_numpy(),
    )
    titles = axis_titles(analysis.shares, plane, "inertia")
    squares = parts.table.assign(**placed(analysis.column_coordinates))
    figure = charts.words_and_parts(points, squares, titles, word)
    lead = [sentences.vocabularies(parts, words)]
    return View("Map of words and sub-corpora", lead, [figure], sentences.no_baseline(parts))


def default_word(parts: StoredParts, words: Sequence[int]) -> int:
    """The commonest of the compared words that is no punctuation mark."""
    return next((at for at in words if not is_punctuation(parts.compared[at])), 0)


def partners(
    parts: StoredParts, words: Sequence[int], word: int, shown: Sequence[int], order: str
) -> View:
    """One word's partners among `words` in the parts `shown`, by attention and by counts."""
    order = order if parts.partition.can_test else "residual"
    figures = []
    for measure in parts.measures:
        tables = {parts.names[part]: parts.partners(word, part, measure) for part in shown}
        for name, table in tables.items():
            best = table[table.index.isin(words)].dropna(subset=order)
            tables[name] = best.nlargest(charts.PARTNER_ROWS, order)
        figure = charts.partners(tables, parts.compared[word], measure)
        figures.append(figure.captioned(f"Collocates are listed by: {ORDERS[order].lower()}."))
    lead, notes = [sentences.partners(parts, word)], sentences.differing_words(parts)
    return View("Collocates in each sub-corpus", lead, figures, sentences.no_baseline(parts), notes)


def report(parts: StoredParts) -> Iterator[View]:
    words, compared = kept_words(parts), range(len(parts.compared))
    try:
        yield words_and_parts(parts, words[: len(compared)], (0, 1))
    except LayerscopeError as error:
        yield View("Map of words and sub-corpora", [str(error)])
    for part, name in enumerate(parts.names[:_REPORTED_PARTS]):
        view = specificities(parts, words, part)
        figures = [replace(one, name=f"{one.name}-{part + 1}") for one in view.figures[:2]]
        yield replace(view, title=f"Specificities: {name}", figures=figures)
    shown = range(min(len(parts.names), _REPORTED_PARTS))
    yield partners(parts, compared, default_word(parts, compared), shown, "residual")


def tables(parts: StoredParts) -> dict[str, pd.DataFrame]:
    every = [parts.specificities(part) for part in range(len(parts.names))]
    differences = [parts.differing_words(one).assign(measure=one) for one in parts.measures]
    found = {"parts": parts.table, "specificities": pd.concat(every, ignore_index=True)}
    return found | (
        {"partner-differences": pd.concat(differences)} if parts.partition.can_test else {}
    )
