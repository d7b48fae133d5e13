"""Getting the vectors of words, texts or tokens, ready to be measured."""

from collections.abc import Iterable

import pandas as pd

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.items.item_set import ItemSet, require_enough
from ...measures.similarity import is_constant
from ...models.vectors.item_vectors import Extraction, ItemVectors
from ...progress import Progress
from .settings import PooledSettings


def extract(
    extraction: Extraction, settings: PooledSettings, progress: Progress
) -> tuple[ItemVectors, Floats]:
    """Run a model. Also returns the vectors in the chosen pooling, or else the model's own."""
    found = extraction.run(settings.pooling, settings.device, progress)
    item_set = extraction.item_set
    require_enough(item_set.name, item_set.one_of_each(found.items), found.skipped)
    ((pooling, vectors),) = found.vectors.items()
    if (settings.unit, pooling, found.model_facts["kind"]) == ("text", "first", "decoder"):
        raise LayerscopeError(
            f'"{extraction.checkpoint.source}" is a decoder, whose first token sees nothing of '
            "the rest of a text. Choose the pooling mean or last."
        )
    return found, vectors


def equalise_constant_layers(vectors: Floats, layers: Iterable[int]) -> list[int]:
    """Find layers whose vectors differ only by rounding, and remove that noise from them."""
    constant = [layer for layer in layers if is_constant(vectors[layer])]
    vectors[constant] = vectors[constant, :1]
    return constant


def other_columns(item_set: ItemSet) -> pd.DataFrame:
    """List the cells of the table's other columns that are not blank."""
    rows = ((item.row, item_set.metadata.get(item.row, {})) for item in item_set.items)
    cells = [(row, *cell) for row, own in rows for cell in own.items()]
    return pd.DataFrame(cells, columns=["row", "heading", "value"])
