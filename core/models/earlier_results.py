"""Telling whether a result stored by release 0.1.0 read its pretrained model correctly.

That release padded every model, ignored some mismatched weights, and misread some maximum lengths.
Most models were read correctly, so ids are unchanged, and a wrong result is computed again.
"""

from collections.abc import Iterable

import numpy as np

from ..hashing import digest
from ..progress import Progress
from ..store import state_cache
from ..store.results import StoredResult
from .checkpoints import Checkpoint

CHECKED = {"model_checks": 1}
"""In the manifest of a result whose models were checked for all three faults."""


def is_sound(stored: StoredResult, models: Iterable[Checkpoint], progress: Progress) -> bool:
    """Whether to serve a stored result. Raises if one of its models no longer loads."""
    if stored.in_gallery or CHECKED.items() <= stored.manifest.items():
        return True
    return all(_was_read_correctly(model, progress) for model in models)


def _was_read_correctly(checkpoint: Checkpoint, progress: Progress) -> bool:
    key = digest(CHECKED, checkpoint.identity)
    if known := state_cache.get(key):
        return bool(known["correct"])
    progress("Checking the model of an earlier result", 0, 0)
    from .inspection import ignores_padding
    from .loading import load, stated_positions

    model = load(checkpoint, "cpu")
    config = model.network.config
    known_length = getattr(config, "max_position_embeddings", None) or 0
    correct = known_length == stated_positions(config) and ignores_padding(model)
    state_cache.put(key, {"correct": np.array(correct)})
    return correct
