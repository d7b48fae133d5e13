"""Finding a network's blocks and its final norm, by a trial run and not from its family."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Layout:
    """Names are those within the part that holds the blocks.

    `blocks` is the list of modules whose inputs are the hidden states, or None if there is no such
    list. `depth` counts the calls to them, so a shared block counts each time. `norm` follows the
    last. A block returns so many `extras` after its states, or None if it returns them bare. They
    are `chained` if each block's input is the last one's output.
    """

    depth: int
    norm: str | None
    blocks: str | None = None
    extras: int | None = None
    chained: bool = False

    def as_output(self, states: Tensor) -> Any:
        """What a block that is skipped returns."""
        return states if self.extras is None else (states, *[None] * self.extras)


def input_of(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return args[0] if args else kwargs.get("hidden_states")


def states_of(output: Any) -> Any:
    return output[0] if isinstance(output, tuple | list) else output


@contextmanager
def wrapping(modules: Iterable[nn.Module], wrapper: Callable[..., Any]) -> Iterator[None]:
    """Within this context, each module calls `wrapper(its own forward, ...)`.

    Unlike a hook, a wrapper can leave the module out.
    """
    with ExitStack() as undo:
        for attributes, forward in [(vars(module), module.forward) for module in modules]:
            if "forward" in attributes:
                undo.callback(attributes.update, forward=forward)
            else:
                undo.callback(attributes.pop, "forward")
            attributes["forward"] = partial(wrapper, forward)
        yield


def find_layout(body: nn.Module, run: Callable[[], Any]) -> tuple[Layout, list[Tensor]]:
    """Watch the lists of modules and the norms while `run` gives the library's hidden states.

    Also returns those states.
    """
    calls: dict[str, list[tuple[Any, Any]]] = defaultdict(list)

    def record(name: str, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        given = input_of(args, kwargs)
        given = given.clone() if isinstance(given, Tensor) else given  # Some blocks add in place.
        calls[name].append((given, output := forward(*args, **kwargs)))
        return output

    lists = {name: one for name, one in body.named_modules() if isinstance(one, nn.ModuleList)}
    inside = {module for blocks in lists.values() for module in blocks.modules()}
    norms = {
        name: [one]
        for name, one in body.named_modules()
        if "Norm" in type(one).__name__ and one not in inside
    }
    with ExitStack() as stack:
        for name, modules in {**norms, **{name: list(one) for name, one in lists.items()}}.items():
            stack.enter_context(wrapping(set(modules), partial(record, name)))
        states = list(run())
    depth = len(states) - 1
    normed = (name for name in norms if calls[name] and _equal(calls[name][-1][1], states[-1]))
    norm = next(normed, None)
    for name in (name for name in lists if len(calls[name]) == depth):
        inputs, last = [given for given, _ in calls[name]], calls[name][-1][1]
        # Some families leave the first block's input out, and give the last one's output twice.
        if all(map(_equal, inputs, states)) or (norm and all(map(_equal, inputs[1:], states))):
            chained = all(_equal(b[0], states_of(a[1])) for a, b in pairwise(calls[name]))
            extras = None if isinstance(last, Tensor) else len(last) - 1
            return Layout(depth, norm, name, extras, chained), [*inputs, states[-1]]
    return Layout(depth, norm), states


def _equal(value: Any, state: Any) -> bool:
    return isinstance(value, Tensor) and isinstance(state, Tensor) and torch.equal(value, state)
