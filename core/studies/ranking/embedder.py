"""Giving new words or texts the vectors of one of a ranking's candidates."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import environment
from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.items import texts, words
from ...inputs.items.item_set import ItemSet
from ...measures.standardising import LinearMap
from ...models import estimates
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint
from ...models.options import OWN_POOLING, check_device_name
from ...models.plan import Plan
from ...models.vectors.item_vectors import Extraction, ItemVectors
from ...progress import Progress
from ..items.notes import on_cropping
from .embedding import in_role

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Embedder:
    """A candidate, with all that it needs. `model` is what the manifest records of its model.

    `prompts` are by role, which is None outside a search. A prompt of None is the model's own.
    """

    unit: str
    model: dict[str, Any]
    layer: int
    pooling: str
    linear: LinearMap
    prompts: Mapping[str | None, str | None]
    precision: str

    @property
    def plan(self) -> Plan:
        return Plan.first(self.layer)

    def checkpoint(self) -> Checkpoint:
        return checkpoints.resolve_again(self.model["name"], self.model["revision"], self.precision)

    def read(self, values: str | Iterable[Any], role: str | None = None) -> ItemSet:
        """Take a program's texts, or its words in context."""
        listed = [values] if isinstance(values, str) else values
        found = texts.from_values(listed) if self.unit == "text" else words.from_values(listed)
        return in_role(found, role)

    def extraction(self, item_set: ItemSet, checkpoint: Checkpoint) -> Extraction:
        role = item_set.items[0].label if item_set.task == "retrieval" else None
        if role is None and None not in self.prompts:
            if len(set(self.prompts.values())) > 1:
                raise LayerscopeError(
                    "This model has one prompt for queries and another for documents. Say which "
                    "these are: query, or document.",
                    role="document",
                )
            role = "document"
        prompt = self.prompts.get(role, self.prompts.get(None))
        return Extraction(item_set, checkpoint, True, self.plan, role, prompt)

    def embed(self, item_set: ItemSet, device: str, progress: Progress) -> Floats:
        """Give a row to each item and each skipped row, in order. An unusable one's row is NaN."""
        environment.require_writable("run a model")
        check_device_name(device)
        skipped = list(item_set.skipped)
        rows = sorted([item.row for item in item_set.items] + [one.row for one in skipped])
        vectors = np.full((len(rows), self.linear.width), np.nan, np.float32)
        if item_set.items:
            extraction = self.extraction(item_set, self.checkpoint())
            estimates.announce(estimates.estimate_extractions([extraction], poolings=1))
            found, pooled = pooled_layer(extraction, self.pooling, device, progress)
            places = np.searchsorted(rows, [item.row for item in found.items])
            vectors[places], skipped = self.linear.embed(pooled), found.skipped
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
