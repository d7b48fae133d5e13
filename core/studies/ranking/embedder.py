"""Giving new words or texts the vectors of one of a ranking's candidates."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import environment
from ...arrays import Floats
from ...inputs.items import texts, words
from ...inputs.items.item_set import ItemSet
from ...measures.standardising import Standardisation
from ...models import estimates
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint
from ...models.options import OWN_POOLING, check_device_name
from ...models.plan import Plan
from ...models.vectors.item_vectors import Extraction, ItemVectors
from ...progress import Progress
from ..items.notes import on_cropping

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

    @property
    def plan(self) -> Plan:
        return Plan.first(self.layer)

    def checkpoint(self) -> Checkpoint:
        return checkpoints.resolve_again(self.model["name"], self.model["revision"], self.precision)

    def read(self, values: str | Iterable[Any]) -> ItemSet:
        """Take a program's texts, or its words in context."""
        listed = [values] if isinstance(values, str) else values
        return texts.from_values(listed) if self.unit == "text" else words.from_values(listed)

    def extraction(self, item_set: ItemSet, checkpoint: Checkpoint) -> Extraction:
        return Extraction(item_set, checkpoint, as_if_cut=True, plan=self.plan)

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
    """Run a model as the extraction's plan says. Also returns its vectors in this pooling."""
    found = extraction.run(None if pooling == OWN_POOLING else pooling, device, progress)
    if not found.items:
        return found, np.empty((0, 1))
    if pooling == OWN_POOLING and found.usual.size:
        return found, found.usual
    return found, next(iter(found.vectors.values()))[0]
