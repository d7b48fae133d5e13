"""Estimates of the time and the memory that a sweep needs, made before it starts."""

import math
from collections.abc import Collection
from dataclasses import replace

import psutil

from .... import memory
from ....models.hardware.speed import multiplications_per_second
from ..cells import Cell
from ..plan import Plan, parameters
from ..recipes import EVALUATIONS, TIMED_LENGTH, TIMED_ROUNDS, TIMED_SENTENCES

# The share of NumPy's matmul speed that float32 training reaches on a CPU.
_EFFICIENCY = 0.4
# Other costs, as the multiplications that one core would do in that time: calling a layer, and
# initialising a weight.
_CALL, _INITIALISATION = 8e6, 200
_START_SECONDS, _SECONDS_PER_MODEL = 10, 0.5
_SENTENCES_PER_BATCH = 50
_BYTES_PER_PARAMETER, _BYTES_PER_PROCESS = 120, 6 * 10**8


def _timing(plan: Plan, cell: Cell) -> float:
    """The work of timing the decoder of one shape."""
    weights = parameters(plan.recipe, plan.recipe.vocabulary, cell)
    decoding = weights * TIMED_SENTENCES * TIMED_LENGTH * plan.recipe.beam
    calls = 3 * cell.encoder + (TIMED_LENGTH + 4) * (cell.decoder + 1)
    return TIMED_ROUNDS * (weights * _INITIALISATION + decoding + calls * _CALL)


def _scoring(plan: Plan, cell: Cell) -> float:
    """The work of a model's dev losses, and of translating the dev and test sets."""
    weights = parameters(plan.recipe, plan.recipe.vocabulary, cell)
    counts, length = plan.texts[cell.pair].counts, plan.sentence_lengths[cell.pair]
    losses = min(EVALUATIONS, plan.recipe.steps or EVALUATIONS) + 1
    translated = counts["dev"] + counts["test"]
    tokens = length * (losses * counts["dev"] + 2 * translated * plan.recipe.beam)
    batches = math.ceil(counts["dev"] / _SENTENCES_PER_BATCH)
    calls = losses * batches * (cell.encoder + cell.decoder) + 4 * length * (cell.decoder + 1)
    return weights * (_INITIALISATION + tokens) + calls * _CALL


def seconds(plan: Plan, to_train: Collection[Cell]) -> float:
    """Estimate every stage, on this machine's CPU in float32. The timing uses only one worker."""
    shapes = {(cell.encoder, cell.decoder, cell.norm): cell for cell in plan.cells}
    workers = min(len(plan.cells), psutil.cpu_count(logical=False) or 1)
    work = workers * sum(_timing(plan, cell) for cell in shapes.values())
    work += sum(plan.multiplications(cell) + _scoring(plan, cell) for cell in to_train)
    fixed = _START_SECONDS + _SECONDS_PER_MODEL * len(to_train)
    return fixed + work / (_EFFICIENCY * multiplications_per_second())


def bytes_to_train(weights: int) -> int:
    """The memory of a worker that trains a model of so many weights."""
    return _BYTES_PER_PROCESS + _BYTES_PER_PARAMETER * weights


def require_memory(plan: Plan, to_train: Collection[Cell]) -> None:
    """Refuse a sweep whose largest model would not fit, and name equal depths that would."""

    def needed(cell: Cell) -> int:
        return bytes_to_train(parameters(plan.recipe, plan.recipe.vocabulary, cell))

    if not to_train:
        return
    largest, limit = max(to_train, key=needed), memory.available()
    depths = range(max(largest.encoder, largest.decoder), 0, -1)
    fitting = (n for n in depths if needed(replace(largest, encoder=n, decoder=n)) <= limit / 2)
    depth = next(fitting, None)
    advice = f"Models up to {depth}x{depth} fit." if depth else "Choose a smaller preset."
    name = f"Training {largest.encoder} encoder + {largest.decoder} decoder layers"
    memory.require(name, needed(largest), limit, advice)
