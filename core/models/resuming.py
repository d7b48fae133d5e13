"""Saving a training run's state as bytes, so that it can resume later or on another machine."""

import json
from typing import Any

import safetensors.torch
import torch

Tensors = dict[str, torch.Tensor]


def pack(
    model: torch.nn.Module, optimiser: torch.optim.Optimizer, record: dict[str, Any], extra: Tensors
) -> bytes:
    """Serialise the weights, the optimiser's state, a JSON record of the run, and extra tensors."""
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for number, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{number}/{name}": value for name, value in moments.items()}
    tensors |= {f"extra/{name}": value for name, value in extra.items()}
    text = bytearray(json.dumps(record).encode())
    tensors["record/json"] = torch.frombuffer(text, dtype=torch.uint8)
    return safetensors.torch.save(
        {name: value.cpu().contiguous() for name, value in tensors.items()}
    )


def unpack(
    state: bytes | None, model: torch.nn.Module, optimiser: torch.optim.Optimizer
) -> tuple[dict[str, Any], Tensors]:
    """Restore the model and optimiser in place, and return the record and the extra tensors.

    With no state, nothing is restored and both are empty.
    """
    if state is None:
        return {}, {}
    parts: dict[str, Tensors] = {"optimiser": {}, "extra": {}}
    for key, tensor in safetensors.torch.load(state).items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = tensor
    moments: dict[int, Tensors] = {}
    for key, tensor in parts["optimiser"].items():
        number, _, name = key.partition("/")
        moments.setdefault(int(number), {})[name] = tensor.clone()
    model.load_state_dict(parts["model"])
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return json.loads(parts["record"]["json"].numpy().tobytes()), parts["extra"]
