"""Giving new words or texts the vectors of one of a ranking's candidates."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ... import environment
from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.items import texts, words
from ...inputs.items.item_set import ItemSet
from ...measures.standardising import Standardisation
from ...models import estimates
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint
from ...models.options import check_device_name
from ...models.sentence_head import read_head
from ...models.vectors.item_vectors import Extraction, ItemVectors
from ...progress import Progress
from ..items.notes import on_cropping
from .candidates import own_embedding
from .settings import OWN_POOLING

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Embedder:
    """A candidate, with all that it needs. `model` is what the manifest records of its model."""

    unit: str
    model: dict[str, Any]
    layer: int
    pooling: str
    standardisation: Standardisation
    precision: str

    def checkpoint(self) -> Checkpoint:
        return checkpoints.resolve_again(self.model["name"], self.model["revision"], self.precision)

    def read(self, values: str | Iterable[Any]) -> ItemSet:
        """Take a program's texts, or its words in context."""
        if isinstance(values, pd.DataFrame):
            raise LayerscopeError(
                "Give a list, not a whole DataFrame: one column of texts, or for words "
                'zip(table["word"], table["context"]).'
            )
        listed = [values] if isinstance(values, str) else values
        return texts.from_values(listed) if self.unit == "text" else words.from_values(listed)

    def extraction(self, item_set: ItemSet, checkpoint: Checkpoint) -> Extraction:
        return Extraction(item_set, checkpoint, as_if_cut=True, only_layer=self.layer)

    def embed(self, item_set: ItemSet, device: str, progress: Progress) -> Floats:
        """Give a row to each item and each skipped row, in order. An unusable one's row is NaN."""
        environment.require_writable("run a model")
        check_device_name(device)
        skipped = list(item_set.skipped)
        rows = sorted([item.row for item in item_set.items] + [one.row for one in skipped])
        vectors = np.full((len(rows), len(self.standardisation.centre)), np.nan, np.float32)
        if item_set.items:
            extraction = self.extraction(item_set, self.checkpoint())
            estimates.announce(estimates.estimate_extractions([extraction], poolings=1))
            found, pooled = pooled_layer(extraction, self.pooling, device, progress)
            places = np.searchsorted(rows, [item.row for item in found.items])
            vectors[places], skipped = self.standardisation.embed(pooled), found.skipped
            for note in on_cropping(found, self.unit):
                _log.warning("%s", note)
        for row in skipped:
            _log.warning("Row %s gets a vector of NaN: %s", row.row, row.reason)
        return vectors


def pooled_layer(
    extraction: Extraction, pooling: str, device: str, progress: Progress
) -> tuple[ItemVectors, Floats]:
    """Run a model up to the extraction's only layer. Also returns its vectors in this pooling."""
    own = extraction.own
    found = extraction.run(own.poolings if pooling == OWN_POOLING else [pooling], device, progress)
    if not found.items:
        return found, np.empty((0, 1))
    layer = {name: layers[0] for name, layers in found.vectors.items()}
    if pooling == OWN_POOLING:
        return found, own_embedding(layer, own, read_head(extraction.checkpoint, own) or ())
    return found, layer[pooling]
