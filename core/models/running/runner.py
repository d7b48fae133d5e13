"""The one runner of pretrained models: the library's own modules, read through hooks."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ...arrays import Floats, Integers
from ..hardware import cpu
from ..hardware.out_of_memory import OutOfMemoryRetry
from ..loading.networks import Inputs, LoadedModel
from ..options import Reading
from .batching import by_tokens
from .inspection import Architecture, ignores_padding, inspect_model, trial_inputs
from .pooling import pool

_CPU_BATCH_TOKENS = 512  # Small enough to stay in the processor's cache, with little padding.
_BLOCKWISE_BATCH_TOKENS = 1536  # Enough that reading a block takes far less time than running it.
_GPU_BATCH_TOKENS = 8192
_EVERY_STATE = Reading()
_T = TypeVar("_T")
Work = Callable[[LoadedModel, Integers], Sequence[_T]]
"""Runs the sentences with these indices as one batch, and gives an output for each."""


class _LastLayerRead(Exception):
    """Ends a forward pass whose later blocks are not needed."""


@dataclass(frozen=True)
class Selection:
    """A sentence as the model takes it, and the positions whose hidden states are wanted."""

    inputs: Inputs
    positions: list[int]

    def __len__(self) -> int:
        return len(self.inputs["input_ids"])

    def without_later_tokens(self) -> "Selection":
        end = max(self.positions) + 1
        return Selection({name: row[:end] for name, row in self.inputs.items()}, self.positions)


class Runner:
    """Runs a loaded model for its hidden states or its attention."""

    def __init__(self, model: LoadedModel) -> None:
        self.model = model
        self._retry, self._copies = OutOfMemoryRetry(), [model]

    @cached_property
    def architecture(self) -> Architecture:
        return inspect_model(self.model)

    @cached_property
    def can_pad(self) -> bool:
        """Whether sentences of different lengths may share a batch."""
        return ignores_padding(self.model)

    def attentions(self, batch: Sequence[Inputs]) -> tuple[Tensor, ...]:
        """Each block's weights as (sentences, heads, query, key), if the model gives any.

        Unless `can_pad`, the sentences must have the same length.
        """
        output = self.model.forward(batch, output_attentions=True)
        layers = getattr(output, "attentions", None) or ()
        return tuple(layer.float() if isinstance(layer, Tensor) else layer for layer in layers)

    def hidden_states(
        self, sentences: Sequence[Selection], reading: Reading = _EVERY_STATE
    ) -> list[Floats]:
        """Each sentence's states, as (its positions or the poolings, layers from 0, width).

        Layer 0 is the first block's input. The last layer has passed the final norm, if any.
        """
        if self.architecture.is_causal:
            sentences = [sentence.without_later_tokens() for sentence in sentences]
        skip = self._has_workers and not reading.poolings and self._can_skip_tokens

        def run(model: LoadedModel, chosen: Integers) -> list[Floats]:
            return self._run_batch(model, [sentences[at] for at in chosen], reading, skip)

        return self.in_batches([len(sentence) for sentence in sentences], run)

    def in_batches(self, lengths: Sequence[int], work: Work[_T]) -> list[_T]:
        """Have `work` done on sentences of these lengths, and give each one's output, in order."""
        outputs = self._retry(partial(self._run_all, np.array(lengths), work))
        return [outputs[index] for index in range(len(lengths))]

    @property
    def _has_workers(self) -> bool:
        return self.model.device == "cpu" and not self.model.is_blockwise

    def _run_all(self, lengths: Integers, work: Work[_T], divisor: int) -> dict[int, _T]:
        """Run batches of similar length. The outputs are keyed by their sentences' indices."""
        budget = _GPU_BATCH_TOKENS
        if self.model.device == "cpu":
            budget = _BLOCKWISE_BATCH_TOKENS if self.model.is_blockwise else _CPU_BATCH_TOKENS
        batches = by_tokens(lengths, budget // divisor, self.can_pad)
        workers = min(torch.get_num_threads(), len(batches)) if self._has_workers else 1
        # Each worker has modules of its own, since hooks and some modules hold a batch's state.
        self._copies += [self.model.replica() for _ in range(len(self._copies), workers)]
        idle: SimpleQueue[LoadedModel] = SimpleQueue()
        for model in self._copies:
            idle.put(model)
        outputs: dict[int, _T] = {}

        def run(chosen: Integers) -> None:
            model = idle.get()
            try:
                outputs.update(zip(chosen.tolist(), work(model, chosen), strict=True))
            finally:
                idle.put(model)

        if workers > 1:
            with cpu.single_threaded_workers() as threads:
                list(threads.map(run, reversed(batches)))  # So that they end on short sentences.
        else:
            for chosen in batches:
                run(chosen)
        return outputs

    def _run_batch(
        self, model: LoadedModel, batch: Sequence[Selection], reading: Reading, skip: bool
    ) -> list[Floats]:
        """Run one batch, keeping only what is wanted of each layer as it is made.

        With `skip`, the last block computes only the wanted positions once its attention is done.
        """
        places = [(row, at) for row, sentence in enumerate(batch) for at in sentence.positions]
        wanted = tuple(torch.tensor(places, device=model.device).T)
        counts = [len(sentence.positions) for sentence in batch]
        inputs, built = [sentence.inputs for sentence in batch], self.architecture
        linear = cpu.QuickLinear()
        layers: list[Tensor] = []

        def read(states: Tensor) -> None:
            kept = states[wanted]
            if reading.as_if_cut and built.norm and len(layers) < built.depth:
                kept = model.network.get_submodule(built.norm)(kept)
            kept = kept.float()
            layers.append(pool(kept, counts, reading.poolings) if reading.poolings else kept)
            if len(layers) - 1 == reading.only_layer:
                raise _LastLayerRead

        def read_input(_block: nn.Module, args: tuple[Any, ...]) -> None:
            read(args[0])
            if skip and len(layers) == built.depth:
                linear.skip_after_attention(args[0].shape[:2], wanted)

        with ExitStack() as stack, torch.inference_mode(), suppress(_LastLayerRead):
            if model.device == "cpu":
                stack.enter_context(linear)
            if built.blocks is None:
                for layer in model.forward(inputs, output_hidden_states=True).hidden_states:
                    read(layer)
            else:
                for block in model.network.get_submodule(built.blocks).children():
                    stack.enter_context(block.register_forward_pre_hook(read_input))
                read(model.forward(inputs)[0])
        kept_layers = layers if reading.only_layer is None else layers[-1:]
        states = torch.stack(kept_layers, dim=1).cpu().split(len(reading.poolings) or counts)
        return [one.numpy() for one in states]

    @cached_property
    def _can_skip_tokens(self) -> bool:
        """Whether skipping changes nothing: it would if tokens mixed after the last attention."""
        trial = [Selection(inputs, [2]) for inputs in trial_inputs(self.model)]
        with cpu.single_threaded_workers():
            skipped, whole = (
                self._run_batch(self.model, trial, _EVERY_STATE, skip) for skip in (True, False)
            )
        return np.allclose(skipped, whole, rtol=1e-4, atol=1e-4)
