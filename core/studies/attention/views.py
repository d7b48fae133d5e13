"""The views of an Attention result, for its screens and its export."""

from collections.abc import Mapping
from dataclasses import replace

import altair as alt
import pandas as pd

from ...measures.association import MEASURES
from ...tabular import beside
from ..view import View, combine
from . import correlation_tables, paired_maps, pairs, sentences
from .charts import correspondence, frequency, heads, training
from .charts.pairs import ROWS, extreme_pairs, top_partners
from .result import TEXT_FILE, AttentionResult, Words
from .settings import WINDOWS


def overview(result: AttentionResult) -> View:
    table = result.correlations(result.top_words, "pearson")
    long = correlation_tables.long_table({result.title: table})
    figure = frequency.correlation_by_window(long, "pearson")
    title = alt.Title("Attention against counts", subtitle="Pearson r, beside its two baselines")
    small = replace(figure, chart=figure.chart.properties(width=265, height=265, title=title))
    return View(result.title, [sentences.correlation(table, "pearson")], [small])


def maps(paired: paired_maps.PairedMaps, head_name: str, word: str | None = None) -> View:
    figures = [
        correspondence.attention_map(paired, head_name, word),
        correspondence.counts_map(paired, word),
        correspondence.scree(paired),
    ]
    return View("Correspondence map", [sentences.maps(paired)], figures)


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
    return View("Attention against frequency", lead, figures, table=table)


def word_pairs(
    result: AttentionResult,
    words: Words,
    head: int | None,
    window: int,
    least_count: int = pairs.MIN_COUNT,
    beyond_frequency: bool = True,
    word: str | None = None,
) -> View:
    """The first figure's table lists the partners of `word`, or of a strongly attended word."""
    every_pair = pairs.pair_table(result, words, head, window)
    favoured, neglected = pairs.extremes(every_pair, least_count, ROWS)
    shown = result.words.index(word or pairs.default_word(result, favoured))
    partners = pairs.partners(result, words, shown, head, window)
    figures = [
        *(top_partners(partners, by, beyond_frequency) for by in ("attention", "count")),
        extreme_pairs(favoured, "favoured"),
        extreme_pairs(neglected, "neglected"),
    ]
    return View("Word pairs", [sentences.pairs(favoured, least_count)], figures)


def by_head(result: AttentionResult, words: Words, measure: str, window: int) -> View:
    table = result.head_table(words, measure, window)
    baselines = result.correlations(words, measure).T[window]
    lead = [sentences.heads(table, baselines, measure)]
    figure = heads.correlation(table, baselines, measure, window)
    if result.model:
        return View(
            "Heads", lead, [figure, heads.set_aside(table)], notes=[sentences.sample(result)]
        )
    return View("Heads", lead, [figure])


def training_curves(result: AttentionResult, measure: str) -> View:
    figures = [training.learning_curves(result), training.drift(result, measure)]
    return View("Training", [sentences.quality(result)], figures)


def _maps_without_outliers(result: AttentionResult, window: int) -> View:
    try:
        paired, outliers = paired_maps.without_outliers(result, window)
    except paired_maps.TooFewWordsError as error:
        return View("Correspondence map", [str(error)])
    left_out = " ".join(f"“{result.words[word]}”" for word in outliers) or "none"
    return replace(maps(paired, "All heads"), notes=[f"Outliers left out: {left_out}."])


def report(result: AttentionResult) -> list[View]:
    words, window = result.top_words, result.closest_window
    corpora = {result.title: (result, words)}
    views = [
        _maps_without_outliers(result, window),
        combine([against_frequency(corpora, measure, window) for measure in MEASURES]),
        word_pairs(result, words, None, result.widest_seen_window),
        by_head(result, words, "residual", window),
    ]
    return views if result.model else [*views, training_curves(result, "pearson")]


def tables(result: AttentionResult) -> dict[str, pd.DataFrame]:
    """A square table has its words as index and as columns."""
    found = {
        "words": result.word_table.head(result.top),
        "attention": result.attention(),
        **{f"cooccurrence-{window}": result.cooccurrence(window) for window in WINDOWS},
    }
    if result.stored.has(TEXT_FILE) and (corpus := result.corpus()):
        found["documents"] = beside(pd.DataFrame(corpus.sizes()), pd.DataFrame(corpus.metadata))
    return found
