"""Storing finished models in a sweep, and finding them there again for another sweep."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ...errors import LayerscopeError
from ...store import results
from ...store.results import Parts
from .cells import Cell
from .plan import Plan, parameters
from .result import COUNTS_FILE, TEXT_FILE, DepthResult, drew_shared_dropout, is_sweep
from .scheduling import finished_earlier
from .tasks import Finished

_OWN_FIELDS = ("pair", "encoder", "decoder", "norm", "seed", "key", "parameters", "speed")


def reusable(plan: Plan, with_outputs: bool) -> dict[Cell, Finished]:
    """Find the models that any sweep has finished. The gallery's copies have no translations."""

    def sound(models: Mapping[Cell, Finished]) -> dict[Cell, Finished]:
        return {
            cell: done
            for cell, done in models.items()
            if not drew_shared_dropout(done.record, cell.seed, plan.recipe.dropout)
        }

    found = sound({c: done for c, key in plan.keys.items() if (done := finished_earlier(key))})
    wanted = {key: cell for cell, key in plan.keys.items() if cell not in found}
    for stored in filter(is_sweep, results.scan()[0]):
        with suppress(LayerscopeError):  # Skip a damaged result.
            for cell, done in sound(_cells_in(DepthResult(stored), wanted)).items():
                if done.outputs or not (with_outputs or cell in found):
                    found[cell] = done
    return found


def _cells_in(result: DepthResult, wanted: Mapping[str, Cell]) -> dict[Cell, Finished]:
    return {
        wanted[record["key"]]: Finished(
            {name: value for name, value in record.items() if name not in _OWN_FIELDS},
            result.counts[record["key"]],
            result.outputs(record["key"]),
        )
        for record in result.records
        if record["key"] in wanted and record["status"] != "pending"
    }


def records(
    plan: Plan, finished: Mapping[Cell, Finished], pairs: dict[str, Any], speeds: dict[str, float]
) -> list[dict[str, Any]]:
    """The manifest's record of each model. One that has not finished is pending."""
    return [
        {
            **asdict(cell),
            "key": plan.keys[cell],
            "parameters": parameters(plan.recipe, pairs[cell.pair]["pieces"], cell),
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
