"""A sweep as a stored result. It is written again as each cell finishes, the rest being pending."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...errors import LayerscopeError
from ...models.options import BFLOAT16_NOTE
from ...store import results
from ...store.results import StoredResult
from .cells import Cell
from .plan import Plan, parameters
from .result import COUNTS_FILE, STUDY, TEXT_FILE, DepthResult
from .scheduling import finished_earlier
from .tasks import Finished

_OWN_FIELDS = ("pair", "encoder", "decoder", "norm", "seed", "key", "parameters", "speed")


def reusable(plan: Plan, with_outputs: bool) -> dict[Cell, Finished]:
    """Cells that any earlier sweep finished, here or in the gallery, whose copies lack outputs."""
    found = {c: done for c, key in plan.keys.items() if (done := finished_earlier(key))}
    wanted = {key: cell for cell, key in plan.keys.items() if cell not in found}
    for stored in results.scan()[0]:
        if stored.study != STUDY:
            continue
        with suppress(LayerscopeError):  # A damaged result has nothing to offer.
            for cell, done in _cells_in(DepthResult(stored), wanted).items():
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


def save(manifest: dict[str, Any], plan: Plan, finished: Mapping[Cell, Finished]) -> StoredResult:
    """`manifest` has all but the cells; its `speeds` are by shape."""
    records = []
    for cell in plan.cells:
        pieces = manifest["pairs"][cell.pair]["pieces"]
        own = {
            "key": plan.keys[cell],
            "parameters": parameters(plan.recipe, pieces, cell),
            "speed": manifest["timing"]["speeds"][f"{cell.encoder}x{cell.decoder}:{cell.norm}"],
        }
        outcome = finished[cell].record if cell in finished else {"status": "pending"}
        records.append(asdict(cell) | own | outcome)
    columns = {plan.keys[cell]: done.outputs for cell, done in finished.items()}
    for pair, text in plan.texts.items():
        columns[f"source {pair}"], columns[f"reference {pair}"] = map(
            list, zip(*text.splits["test"], strict=True)
        )
    lines = [(name, line) for name, column in columns.items() for line in column]
    parts: dict[str, Arrays | pd.DataFrame] = {
        COUNTS_FILE: {plan.keys[c]: np.asarray(done.counts) for c, done in finished.items()},
        TEXT_FILE: pd.DataFrame(lines, columns=["of", "text"]),
    }
    kinds = Counter(f"{r['precision']} on {r['device']}" for r in records if "precision" in r)
    notes = list(manifest["notes"])
    if len(kinds) > 1:
        ways = ", ".join(f"{count} in {kind}" for kind, count in kinds.items())
        notes.append(
            f"Cells were trained in different ways: {ways}. So their training times cannot be "
            "compared. Decoding speeds can."
        )
    if any(record.get("precision") == "bfloat16" for record in records):
        notes.append(BFLOAT16_NOTE)
    return results.save(manifest | {"cells": records, "notes": notes}, parts)
