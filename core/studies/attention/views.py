"""What is exported of an Attention result."""

from collections.abc import Iterator

import pandas as pd

from ...measures.association import MEASURES
from ..view import Section
from . import correlation_tables, paired_maps, pairs, sentences
from .charts import correspondence, frequency, heads, training
from .charts.pairs import ROWS, extreme_pairs, top_partners
from .result import AttentionResult
from .settings import WINDOWS


def sections(result: AttentionResult) -> Iterator[Section]:
    words, window = list(range(result.top)), result.closest_window
    yield _maps(result, words, window)

    found = {measure: result.correlations(words, measure) for measure in MEASURES}
    shown = found | {"pearson": correlation_tables.with_published(result, found["pearson"])}
    long = {
        name: correlation_tables.long_table({result.title: table}) for name, table in shown.items()
    }
    yield Section(
        "Attention against frequency",
        [sentences.correlation(table, measure) for measure, table in found.items()],
        [
            *(frequency.correlation_by_window(table, measure) for measure, table in long.items()),
            frequency.pair_scatter(pairs.pair_table(result, words, None, window), window, ()),
        ],
        correlation_tables.wide_table(long["pearson"])
        .drop(columns="corpus")
        .rename(columns={"source": "Pearson r × 100"}),
    )

    seen = result.widest_seen_window
    every = pairs.pair_table(result, words, None, seen)
    favoured, neglected = pairs.extremes(every, pairs.LEAST_COUNT, ROWS)
    word = result.words.index(pairs.usual_word(result, favoured))
    partners = pairs.partners(result, words, word, None, seen)
    yield Section(
        "Word pairs",
        [sentences.pairs(favoured, pairs.LEAST_COUNT)],
        [
            *(top_partners(partners, by, True) for by in ("attention", "count")),
            extreme_pairs(favoured, "favoured"),
            extreme_pairs(neglected, "neglected"),
        ],
    )
    by_head, controls = result.head_table(words, "residual", window), found["residual"].T[window]
    yield Section(
        "Heads",
        [sentences.heads(by_head, controls, "residual")],
        [heads.correlation(by_head, controls, "residual", window)],
    )
    if result.model:
        yield Section("The sample", [sentences.sample(result)], [heads.set_aside(by_head)])
        return
    yield Section(
        "Training",
        [sentences.quality(result)],
        [training.learning_curves(result), training.drift(result, "pearson")],
    )


def _maps(result: AttentionResult, words: list[int], window: int) -> Section:
    outliers = paired_maps.suggested_outliers(result, words, None, window)
    try:
        maps = paired_maps.atlas(
            result, [w for w in words if w not in outliers], None, window, (0, 1)
        )
    except paired_maps.TooFewWordsError as error:
        return Section("Correspondence map", [str(error)])
    left_out = " ".join(f"“{result.words[word]}”" for word in outliers) or "none"
    return Section(
        "Correspondence map",
        [sentences.maps(maps), f"Outliers left out: {left_out}."],
        [
            correspondence.attention_map(maps, "All heads", None),
            correspondence.counts_map(maps, None),
            correspondence.scree(maps),
        ],
    )


def tables(result: AttentionResult) -> dict[str, pd.DataFrame]:
    """Beyond those of the figures. A square table has its words as index and as columns."""
    return {
        "words": result.word_table.head(result.top),
        "attention": result.attention(),
        **{f"cooccurrence-{window}": result.cooccurrence(window) for window in WINDOWS},
    }
