"""Storing finished models in a sweep, and finding them there again for another sweep."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from ....errors import LayerscopeError
from ....store import results
from ....store.stored import Parts
from ..cells import Cell
from ..plan import Plan, parameters
from ..result import COUNTS_FILE, TEXT_FILE, DepthResult, is_sweep
from .scheduling import finished_earlier
from .tasks import Finished

_OWN_FIELDS = ("pair", "encoder", "decoder", "norm", "seed", "key", "parameters", "speed")


def reusable(plan: Plan, with_outputs: bool) -> dict[Cell, Finished]:
    """Find the models that any sweep has finished. The gallery's copies have no translations."""
    found = {cell: done for cell, key in plan.keys.items() if (done := finished_earlier(key))}
    wanted = set(plan.cells) - set(found)
    for stored in (one for one in results.scan()[0] if is_sweep(one) and not one.outdated):
        with suppress(LayerscopeError):  # Skip a damaged result.
            for cell, done in _finished_in(DepthResult(stored), plan, wanted):
                if done.outputs or not (with_outputs or cell in found):
                    found[cell] = done
    return found


def _finished_in(
    sweep: DepthResult, plan: Plan, wanted: set[Cell]
) -> Iterator[tuple[Cell, Finished]]:
    """The wanted models that a sweep has trained by the plan's recipe, on the plan's text."""
    if sweep.facts["recipe"] != asdict(plan.recipe):
        return
    for record in sweep.records:
        cell, key = Cell(*(record[field.name] for field in fields(Cell))), record["key"]
        if cell not in wanted or record["status"] == "pending":
            continue
        if sweep.pairs[cell.pair]["hash"] in (plan.text_hash(cell.pair), plan.text_hash()):
            scores = {name: value for name, value in record.items() if name not in _OWN_FIELDS}
            yield cell, Finished(scores, sweep.counts[key], sweep.outputs(key))


def records(
    plan: Plan, finished: Mapping[Cell, Finished], pairs: dict[str, Any], speeds: dict[str, float]
) -> list[dict[str, Any]]:
    """The manifest's record of each model. One that has not finished is pending."""
    return [
        {
            **asdict(cell),
            "key": plan.keys[cell],
            "parameters": parameters(plan.recipe, pairs[cell.pair]["vocabulary"], cell),
            "speed": speeds[f"{cell.encoder}x{cell.decoder}:{cell.norm}"],
            **(finished[cell].record if cell in finished else {"status": "pending"}),
        }
        for cell in plan.cells
    ]


def parts(plan: Plan, finished: Mapping[Cell, Finished]) -> Parts:
    """The test set, and each finished model's translations of it with their BLEU counts."""
    columns = {plan.keys[cell]: done.outputs for cell, done in finished.items()}
    for pair, text in plan.texts.items():
        sources, references = map(list, zip(*text.splits["test"], strict=True))
        columns |= {f"source {pair}": sources, f"reference {pair}": references}
    lines = [(name, line) for name, column in columns.items() for line in column]
    return {
        COUNTS_FILE: {plan.keys[c]: np.asarray(done.counts) for c, done in finished.items()},
        TEXT_FILE: pd.DataFrame(lines, columns=["of", "text"]),
    }
