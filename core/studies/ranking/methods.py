"""The methods paragraph of a ranking."""

from collections.abc import Iterator

from ...inputs.tasks.source import DEFAULT_SAMPLE
from ...measures.comparison import FOLDS
from ...measures.resampling import RESAMPLES
from ...references import Citations
from .. import phrases
from ..items import methods as of_items
from . import cases, sentences
from .result import RankingResult

_FORMS = {
    "stock": "each model's own embedding, as sentence-transformers gives it, or else the mean of "
    "its last layer",
    "standardised": "each layer and pooling, scaled to unit length and standardised",
    "shortened": "the leading principal components of the model's own embedding",
}
_PROJECTIONS = {
    "labels": "regularised linear discriminants of the labels",
    "retrieval": "vectors whitened by the differences between queries and their documents",
    "pairs": "vectors whitened by the differences between similar texts",
}


def data(result: RankingResult) -> str:
    return f"Data: {result.manifest['input']['name']}. {sentences.understood(result)}"


def _metric(result: RankingResult, cite: Citations) -> Iterator[str]:
    manifest, facts = result.manifest, result.facts
    if result.task == "labels":
        yield from of_items.copies(manifest, "One row of each group was kept.")
        yield from of_items.reading(manifest, facts["models"], result.unit)
        yield from of_items.neighbours(result.unit, facts["labels_are_senses"])
        yield f"The score was neighbour agreement, on {facts['scored_rows']:,} rows."
        return
    yield from of_items.copies(manifest, "Each group was resampled as one.")
    if result.task == "pairs":
        yield from of_items.reading(manifest, facts["models"], result.unit)
        yield f"The score was {result.metric.name} between the pairs' similarities and scores."
        return
    yield f"Inference was in {phrases.precision(manifest)}."
    for name, model in zip(result.names, facts["models"], strict=True):
        if any(prompt.strip() for prompt in model["prompts"].values()):
            query, document = model["prompts"]["query"], model["prompts"]["document"]
            yield (
                f"The prompts of {name} were “{query}” for queries and “{document}” for documents."
            )
    yield (
        f"The score was nDCG@10 {cite('jarvelin2002')}, beside BM25 {cite('lu2024')}. Queries with "
        "the same document were resampled together, if there were at least 20 such documents."
    )


def paragraph(result: RankingResult, cite: Citations) -> Iterator[str]:
    facts, settings, table = result.facts, result.settings, result.candidates
    poolings = (sentences.POOLINGS[name] for name in sorted(set(table["pooling"])))
    forms = _FORMS | {"projected": _PROJECTIONS[result.task]}
    yield (
        f"We ranked {len(table):,} candidate embeddings on {result.manifest['input']['name']}. "
        f"{sentences.understood(result)}"
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield (
        "A candidate was a model cut after one layer, with its final normalisation if it had one, "
        f"and a pooling ({', '.join(poolings)}), from "
        f"{phrases.listed(map(phrases.model, facts['models']))}."
    )
    yield (
        "The candidates were: "
        f"{'; '.join(forms[one] for one in forms if one in set(table['form']))}."
    )
    if table["form"].isin(["shortened", "projected"]).any():
        yield (
            f"Components and projections were fitted in {FOLDS} folds, and scored on the fold left "
            "out."
        )
    yield (
        f"At most {settings.sample or DEFAULT_SAMPLE:,} {cases.NOUNS[result.task]} were drawn at "
        "random."
    )
    yield phrases.skipped(result.manifest, "one of the models")
    yield from _metric(result, cite)
    yield (
        f"As the best of many scores is partly luck, the choice was cross-validated in {FOLDS} "
        "folds, and no chosen candidate was reported above the cross-validated score."
    )
    yield (
        f"95% intervals came from {RESAMPLES} paired resamples. A candidate was as good as the "
        f"highest if it was {facts['as_good_if']}. Of those, we chose the one that ran the fewest "
        "parameters."
    )
    yield sentences.baselines(result)
    yield f"The random seed was {settings.seed}."
