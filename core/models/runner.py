"""The one runner of pretrained models: the library's own modules, read through hooks."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from queue import SimpleQueue
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Floats, Integers
from . import cpu
from .batching import by_tokens
from .inspection import Architecture, ignores_padding, inspect_model, trial_inputs
from .loading import Inputs, LoadedModel
from .out_of_memory import OutOfMemoryRetry

_CPU_BATCH_TOKENS = 512  # Small enough to stay in the processor's cache, with little padding.
_GPU_BATCH_TOKENS = 8192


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
        self._retry = OutOfMemoryRetry()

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
        return tuple(getattr(output, "attentions", None) or ())

    def hidden_states(self, sentences: Sequence[Selection]) -> list[Floats]:
        """Each sentence's states at its positions, as (positions, layers from 0, width).

        Layer 0 is the first block's input. The last layer has passed the final norm, if any.
        """
        if self.architecture.is_causal:
            sentences = [sentence.without_later_tokens() for sentence in sentences]
        states = self._retry(partial(self._run_all, sentences))
        return [states[index] for index in range(len(sentences))]

    def _run_all(self, sentences: Sequence[Selection], divisor: int) -> dict[int, Floats]:
        """Run the sentences in batches of similar length. The result is keyed by their indices."""
        on_cpu = self.model.device == "cpu"
        budget = (_CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS) // divisor
        lengths = np.array([len(sentence) for sentence in sentences])
        batches = by_tokens(lengths, budget, self.can_pad)
        skip = on_cpu and self._can_skip_tokens
        idle: SimpleQueue[LoadedModel] = SimpleQueue()
        states: dict[int, Floats] = {}

        def run(chosen: Integers) -> None:
            model = idle.get()
            try:
                found = self._run_batch(model, [sentences[index] for index in chosen], skip)
            finally:
                idle.put(model)
            states.update(zip(chosen.tolist(), found, strict=True))

        idle.put(self.model)
        if on_cpu:
            # Each worker has modules of its own, since hooks and some modules hold a batch's state.
            for _ in range(1, min(torch.get_num_threads(), len(batches))):
                idle.put(self.model.replica())
            with cpu.single_threaded_workers() as workers:
                list(workers.map(run, batches))
        else:
            for chosen in batches:
                run(chosen)
        return states

    def _run_batch(
        self, model: LoadedModel, batch: Sequence[Selection], skip: bool
    ) -> list[Floats]:
        """Run one batch, keeping only the wanted positions of each layer as it is made.

        With `skip`, the last block computes only those positions once its attention is done.
        """
        places = [(row, at) for row, sentence in enumerate(batch) for at in sentence.positions]
        wanted = tuple(torch.tensor(places, device=model.device).T)
        inputs = [sentence.inputs for sentence in batch]
        linear = cpu.QuickLinear()
        layers: list[Tensor] = []

        def read_input(_block: nn.Module, args: tuple[Any, ...]) -> None:
            layers.append(args[0][wanted])
            if skip and len(layers) == self.architecture.depth:
                linear.skip_after_attention(args[0].shape[:2], wanted)

        with ExitStack() as stack:
            if model.device == "cpu":
                stack.enter_context(linear)
            if self.architecture.blocks is None:
                output = model.forward(inputs, output_hidden_states=True)
                layers.extend(layer[wanted] for layer in output.hidden_states)
            else:
                for block in model.network.get_submodule(self.architecture.blocks).children():
                    stack.enter_context(block.register_forward_pre_hook(read_input))
                layers.append(model.forward(inputs)[0][wanted])
        states = torch.stack(layers, dim=1).cpu().split([len(one.positions) for one in batch])
        return [one.numpy() for one in states]

    @cached_property
    def _can_skip_tokens(self) -> bool:
        """Whether skipping changes nothing: it would if tokens mixed after the last attention."""
        trial = [Selection(inputs, [2]) for inputs in trial_inputs(self.model)]
        with cpu.single_threaded_workers():
            skipped, whole = (self._run_batch(self.model, trial, skip) for skip in (True, False))
        return np.allclose(skipped, whole, rtol=1e-4, atol=1e-4)
