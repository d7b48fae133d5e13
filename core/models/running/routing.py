"""Steering a forward pass: leaving blocks out, starting from a stored input, and stopping early."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from torch import Tensor, nn


class BlocksDone(Exception):
    """Ends a forward pass after its last block."""


@dataclass
class Route:
    """One pass through the blocks. Layers count from 1.

    The pass starts at layer `first`, which is given `start` as its input. A `first` beyond the last
    layer leaves only what follows the blocks. `states` collects the last layer's output, after each
    layer's input if it `keeps_inputs`.
    """

    dropped: Collection[int] = ()
    first: int = 1
    start: Tensor | None = None
    stops_after_blocks: bool = True
    keeps_inputs: bool = False
    states: list[Tensor] = field(default_factory=list)
    layer: int = 0


class Router:
    """Sends each call to a model's blocks along its `route`.

    It counts calls, so a block that all the layers share is a different layer each time.
    """

    def __init__(self, blocks: nn.Module, depth: int) -> None:
        self.route, self._depth = Route(), depth
        self._extras: int | None = None  # How many values a block returns after the states.
        self._last_output = Tensor()
        self.passes_states_on = True
        """False once a model has changed the states between one block and the next."""
        for block in blocks.children():
            block.forward = partial(self._call, block.forward)

    def _call(self, forward: Callable[..., Any], states: Tensor, *args: Any, **kwargs: Any) -> Any:
        route = self.route
        route.layer += 1
        if route.keeps_inputs:
            self.passes_states_on &= route.layer == 1 or states.equal(self._last_output)
            route.states.append(states)
        if route.start is not None and route.layer == min(route.first, self._depth):
            states = route.start
        if route.layer < route.first or route.layer in route.dropped:
            output: Any = states if self._extras is None else (states, *[None] * self._extras)
        else:
            output = forward(states, *args, **kwargs)
            self._extras = None if isinstance(output, Tensor) else len(output) - 1
        self._last_output = output if isinstance(output, Tensor) else output[0]
        if route.layer == self._depth and route.stops_after_blocks:
            route.states.append(self._last_output)
            raise BlocksDone
        return output
