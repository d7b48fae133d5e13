"""Which devices this machine has, and what they can do."""

import time
from collections.abc import Callable
from functools import cache

from ..errors import LayerscopeError


def clock_for(device: str) -> Callable[[], float]:
    """Choose a timer. On one CPU thread it is processor time, which other load does not affect."""
    import torch

    return (
        time.thread_time if device == "cpu" and torch.get_num_threads() == 1 else time.perf_counter
    )


@cache
def has_bfloat16(device: str) -> bool:
    """Whether the hardware supports bfloat16. Emulated, it is many times slower than float32."""
    import torch

    if device.startswith("cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def summing_device(device: str) -> str:
    """Where to keep long sums. They need float64 not to lose small terms, and MPS lacks it."""
    return "cpu" if device.startswith("mps") else device


def choose_device(name: str) -> str:
    """Check that a device exists. `auto` is the first of CUDA, MPS and the CPU that does."""
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    present = [
        *(["cuda"] if gpus else []),
        *(["mps"] if torch.backends.mps.is_available() else []),
        "cpu",
        *(f"cuda:{number}" for number in range(gpus)),
    ]
    if name == "auto":
        return present[0]
    if name not in present:
        raise LayerscopeError(
            f'This machine has no device "{name}". Choose from: auto, {", ".join(present)}.'
        )
    return name


def list_devices(name: str) -> list[str]:
    """List the devices that a name stands for: "cuda" with no number is every GPU."""
    import torch

    if (chosen := choose_device(name)) == "cuda":
        return [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    return [chosen]
