"""Sending training segments to workers, and saving what comes back on this machine's disk."""

import tempfile
import time
import uuid
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path

from ....progress import Progress, saving_if_stopped
from ....store import checkpoints
from ..cells import Cell
from ..plan import Plan, parameters
from ..translator.vocabulary import Encoded
from .tasks import Finished, Hardware, Paused, Segment
from .workers import Workers, run_segment

SEGMENT_SECONDS = 30.0
"""The most work lost if a sweep is killed. Large models, which save slowly, get longer segments."""
_SECONDS_TO_STOP = 20
_LARGE_MODEL_PARAMETERS = 6_000_000
_PROGRESS_UNITS = 10**6
_MAX_WEIGHTS_BYTES = 32 * 2**20
"""Weights larger than this are kept only when a single model is being trained."""


def finished_earlier(key: str) -> Finished | None:
    content = checkpoints.load(f"cell-{key}")
    return Finished.from_bytes(content) if content else None


def kept_weights(key: str) -> bytes | None:
    return checkpoints.load(f"weights-{key}")


def wait_for_slots(workers: Workers, progress: Progress) -> list[Hardware]:
    while not (slots := workers.slots()):
        progress("Waiting for a worker", 0, 0)
        time.sleep(1)
    return slots


def train_cells(
    plan: Plan, cells: list[Cell], data: dict[str, Encoded], workers: Workers, progress: Progress
) -> Iterator[tuple[Cell, Finished]]:
    """Train the models, yielding each as it finishes. Paused models go before unstarted ones."""
    waiting = deque(cells)
    running: dict[Future[Paused | Finished], tuple[Cell, Hardware]] = {}
    shares = dict.fromkeys(cells, 0.0)
    work = {cell: plan.multiplications(cell) for cell in cells}
    stop = Path(tempfile.gettempdir(), f"layerscope-stop-{uuid.uuid4().hex}")

    def submit(cell: Cell, slot: Hardware) -> None:
        size = parameters(plan.recipe, data[cell.pair].size, cell)
        seconds = SEGMENT_SECONDS * max(1, size / _LARGE_MODEL_PARAMETERS)
        state = checkpoints.load(f"leg-{plan.keys[cell]}")
        segment = Segment(cell, plan.recipe, data[cell.pair], slot, state, seconds, str(stop))
        running[workers.executor_for(slot).submit(run_segment, segment)] = (cell, slot)

    def keep(cell: Cell, output: Paused | Finished) -> None:
        key = plan.keys[cell]
        if isinstance(output, Paused):
            checkpoints.save(f"leg-{key}", output.state)
            return
        if output.weights and (len(output.weights) <= _MAX_WEIGHTS_BYTES or len(cells) == 1):
            checkpoints.save(f"weights-{key}", output.weights)
        checkpoints.save(f"cell-{key}", output.to_bytes())
        checkpoints.remove(f"leg-{key}")

    def pause() -> str:
        """End the running segments early, and save those that come back in time."""
        stop.touch()
        try:
            ended = [f for f in wait(running, _SECONDS_TO_STOP).done if not f.exception()]
        finally:
            stop.unlink()
        for future in ended:
            keep(running[future][0], future.result())
        if len(ended) < len(running):
            return "Finished models are kept. The others go on from their last checkpoint, if any."
        return "Finished models are kept, and those in training are saved at the step reached."

    while waiting or running:
        free = list(wait_for_slots(workers, progress))
        for _, slot in running.values():
            if slot in free:
                free.remove(slot)
        for slot in free[: len(waiting)]:
            submit(waiting.popleft(), slot)
        done = sum(shares[cell] * work[cell] for cell in cells) / sum(work.values())
        with saving_if_stopped(pause):
            progress("Training the models", round(done * _PROGRESS_UNITS), _PROGRESS_UNITS)
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            cell, output = running.pop(future)[0], future.result()
            keep(cell, output)
            if isinstance(output, Paused):
                shares[cell] = output.share
                waiting.appendleft(cell)
            else:
                shares[cell] = 1
                yield cell, replace(output, weights=b"")
