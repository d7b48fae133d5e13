"""A moment's timing of this machine, from which the time of a run is estimated without torch."""

import time
from functools import cache

import numpy as np

_SIDE = 768


@cache
def multiplications_per_second() -> float:
    """Float32 multiplications in a large matrix product, on all the cores."""
    table = np.ones((_SIDE, _SIDE), np.float32)
    times = []
    for _ in range(6):
        started = time.perf_counter()
        table @ table
        times.append(time.perf_counter() - started)
    return _SIDE**3 / min(times)
