"""Measuring this machine's speed without torch, to estimate how long a run will take."""

import time
from functools import cache

import numpy as np

_SIDE = 768


@cache
def multiplications_per_second() -> float:
    """Time a large float32 matmul on all the cores, and give its multiplications per second."""
    matrix = np.ones((_SIDE, _SIDE), np.float32)
    times = []
    for _ in range(6):
        started = time.perf_counter()
        matrix @ matrix
        times.append(time.perf_counter() - started)
    return _SIDE**3 / min(times)
