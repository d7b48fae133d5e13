"""The views of an Attention result, for its screens and its export."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from ...measures.association import MEASURES
from ...tabular import beside
from ..corpus_settings import TEXT_FILE
from ..view import View, combine
from . import part_views, sentences
from .analysis import correlation_tables, paired_maps, pairs
from .charts import correspondence, frequency, training
from .charts.pairs import ROWS, extreme_pairs, strongest_pairs, top_partners
from .result import AttentionResult, Words
from .settings import WINDOWS


def overview(result: AttentionResult) -> View:
    table = result.correlations(result.top_words, "pearson")
    figure = frequency.small_by_window(table)
    return View(result.title, [sentences.correlation(table, "pearson")], [figure])


def maps(
    result: AttentionResult,
    chosen: Words,
    excluded: Sequence[str],
    head: int | None,
    window: int,
    axes: tuple[int, int] = (0, 1),
    word: str | None = None,
) -> View:
    """The maps, then their scree plot. A result of counts alone has one map."""
    words = tuple(at for at in chosen if result.words[at] not in excluded)
    left_out = [*(result.words[at] for at in chosen if at not in words), *result.settings.without]
    if result.has_attention:
        paired = paired_maps.draw(result, words, head, window, axes)
        heads = "all heads" if head is None else result.heads[head].lower()
        figures = [
            correspondence.one_map(paired.attention, axes, f"Attention, {heads}", left_out, word),
            correspondence.fitted_map(paired, left_out, word),
            correspondence.scree({"Attention": paired.attention, "Co-occurrence": paired.counts}),
        ]
        lead, warnings = sentences.maps(paired), sentences.near_ties(paired)
        about = sentences.about_maps(paired)
    else:
        found = paired_maps.draw_counts(result, words, window, axes)
        figures = [
            correspondence.one_map(found, axes, f"Co-occurrence, window {window}", left_out, word),
            correspondence.scree({"Co-occurrence": found}),
        ]
        lead = sentences.counts_map(result.counts_table(words, window), found, axes)
        warnings, about = [], []
    mapped = set(figures[0].table["word"])
    alone = " ".join(result.words[at] for at in words if result.words[at] not in mapped)
    notes = [f"Left out, having no collocate here: {alone}"] if alone else []
    return View("Correspondence map", [lead], figures, warnings, [*notes, *about])


def against_frequency(
    corpora: Mapping[str, tuple[AttentionResult, Words]],
    measure: str,
    window: int,
    directed: bool = False,
    pair: tuple[str | None, ...] = (),
) -> View:
    """`corpora` gives a result and its words under each name. The first is the main one."""
    tables = {}
    for name, (result, words) in corpora.items():
        tables[name] = result.correlations(words, measure, directed)
        if measure == "pearson" and not directed:
            tables[name] = correlation_tables.with_published(result, tables[name])
    long = correlation_tables.long_table(tables)
    name, (result, words) = next(iter(corpora.items()))
    every_pair = pairs.pair_table(result, words, None, window, directed)
    figures = [
        frequency.correlation_by_window(long, measure),
        frequency.pair_scatter(every_pair, window, pair),
    ]
    lead = [sentences.correlation(tables[name], measure)]
    table = correlation_tables.wide_table(long, measure)
    is_defined = all(own["attention"].notna().any() for own in tables.values())
    notes = sentences.baseline_windows(tables[name])
    if measure == "residual" and is_defined:
        notes.append(sentences.variance_explained(tables))
    return View("Attention against frequency", lead, figures, notes=notes, table=table)


def word_pairs(
    result: AttentionResult,
    words: Words,
    head: int | None,
    window: int,
    least_count: int = pairs.MIN_COUNT,
    beyond_frequency: bool = True,
    word: str | None = None,
) -> View:
    """The partners of `word`, or of a word in a leading pair, if it has any; then all pairs."""
    if result.has_attention:
        every_pair = pairs.pair_table(result, words, head, window)
        leading, neglected = pairs.extremes(every_pair, least_count, ROWS)
        lists = [extreme_pairs(leading, "favoured"), extreme_pairs(neglected, "neglected")]
        lead = sentences.pairs(leading, least_count)
    else:
        leading = pairs.strongest(result, words, window, least_count, ROWS)
        lists, lead = [strongest_pairs(leading)], sentences.strongest_pair(leading, least_count)
    shown = result.words.index(word or pairs.default_word(result, leading))
    partners = pairs.partners(result, words, shown, head, window)
    if not partners["count"].any():
        return View("Word pairs", [lead], lists, [sentences.no_partner(result, shown)])
    measures = [name for name in pairs.MEASURE_NAMES if name in partners]
    figures = [top_partners(partners, by, beyond_frequency) for by in measures]
    return View("Word pairs", [lead], [*figures, *lists])


def by_head(result: AttentionResult, words: Words, measure: str, window: int) -> View:
    table = result.head_table(words, measure, window)
    baselines = result.correlations(words, measure).T[window]
    figures = [frequency.by_head(table, baselines, measure, window)]
    notes = sentences.best_head(table, baselines, window)
    if result.model:
        figures.append(frequency.set_aside(table))
        notes.append(sentences.sample(result))
    return View("Heads", [sentences.heads(table, baselines, measure)], figures, notes=notes)


def training_curves(result: AttentionResult, measure: str) -> View:
    figures = [training.learning_curves(result), training.drift(result, measure)]
    return View(
        "Training", [sentences.quality(result)], figures, notes=result.settings.softmax_notes
    )


def _maps_without_outliers(result: AttentionResult, window: int) -> View:
    outliers = paired_maps.suggested_outliers(result, result.top_words, None, window)
    try:
        view = maps(result, result.top_words, [result.words[at] for at in outliers], None, window)
    except paired_maps.TooFewWordsError as error:
        return View("Correspondence map", [str(error)])
    left_out = " ".join(f"“{result.words[word]}”" for word in outliers) or "none"
    return replace(view, notes=[f"Outliers left out: {left_out}.", *view.notes])


def report(result: AttentionResult) -> Iterator[View]:
    words, window, wide = result.top_words, result.closest_window, result.widest_seen_window
    yield _maps_without_outliers(result, window)
    if result.has_attention:
        corpora = {result.title: (result, words)}
        yield combine([against_frequency(corpora, measure, window) for measure in MEASURES])
    least = pairs.MIN_COUNT
    if result.settings.selection or not result.has_attention:
        least = pairs.default_least_count(result, words, wide)
    yield word_pairs(result, words, None, wide, least)
    if result.parts:
        yield from part_views.report(result.parts)
    if result.has_attention:
        yield by_head(result, words, "residual", window)
    if result.has_attention and not result.model:
        yield training_curves(result, "pearson")


def tables(result: AttentionResult) -> dict[str, pd.DataFrame]:
    """A square table has its words as index and as columns."""
    found = {
        "words": result.word_table.head(result.top),
        **({"attention": result.attention()} if result.has_attention else {}),
        **(part_views.tables(result.parts) if result.parts else {}),
        **{f"cooccurrence-{window}": result.cooccurrence(window) for window in WINDOWS},
    }
    if result.stored.has(TEXT_FILE) and (corpus := result.corpus()):
        found["documents"] = beside(pd.DataFrame(corpus.sizes()), pd.DataFrame(corpus.metadata))
    return found
