"""How a loaded model is built, found by running it on a few tokens and not from its family."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ...errors import LayerscopeError
from ..hardware.failures import first_line, is_out_of_memory
from ..loading.networks import Inputs, LoadedModel

_LENGTH = 6


@dataclass(frozen=True)
class Architecture:
    """What a trial run shows of a model.

    `blocks` names the list of modules whose inputs, followed by the model's output, are the
    library's hidden states; it is None if there is no such list. `depth` counts the calls to
    them, so a shared block counts each time. `norm` names the norm that follows the last, if any.
    """

    blocks: str | None
    depth: int
    is_causal: bool
    norm: str | None


def trial_inputs(model: LoadedModel) -> list[Inputs]:
    """Two short sentences that differ only in their last token."""
    special = set(model.tokenizer.all_special_ids)
    ids = [n for n in range(len(model.tokenizer)) if n not in special][: _LENGTH + 1]
    return [{"input_ids": ids[:_LENGTH]}, {"input_ids": ids[: _LENGTH - 1] + ids[-1:]}]


def inspect_model(model: LoadedModel) -> Architecture:
    """Run the model once, watching its lists of modules and its norms."""
    list_inputs: dict[str, list[Any]] = defaultdict(list)
    norm_outputs: dict[str, Tensor] = {}

    def record_input(name: str, _module: nn.Module, args: tuple[Any, ...]) -> None:
        list_inputs[name].extend(args[:1])

    def record_output(name: str, _module: nn.Module, _args: object, output: Tensor) -> None:
        norm_outputs[name] = output

    norms = _norms_outside_blocks(model.network)
    with ExitStack() as hooks:
        for name, module in model.network.named_modules():
            if module in norms:
                hooks.enter_context(module.register_forward_hook(partial(record_output, name)))
            for block in module.children() if isinstance(module, nn.ModuleList) else ():
                hooks.enter_context(block.register_forward_pre_hook(partial(record_input, name)))
        output = _trial_run(model, trial_inputs(model))
    states, last = output.hidden_states, output.hidden_states[-1]
    if any(state.shape != (2, _LENGTH, states[0].shape[-1]) for state in states):
        raise _unsupported(model, "its layers do not all give one vector of one width per token")
    matching = (
        name
        for name, inputs in list_inputs.items()
        if len(inputs) == len(states) - 1 and all(map(_equal, [*inputs, output[0]], states))
    )
    return Architecture(
        blocks=next(matching, None),
        depth=len(states) - 1,
        is_causal=torch.allclose(last[0, :-1], last[1, :-1], rtol=1e-6, atol=1e-6),
        norm=next((name for name, normed in norm_outputs.items() if _equal(normed, last)), None),
    )


def ignores_padding(model: LoadedModel) -> bool:
    """Whether a sentence has the same states alone as when it is padded beside a longer one.

    It does not if tokens also mix outside masked attention, as in a convolution.
    """
    short = trial_inputs(model)[0]
    long = {"input_ids": (short["input_ids"] * 3)[: model.max_length]}

    def states(batch: list[Inputs], filler: int | None = None) -> Tensor:
        return _trial_run(model, batch, filler).hidden_states[-1][0, :_LENGTH].float()

    padded = states([short, long])

    def is_within(share: float, other: Tensor) -> bool:
        limits = share * padded.norm(dim=-1)
        return other.shape == padded.shape and bool(((other - padded).norm(dim=-1) <= limits).all())

    # Rounding depends on a batch's shape, by up to 5e-5 in a deep model. Other padding tokens
    # leave the shape as it is, and so show a much smaller leak.
    refilled = states([short, long], short["input_ids"][-1])
    rounding = 1e-3 if model.precision == "float32" else 0.1
    return is_within(rounding, states([short])) and is_within(1e-5, refilled)


def _trial_run(model: LoadedModel, batch: list[Inputs], filler: int | None = None) -> Any:
    try:
        output = model.forward(batch, filler, output_hidden_states=True)
        if not all(isinstance(state, Tensor) for state in output.hidden_states):
            raise TypeError("its hidden states are not tensors")
    except (TypeError, ValueError, AttributeError, RuntimeError, IndexError) as error:
        if is_out_of_memory(error):
            raise
        if isinstance(error, RuntimeError) and model.device != "cpu":
            raise LayerscopeError(
                f'Torch cannot run the model "{model.name}" on {model.device}: '
                f"{first_line(error)}. Choose the device cpu."
            ) from None
        raise _unsupported(model, f"it does not run on text alone ({error})") from None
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
