"""Handing out the legs of many cells, and keeping what comes back on this machine's disk."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace

from ...progress import Progress
from ...store import checkpoints
from .cells import Cell
from .plan import Plan, parameters
from .tasks import Finished, Hardware, Paused, Segment, run_segment
from .vocabulary import Encoded
from .workers import Workers

SEGMENT_SECONDS = 30.0
"""The most work that a kill loses. A large model gets longer, its state being slower to save."""
_LARGE_MODEL = 6_000_000
_PROGRESS_UNITS = 10**6
_KEPT_BYTES = 32 * 2**20
"""Larger weights are kept only of a cell that is trained by itself."""


def finished_earlier(key: str) -> Finished | None:
    content = checkpoints.load(f"cell-{key}")
    return Finished.from_bytes(content) if content else None


def kept_weights(key: str) -> bytes | None:
    return checkpoints.load(f"weights-{key}")


def await_places(workers: Workers, progress: Progress) -> list[Hardware]:
    while not (places := workers.places()):
        progress("Waiting for a worker", 0, 0)
        time.sleep(1)
    return places


def train_cells(
    plan: Plan, cells: list[Cell], data: dict[str, Encoded], workers: Workers, progress: Progress
) -> Iterator[tuple[Cell, Finished]]:
    """Yield each cell as it finishes. A cell that has begun goes on before another begins."""
    waiting = deque(cells)
    running: dict[Future[Paused | Finished], tuple[Cell, Hardware]] = {}
    shares = dict.fromkeys(cells, 0.0)
    work = {cell: plan.products(cell) for cell in cells}

    def submit(cell: Cell, place: Hardware) -> None:
        size = parameters(plan.recipe, data[cell.pair].size, cell)
        seconds = SEGMENT_SECONDS * max(1, size / _LARGE_MODEL)
        state = checkpoints.load(f"leg-{plan.keys[cell]}")
        leg = Segment(cell, plan.recipe, data[cell.pair], place, state, seconds)
        running[workers.executor.submit(run_segment, leg)] = (cell, place)

    while waiting or running:
        free = list(await_places(workers, progress))
        for _, place in running.values():
            if place in free:
                free.remove(place)
        for place in free[: len(waiting)]:
            submit(waiting.popleft(), place)
        done = sum(shares[cell] * work[cell] for cell in cells) / sum(work.values())
        progress("Training the cells", round(done * _PROGRESS_UNITS), _PROGRESS_UNITS)
        for future in wait(running, timeout=10, return_when=FIRST_COMPLETED).done:
            cell, outcome = running.pop(future)[0], future.result()
            key = plan.keys[cell]
            if isinstance(outcome, Paused):
                checkpoints.save(f"leg-{key}", outcome.state)
                shares[cell] = outcome.share
                waiting.appendleft(cell)
            else:
                if outcome.weights and (len(outcome.weights) <= _KEPT_BYTES or len(cells) == 1):
                    checkpoints.save(f"weights-{key}", outcome.weights)
                checkpoints.save(f"cell-{key}", outcome.to_bytes())
                checkpoints.remove(f"leg-{key}")
                shares[cell] = 1
                yield cell, replace(outcome, weights=b"")
