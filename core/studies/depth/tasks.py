"""What goes to a worker and what comes back. A worker needs no disk: it gets all it uses."""

import io
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Integers
from .cells import Cell
from .recipes import Recipe
from .vocabulary import Encoded

Shape = tuple[int, int, str]
"""Encoder layers, decoder layers and norm."""


@dataclass(frozen=True)
class Hardware:
    """`threads` is None to leave a worker's own setting."""

    device: str
    threads: int | None


@dataclass(frozen=True)
class Segment:
    """A stretch of one cell's training, from `state` (None to begin) for about `seconds`."""

    cell: Cell
    recipe: Recipe
    data: Encoded
    hardware: Hardware
    state: bytes | None
    seconds: float


@dataclass(frozen=True)
class Paused:
    """`share` is that of the steps which are done."""

    state: bytes
    share: float


@dataclass(frozen=True)
class Finished:
    """`counts` are the test sentences' BLEU counts. A diverged cell has none, and no outputs.

    `weights` are safetensors, and come only from the worker.
    """

    record: dict[str, Any]
    counts: Integers
    outputs: list[str]
    weights: bytes = b""

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        text = np.frombuffer(json.dumps([self.record, self.outputs]).encode(), np.uint8)
        np.savez_compressed(buffer, text=text, counts=self.counts)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Finished":
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            record, outputs = json.loads(archive["text"].tobytes())
            return cls(record, archive["counts"], outputs)


def run_segment(leg: Segment) -> Paused | Finished:
    """The process that hands out the work calls this by name, and so never imports torch."""
    from .training import train

    return train(leg)


def run_timing(
    recipe: Recipe, pieces: int, shapes: list[Shape], hardware: Hardware
) -> dict[str, Any]:
    from .timing import time_decoding

    return time_decoding(recipe, pieces, shapes, hardware)
