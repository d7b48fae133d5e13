"""Decoding speed, measured so that cells can be compared: one pass, one machine, the same work."""

import time
from typing import Any

import psutil
import torch

from . import hardware
from .decoding import search
from .model import Translator
from .recipes import Recipe
from .tasks import Hardware, Shape
from .vocabulary import END

SENTENCES, LENGTH, ROUNDS = 32, 20, 7


def time_decoding(
    recipe: Recipe, pieces: int, shapes: list[Shape], machine: Hardware
) -> dict[str, Any]:
    """`speeds` in pieces a second, by shape: the best of a few rounds over all the shapes.

    Input and output lengths are fixed, so the weights make no difference and untrained ones serve.
    `busy` is the share of the machine's processors that something else was using just before.
    """
    with hardware.claim(machine) as device, torch.inference_mode():
        busy = psutil.cpu_percent(interval=0.5) / 100
        source = torch.randint(END + 1, pieces, (SENTENCES, LENGTH), device=device)
        limits = torch.full((SENTENCES,), LENGTH, device=device)
        seconds: list[list[float]] = [[] for _ in shapes]
        for _ in range(ROUNDS):
            for times, shape in zip(seconds, shapes, strict=True):
                model = Translator(recipe, pieces, *shape).to(device).eval()
                search(model, source, limits.clamp(max=2), recipe.beam, may_end=False)  # Warms up.
                started = time.perf_counter()
                search(model, source, limits, recipe.beam, may_end=False)
                times.append(time.perf_counter() - started)
        return {
            "speeds": [SENTENCES * LENGTH / min(times) for times in seconds],
            "device": device,
            "threads": torch.get_num_threads(),
            "busy": busy,
        }
