"""The methods paragraph of a ranking."""

from collections.abc import Iterator

from ...measures.comparison import FOLDS
from ...measures.resampling import RESAMPLES
from ...references import Citations
from ...wording import counted
from .. import phrases
from ..items import methods as of_items
from . import sentences
from .result import RankingResult
from .settings import DEFAULT_SAMPLE


def data(result: RankingResult) -> str:
    items = of_items.items(result.manifest, result.unit, len(result.words))
    return f"Data: {items}, with {counted(len(result.labels), 'label')}."


def paragraph(result: RankingResult, cite: Citations) -> Iterator[str]:
    manifest, facts, settings, unit = result.manifest, result.facts, result.settings, result.unit
    poolings = (sentences.POOLINGS[name] for name in sorted(set(result.candidates["pooling"])))
    yield (
        f"We ranked {len(result.candidates):,} candidate embeddings of "
        f"{of_items.items(manifest, unit, len(result.words))}, with "
        f"{counted(len(result.labels), 'label')}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield (
        "A candidate was a model cut after one layer, with its final normalisation if it had one, "
        f"and a pooling ({', '.join(poolings)}), from "
        f"{phrases.listed(map(phrases.model, facts['models']))}."
    )
    yield (
        "Rows with no label were left out, and at most "
        f"{settings.sample or DEFAULT_SAMPLE:,} rows were drawn at random."
    )
    yield phrases.skipped(manifest, "one of the models")
    yield from of_items.copies(manifest, "One row of each group was kept.")
    yield from of_items.reading(manifest, facts["models"], unit)
    yield from of_items.neighbour_agreement(unit, facts["labels_are_senses"])
    yield (
        f"That agreement was the score, on {facts['scored_rows']:,} rows. As the best of many "
        f"scores is partly luck, the choice was cross-validated in {FOLDS} folds, and no candidate "
        "was reported above the cross-validated score."
    )
    yield (
        f"95% intervals came from {RESAMPLES} paired resamples of the rows, and were never "
        "narrower than the spread over shuffled labels. A candidate was tied with the highest if "
        "it did at least as well in over 2.5% of the resamples, or if the highest did not beat "
        "chance. We chose the tied candidate that ran the fewest parameters."
    )
    baselines = facts["baselines"]
    yield (
        f"The baselines were {RESAMPLES} shuffles of the labels ({baselines['chance']:.1%}), "
        f"neighbours by TF-IDF of the {'texts' if unit == 'text' else 'contexts'} "
        f"({baselines['tfidf']:.1%}), and each model's usual embedding: its sentence-transformers "
        "pooling, or else the mean of its last layer."
    )
    yield f"The random seed was {settings.seed}."
