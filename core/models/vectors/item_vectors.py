"""Items' vectors in every layer. The model is loaded only if the hidden-state cache lacks some.

The cache keeps a chunk of items at a time: a word's subwords, or a text in every pooling. So a
change of pooling or of any analysis setting does not run the model again, and a killed run resumes
after its last chunk.
"""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import environment, memory
from ...arrays import Arrays, Floats
from ...hashing import digest
from ...inputs.items.item_set import Item, ItemSet, Skipped
from ...progress import Progress
from ...store import state_cache
from ..loading.checkpoints import Checkpoint
from ..options import POOLINGS
from ..plan import Plan
from ..tokenising.prompts import prompt_for

if TYPE_CHECKING:
    from .encoder import Encoder

# Raise this with any change to what an `Encoder` returns.
_STATES_VERSION = 4
_CHUNK_WORDS, _CHUNK_TEXTS = 256, 128
_IN_MEMORY_BYTES = 2**26  # More vectors than this are mapped from a temporary file.
MEMORY_FACTOR = 2
"""Measuring and storing vectors takes up to so many times their size."""
EVERY_POOLING = "every"
Chunk = list[int]
"""The positions of some items."""


def _pool_subwords(states: Floats) -> Floats:
    """From a word's (subwords, layers, width) to the same for each of the `POOLINGS`."""
    return np.array([states.mean(axis=0), states[0], states[-1]])


@dataclass(frozen=True)
class ItemVectors:
    """The usable items, and for each pooling their vectors, as (layers from 0, items, width).

    `split` flags the words of several subwords, and `cropped` the items that were cut to fit.
    `usual` is (items, width): a model's own embedding if that is more than one pooling, or empty.
    """

    items: list[Item]
    vectors: dict[str, Floats]
    split: np.ndarray
    cropped: np.ndarray
    skipped: list[Skipped]
    model_facts: dict[str, Any]
    usual: Floats


