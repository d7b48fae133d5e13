"""Stand-ins for GPUs, which torch then lists, and on which its first operation works or fails."""

import torch

NO_KERNEL = RuntimeError("CUDA error: no kernel image is available for execution on the device")
MPS_FULL = RuntimeError(
    "MPS backend out of memory (MPS allocated: 9.00 GiB, max allowed: 9.07 GiB)"
)
_ONES = torch.ones


def pretend(monkeypatch, errors):
    """`errors` has each GPU's error, or None if it works. Returns the list of those tried."""
    cards, tried = sum(name.startswith("cuda") for name in errors), []

    def ones(*shape, device=None, **options):
        if device not in errors:
            return _ONES(*shape, device=device, **options)
        tried.append(device)
        if errors[device]:
            raise errors[device]
        return _ONES(*shape, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: cards > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in errors)
    monkeypatch.setattr(torch, "ones", ones)
    return tried
