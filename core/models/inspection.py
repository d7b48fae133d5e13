"""How a loaded model is built, found by running it on a few tokens and not from its family."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import LayerscopeError
from .loading import Inputs, LoadedModel

_LENGTH = 6


@dataclass(frozen=True)
class Architecture:
    """What a trial run shows of a model.

    `blocks` names the list of modules whose inputs, followed by the model's output, are the
    library's hidden states; it is None if there is no such list. `depth` counts the calls to
    them, so a shared block counts each time. `final_norm` says that a norm follows the last.
    """

    blocks: str | None
    depth: int
    is_causal: bool
    final_norm: bool


def trial_inputs(model: LoadedModel) -> list[Inputs]:
    """Two short sentences that differ only in their last token."""
    special = set(model.tokenizer.all_special_ids)
    ids = [n for n in range(len(model.tokenizer)) if n not in special][: _LENGTH + 1]
    return [{"input_ids": ids[:_LENGTH]}, {"input_ids": ids[: _LENGTH - 1] + ids[-1:]}]


def inspect_model(model: LoadedModel) -> Architecture:
    """Run the model once, watching its lists of modules and its norms."""
    list_inputs: dict[str, list[Any]] = defaultdict(list)
    norm_outputs: list[Tensor] = []

    def record_input(name: str, _module: nn.Module, args: tuple[Any, ...]) -> None:
        list_inputs[name].extend(args[:1])

    with ExitStack() as hooks:
        for name, modules in model.network.named_modules():
            if isinstance(modules, nn.ModuleList):
                for module in modules.children():
                    hooks.enter_context(
                        module.register_forward_pre_hook(partial(record_input, name))
                    )
        for norm in _norms_outside_blocks(model.network):
            hooks.enter_context(
                norm.register_forward_hook(lambda _m, _x, y: norm_outputs.append(y))
            )
        output = _trial_run(model)
    states, last = output.hidden_states, output.hidden_states[-1]
    matching = (
        name
        for name, inputs in list_inputs.items()
        if len(inputs) == len(states) - 1 and all(map(_equal, [*inputs, output[0]], states))
    )
    return Architecture(
        blocks=next(matching, None),
        depth=len(states) - 1,
        is_causal=torch.allclose(last[0, :-1], last[1, :-1], rtol=1e-6, atol=1e-6),
        final_norm=any(_equal(normed, last) for normed in norm_outputs),
    )


def _trial_run(model: LoadedModel) -> Any:
    try:
        output = model.forward(trial_inputs(model), output_hidden_states=True)
        shapes = [state.shape for state in output.hidden_states]
    except (TypeError, ValueError, AttributeError, RuntimeError, IndexError) as error:
        raise _unsupported(model, f"it does not run on text alone ({error})") from None
    if any(shape != (2, _LENGTH, shapes[0][-1]) for shape in shapes):
        raise _unsupported(model, "its layers do not all give one vector of one width per token")
    return output


def _equal(value: Any, state: Tensor) -> bool:
    return isinstance(value, Tensor) and torch.equal(value, state)


def _norms_outside_blocks(module: nn.Module) -> list[nn.Module]:
    if isinstance(module, nn.ModuleList):
        return []
    if "Norm" in type(module).__name__:
        return [module]
    return [norm for child in module.children() for norm in _norms_outside_blocks(child)]


def _unsupported(model: LoadedModel, cause: str) -> LayerscopeError:
    return LayerscopeError(f'The model "{model.name}" cannot be studied: {cause}. Choose another.')
