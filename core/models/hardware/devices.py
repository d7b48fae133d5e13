"""Which devices this machine has, and what they can do."""

import time
from collections.abc import Callable
from functools import cache

from ...errors import LayerscopeError
from .failures import first_line, is_out_of_memory, report_skipped_devices


def kind_of(device: str) -> str:
    """A device's name without its number: "cuda" for "cuda:1"."""
    return device.partition(":")[0]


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
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def summing_device(device: str) -> str:
    """Where to keep long sums. They need float64 not to lose small terms, and MPS lacks it."""
    return "cpu" if device.startswith("mps") else device


def present_devices() -> list[str]:
    """List the devices that torch reports, best first. They may not all work."""
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    mps = ["mps"] if torch.backends.mps.is_available() else []
    return [*(f"cuda:{number}" for number in range(gpus)), *mps, "cpu"]


def find_devices(name: str, every_card: bool) -> tuple[list[str], list[str]]:
    """Find the working devices that a name stands for, and say why any others were skipped.

    `auto` is the first kind that works, of CUDA, MPS and the CPU. Without `every_card`, the search
    stops at one card, since trying a card takes some of its memory.
    """
    present = present_devices()
    candidates = [device for device in present if name in ("auto", device, kind_of(device))]
    if not candidates:
        names = ", ".join(dict.fromkeys([*map(kind_of, present), *present]))
        raise LayerscopeError(f'This machine has no device "{name}". Choose from: auto, {names}.')
    working: list[str] = []
    faults = []
    for device in candidates:
        if working and not (every_card and kind_of(device) == kind_of(working[0])):
            break
        if fault := _fault_of(device):
            faults.append(fault)
        else:
            working.append(device)
    if not working:
        raise LayerscopeError(f"{' '.join(faults)} Or choose the device cpu.")
    return working, [f"{fault} Using {', '.join(working)} instead." for fault in faults]


def _fault_of(device: str) -> str | None:
    """Try one operation. Torch also lists cards that it was not built for, and full ones."""
    import torch

    try:
        matrix = torch.ones(2, 2, device=device)
        (matrix @ matrix).sum().item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        cure = "Free its memory" if is_out_of_memory(error) else "Install a torch that supports it"
        return f"Torch {torch.__version__} cannot run on {device}: {first_line(error)}. {cure}."
    return None


def choose_device(name: str) -> str:
    """Choose one device that works. A first card is called "cuda", unless asked for by number."""
    (device,), skipped = find_devices(name, every_card=False)
    report_skipped_devices(skipped)
    return "cuda" if device == "cuda:0" and name != device else device
