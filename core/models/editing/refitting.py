"""Repairing a cut model in closed form, so that it has the same architecture and no new weights.

Each kept block stands for itself and for the dropped blocks after it. From the first to the last,
a ridge regression changes its last matrix, to bring its output nearest to the original's state
after the last block that it stands for. An embedder may also get a linear layer, from its vectors
to the original model's.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ..hardware import cpu
from ..plan import Plan
from ..running.blocks import states_of, wrapping
from ..running.model import Model
from ..running.outputs import block_states, features_of, final, for_each, start_from
from ..tokenising.passages import Encoded, Texts
from .ridge import ridge, ridge_with_bias

_REMEMBERED_BYTES = 2**28
Steps = tuple[tuple[int, int], ...]
"""Each kept layer so far, with the last layer that it stands for."""


@dataclass(frozen=True)
class _Ending:
    """The names of a block's last matrix, and of any norm after it."""

    matrix: str
    norm: str | None


def _ending_of(model: Model, layer: int) -> _Ending | None:
    """Found by a trial run. None if no matrix takes every token back to the model's width."""
    block, found = model.blocks[layer - 1], list[_Ending]()
    features = features_of(model, [Encoded(model.trial_texts()[0])])
    shape = (*features["input_ids"].shape, model.width)

    def record(name: str, module: nn.Module, output: Any) -> None:
        if isinstance(output, Tensor) and output.shape == shape:
            if isinstance(module, nn.Linear | Conv1D):
                found.append(_Ending(name, None))
            elif found and "Norm" in type(module).__name__:
                found.append(_Ending(found[-1].matrix, name))

    named = block.named_modules(prefix=f"{model.layout.blocks}.{layer - 1}")
    hooks = [
        one.register_forward_hook(lambda module, _, output, name=name: record(name, module, output))
        for name, one in named
    ]
    start = start_from(model, layer - 1, [torch.ones(shape[1:])])
    model.forward(features, Plan((layer,)), finish=False, start=start)
    for hook in hooks:
        hook.remove()
    return found[-1] if found else None


