import safetensors.torch
import torch

from core.models import resuming


def with_biases(*names):
    return [f"{name}.{kind}" for name in names for kind in ("weight", "bias")]


def check_checkpoint_format(model, names):
    """Load a checkpoint built from `names`, the stored names in the optimiser's order; save it."""
    stored = {"record/json": torch.tensor(list(b"{}"), dtype=torch.uint8)}
    for at, (name, parameter) in enumerate(zip(names, model.parameters(), strict=True)):
        stored[f"model/{name}"] = torch.full_like(parameter, at)
        stored[f"optimiser/{at}/step"] = torch.tensor(5.0)
        stored[f"optimiser/{at}/exp_avg"] = torch.full_like(parameter, -at)
    optimiser = torch.optim.Adam(model.parameters())
    resuming.unpack(safetensors.torch.save(stored), model, optimiser)
    for at, parameter in enumerate(model.parameters()):
        assert (parameter == at).all() and (optimiser.state[parameter]["exp_avg"] == -at).all()
    saved = safetensors.torch.load(resuming.pack(model, optimiser, {}, {}))
    torch.testing.assert_close(saved, stored)
