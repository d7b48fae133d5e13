"""Timing the decoding of all a sweep's models together, on one machine and the same input."""

import time
from typing import Any

import psutil
import torch

from ..recipes import TIMED_LENGTH, TIMED_ROUNDS, TIMED_SENTENCES, Recipe
from ..translator.decoding import beam_search
from ..translator.model import Translator
from ..translator.vocabulary import END
from . import hardware
from .tasks import Hardware, Shape

LOAD_SECONDS = 0.5


def time_decoding(
    recipe: Recipe, subwords: int, shapes: list[Shape], machine: Hardware
) -> dict[str, Any]:
    """Measure each shape's speed in tokens per second, as the best of a few rounds over them all.

    Input and output lengths are fixed, so untrained weights take as long as trained ones.
    `busy` is the share of the machine's processors that something else was using just before.
    """
    with hardware.claim(machine) as device, torch.inference_mode():
        busy = psutil.cpu_percent(interval=LOAD_SECONDS) / 100
        source = torch.randint(END + 1, subwords, (TIMED_SENTENCES, TIMED_LENGTH), device=device)
        limits = torch.full((TIMED_SENTENCES,), TIMED_LENGTH, device=device)
        warm_up_limits = limits.clamp(max=2)
        seconds: list[list[float]] = [[] for _ in shapes]
        for _ in range(TIMED_ROUNDS):
            for times, shape in zip(seconds, shapes, strict=True):
                model = Translator(recipe, subwords, *shape).to(device).eval()
                beam_search(model, source, warm_up_limits, recipe.beam, may_end=False)
                started = time.perf_counter()
                beam_search(model, source, limits, recipe.beam, may_end=False)
                times.append(time.perf_counter() - started)
        return {
            "speeds": [TIMED_SENTENCES * TIMED_LENGTH / min(times) for times in seconds],
            "device": device,
            "threads": torch.get_num_threads(),
            "busy": busy,
        }