class Refitter:
    """Fits to some texts, and rounds weights to `dtype`. Plans that begin alike share work."""

    def __init__(self, model: Model, texts: Texts, dtype: torch.dtype) -> None:
        self._model, self._texts, self._dtype = model, texts, dtype
        self._whole, self._lengths = block_states(model, texts), list(map(len, texts))
        size = 4 * model.width * (sum(self._lengths) + 8 * model.width)
        self._after = lru_cache(max(2, _REMEMBERED_BYTES // size))(self._run)

    def plan(self, layers: Sequence[int]) -> Plan:
        """Layers that share one block cannot be changed one by one, and are left as they are."""
        if self._model.shares_blocks:
            return Plan(tuple(layers))
        steps = tuple(zip(layers, [*(n - 1 for n in layers[1:]), self._model.depth], strict=True))
        while steps and not self._is_refitted(steps):
            steps = steps[:-1]
        states, weights = self._after(steps)
        if self._model.kind != "embedder":
            return Plan(tuple(layers), weights)
        small = self._vectors(states)
        change, bias = ridge_with_bias(small, self._whole_vectors - small)
        dense = {"weight": change + torch.eye(len(change)), "bias": bias}
        return Plan(tuple(layers), weights, self._rounded(dense))

    def _rounded(self, named: dict[str, Tensor]) -> dict[str, Tensor]:
        return {name: one.to("cpu", self._dtype).contiguous() for name, one in named.items()}

    @cached_property
    def _whole_vectors(self) -> Tensor:
        return self._vectors(self._whole_at(self._model.depth))

    def _vectors(self, states: Tensor) -> Tensor:
        """What an embedder makes of its last block's (tokens, width)."""
        last = states.split(self._lengths)

        def run(model: Model, places: list[int], batch: Texts) -> list[Tensor]:
            start = start_from(model, model.depth, [last[at] for at in places])
            return list(final(model, batch, Plan(()), start).cpu())

        return torch.stack(for_each(self._model, self._texts, run))

    def _is_refitted(self, steps: Steps) -> bool:
        """A block with a gap beside it is. So is the last, to make up for all the rest.

        A decoder's last is left alone, since it gains little and its every block would be run.
        """
        layer, end = steps[-1]
        is_last = end == self._model.depth and self._model.kind != "decoder"
        return end > layer or (len(steps) == 1 and layer > 1) or is_last

    def _whole_at(self, layer: int) -> Tensor:
        return torch.cat([own[layer] for own in self._whole]).to(self._model.device)

    def _run(self, steps: Steps) -> tuple[Tensor, dict[str, Tensor]]:
        """The repaired model's (tokens, width) after these steps, and its changed weights."""
        if all(step == (place, place) for place, step in enumerate(steps, 1)):
            return self._whole_at(len(steps)), {}
        (states, weights), (layer, end) = self._after(steps[:-1]), steps[-1]
        ending = _ending_of(self._model, layer) if self._is_refitted(steps) else None
        watched = [name for name in vars(ending).values() if name] if ending else []
        output, *inputs = self._run_block(layer, states, watched)
        if ending is None:
            return output, weights
        with torch.no_grad(), cpu.QuickLinear() if output.is_cpu else nullcontext():
            output, changed = self._fit(ending, output, self._whole_at(end), *inputs)
        return output, weights | changed

    def _run_block(self, layer: int, states: Tensor, watched: list[str]) -> list[Tensor]:
        """The block's output for every token, then the input of each of the `watched` modules."""
        before = states.split(self._lengths)

        def run(model: Model, places: list[int], batch: Texts) -> list[list[Tensor]]:
            seen: list[Tensor] = []

            def record(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
                seen.append(args[0])
                return forward(*args, **kwargs)

            def keep(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
                seen.insert(0, states_of(output := forward(*args, **kwargs)))
                return output

            start = start_from(model, layer - 1, [before[at] for at in places])
            with (
                wrapping(map(model.body.get_submodule, watched), record),
                wrapping([model.blocks[layer - 1]], keep),
            ):
                model.forward(features_of(model, batch), Plan((layer,)), finish=False, start=start)
            return [[own[at, : len(one)] for own in seen] for at, one in enumerate(batch)]

        by_text = for_each(self._model, self._texts, run)
        return [torch.cat(part).float() for part in zip(*by_text, strict=True)]

    def _fit(
        self, ending: _Ending, output: Tensor, target: Tensor, hidden: Tensor, *before_norm: Tensor
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """`hidden` is the matrix's input. The block has just run, so its weights are in place."""
        matrix, wanted = self._model.body.get_submodule(ending.matrix), target - output
        if ending.norm:  # Aim at the state before it: undo its weight, and restore the scale.
            module = self._model.body.get_submodule(ending.norm)

            def norm(states: Tensor) -> Tensor:
                return module(states.to(self._model.network.dtype)).float()

            signs = 1 - 2 * (torch.arange(self._model.width, device=output.device) % 2)
            gain = signs * (norm(signs) - norm(0 * signs))
            inverse = gain / (gain**2 + 1e-3 * gain.square().mean())
            wanted = wanted * inverse * before_norm[0].std(dim=1, keepdim=True)
        if self._model.is_causal:  # Or a few huge vectors would decide the fit.
            sizes = target.norm(dim=1, keepdim=True)
            change, bias = ridge(hidden / sizes, wanted / sizes), None
        elif matrix.bias is None:
            change, bias = ridge(hidden, wanted), None
        else:
            change, bias = ridge_with_bias(hidden, wanted)
        added = nn.functional.linear(hidden, change.contiguous(), bias)
        if ending.norm:
            added = norm(before_norm[0] + added) - norm(before_norm[0])
        output = output + added
        as_stored = change.T if isinstance(matrix, Conv1D) else change
        changed = {f"{ending.matrix}.weight": matrix.weight + as_stored}
        if bias is not None:
            changed[f"{ending.matrix}.bias"] = matrix.bias + bias
        return output, self._rounded(changed)
