"""The methods paragraph of a comparison of models."""

from collections.abc import Iterator

from ...references import Citations
from ...wording import counted
from .. import phrases
from ..items import methods as of_items
from .result import ComparisonResult


def data(result: ComparisonResult) -> str:
    return f"Data: {of_items.items(result.manifest, result.unit, result.word_count)}."


def paragraph(result: ComparisonResult, cite: Citations) -> Iterator[str]:
    manifest, settings, models = result.manifest, result.settings, result.facts["models"]
    named = "; ".join(f"{phrases.model(one)}, {counted(one['layers'], 'layer')}" for one in models)
    yield (
        f"Extending {cite.in_text('aitsaada2021')} to pairs of models, we compared every layer of "
        f"{len(models)} models on the same "
        f"{of_items.items(manifest, result.unit, result.word_count)}: {named}."
    )
    in_catalogue = manifest["input"]["in_catalogue"]
    yield from phrases.credit(settings.source.entry if in_catalogue else None, cite)
    yield from of_items.sampling(settings)
    yield phrases.skipped(manifest, "one of the models")
    yield from of_items.copies(manifest, "One row of each group was kept.")
    yield of_items.pooling(result.unit, settings.pooling)
    yield from of_items.reading(manifest, models, result.unit)
    yield "A model's last layer was read after its final normalisation, if it had one."
    yield from of_items.similarity(result.unit, cite, "unbiased")
    yield "A layer's best match was the most similar layer of the other model."
    if result.stored.has("related.parquet"):
        yield (
            "Models of one architecture were also compared layer for layer, and for texts also in "
            "the token that a classifier's head reads. A row's movement was 1 less the "
            "correlation between its cosines with the other rows in one model's last layer and in "
            "the other's, once standardised."
        )
    if settings.sample or result.unit == "token":
        yield f"The random seed was {settings.seed}."