@dataclass(frozen=True)
class Extraction:
    """One model's reading of some items. `as_if_cut` and `plan` are those of an `Encoder`.

    With a plan, the cache is neither read nor written. Texts may have the `role` query or document,
    and a `prompt` in place of the model's own.
    """

    item_set: ItemSet
    checkpoint: Checkpoint
    as_if_cut: bool = False
    plan: Plan | None = None
    role: str | None = None
    prompt: str | None = None

    @property
    def identity(self) -> object:
        """What decides the vectors, apart from the items."""
        return self.checkpoint.identity, self._has_texts, self.as_if_cut, self.role, self.prompt

    def items_to_run(self) -> list[Item]:
        """The items that the cache does not have."""
        missing = (chunk for key, chunk in self._chunks if not state_cache.has(key))
        return [self.item_set.items[at] for chunk in missing for at in chunk]

    def run(self, pooling: str | None, device: str, progress: Progress) -> ItemVectors:
        """Give each item its vectors, and list the rows that the model cannot read.

        The `pooling` may be `EVERY_POOLING`, or None for the model's own.
        """
        items, skipped = self.item_set.items, list(self.item_set.skipped)
        vectors: Floats = np.empty(0)
        usual: dict[int, Floats] = {}
        usable, split, cropped = np.zeros((3, len(items)), bool)
        for chunk, encoded in self._encoded_chunks(device, progress):
            facts = json.loads(str(encoded["facts"]))
            offered = facts.get("poolings", POOLINGS)
            poolings = [pooling or facts.get("default_pooling", "mean")]
            poolings = offered if pooling == EVERY_POOLING else poolings
            split[chunk], cropped[chunk] = encoded["split"], encoded["cropped"]
            by_item = np.split(encoded["states"], np.cumsum(encoded["counts"])[:-1])
            for at, states, problem in zip(chunk, by_item, encoded["problems"], strict=True):
                if problem:
                    name = "the text" if self._has_texts else f'"{items[at].word[:60]}"'
                    skipped.append(Skipped(items[at].row, f"{name} {problem}"))
                    continue
                if not vectors.size:
                    vectors = self._allocate(len(poolings), *states.shape[1:])
                pooled = states if self._has_texts else _pool_subwords(states)
                vectors[:, :, at] = [pooled[offered.index(name)] for name in poolings]
                usable[at] = True
            usual |= zip((at for at in chunk if usable[at]), encoded.get("usual", ()), strict=False)
            del encoded, by_item, states  # They would stay in memory while the next chunk runs.
        kept = vectors if usable.all() or not usable.any() else vectors[:, :, usable]
        return ItemVectors(
            [item for item, is_usable in zip(items, usable, strict=True) if is_usable],
            dict(zip(poolings, kept, strict=False)),
            split[usable],
            cropped[usable],
            sorted(skipped, key=lambda row: row.row),
            facts,
            np.array([usual[at] for at in sorted(usual)]),
        )

    @property
    def _has_texts(self) -> bool:
        return self.item_set.unit == "text"

    def _allocate(self, poolings: int, layers: int, width: int) -> Floats:
        """Make room for the vectors, unless they would not fit on disk or in memory."""
        count, per_item = len(self.item_set.items), 4 * poolings * layers * width
        is_on_disk = per_item * count > _IN_MEMORY_BYTES
        environment.require_room("results", per_item * count * (2 if is_on_disk else 1))
        needed, limit = MEMORY_FACTOR * per_item, memory.available()
        advice = f"Take a sample of {limit // 2 // needed:,} rows or fewer."
        what = f"The vectors of {count:,} {self.item_set.unit}s"
        memory.require(what, needed * count, limit, advice)
        shape = (poolings, layers, count, width)
        if not is_on_disk:
            return np.empty(shape, np.float32)
        with tempfile.TemporaryFile(dir=environment.writable_folder("results")) as file:
            return np.asarray(np.memmap(file, np.float32, "w+", shape=shape))

    @cached_property
    def _chunks(self) -> list[tuple[str, Chunk]]:
        """Group the items by the length of their contexts, and give each chunk's cache key."""
        places = [(item.context, item.start, item.end) for item in self.item_set.items]
        order = sorted(range(len(places)), key=lambda at: (len(places[at][0]), *places[at]))
        size = _CHUNK_TEXTS if self._has_texts else _CHUNK_WORDS
        chunks = [order[at : at + size] for at in range(0, len(order), size)]
        return [
            (digest(_STATES_VERSION, self.identity, [places[at] for at in chunk]), chunk)
            for chunk in chunks
        ]

    def _encoded_chunks(self, device: str, progress: Progress) -> Iterator[tuple[Chunk, Arrays]]:
        """Yield each chunk with its states: first those in the cache, then the model's."""
        items, uses_cache, missing = self.item_set.items, self.plan is None, []
        for key, chunk in self._chunks:
            if uses_cache and (encoded := state_cache.get(key)):
                yield chunk, encoded
            else:
                missing.append((key, chunk))
        if not missing:
            return
        progress("Loading the model", 0, 0)
        encoder = self._load_encoder(device)
        # Progress is counted in characters, because later chunks hold longer sentences.
        sizes = [sum(map(len, {items[at].context for at in chunk})) for _, chunk in missing]
        for done, (key, chunk) in enumerate(missing):
            progress("Running the model", sum(sizes[:done]), sum(sizes))
            encoded = encoder.encode([items[at] for at in chunk])
            if uses_cache:
                state_cache.put(key, encoded)
            yield chunk, encoded
            del encoded

    def _load_encoder(self, device: str) -> "Encoder":
        from ..running.model import Model

        if not self._has_texts:
            from .word_encoder import WordEncoder

            return WordEncoder(Model(self.checkpoint, device), self.as_if_cut, self.plan)
        from ..loading import sentence_models
        from .text_encoder import TextEncoder

        pipeline, prompt = sentence_models.load(self.checkpoint), self.prompt
        if self.role and prompt is None:
            prompt = prompt_for(self.role, self.checkpoint, pipeline.prompts if pipeline else {})
        model = Model(self.checkpoint, device, pipeline=pipeline)
        return TextEncoder(model, self.as_if_cut, self.plan, self.role, prompt)
