"""What goes to a worker and what comes back. A worker needs no shared disk."""

import io
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arrays import Integers
from ..cells import Cell
from ..recipes import Recipe
from ..translator.vocabulary import Encoded

Shape = tuple[int, int, str]
"""Encoder layers, decoder layers and norm."""


@dataclass(frozen=True)
class Hardware:
    """Where a task runs. If `threads` is None, the worker keeps its own setting."""

    device: str
    threads: int | None


@dataclass(frozen=True)
class Segment:
    """About `seconds` of one model's training, from the checkpoint `state` (None at the start).

    It ends early if a file appears at `stop`, which a worker on another machine never sees.
    """

    cell: Cell
    recipe: Recipe
    data: Encoded
    hardware: Hardware
    state: bytes | None
    seconds: float
    stop: str = ""


@dataclass(frozen=True)
class Paused:
    """A checkpoint of an unfinished model. `share` is the fraction of its steps that are done."""

    state: bytes
    share: float


@dataclass(frozen=True)
class Finished:
    """A model's scores, with each test sentence's BLEU counts and translation unless it diverged.

    `weights` are in safetensors format. `to_bytes` leaves them out.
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
