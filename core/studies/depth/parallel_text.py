"""The user's parallel text, kept in a sweep so that later work on it needs no other file."""

import pandas as pd

from ...errors import LayerscopeError
from ...inputs.parallel.splits import SPLITS, ParallelText
from ...progress import Progress
from ...store.stored import StoredResult
from .plan import Plan, make_plan
from .settings import DepthSettings

FILE = "parallel-text.parquet"


def as_table(plan: Plan) -> pd.DataFrame:
    rows = [
        (pair, split, *sentences)
        for pair, text in plan.texts.items()
        for split, own in text.splits.items()
        for sentences in own
    ]
    return pd.DataFrame(rows, columns=["pair", "split", "source", "target"])


def _from_table(table: pd.DataFrame, name: str) -> dict[str, ParallelText]:
    texts = {}
    for pair, own in table.groupby("pair"):
        sides = {split: own[own["split"] == split] for split in SPLITS}
        splits = {s: list(zip(t["source"], t["target"], strict=True)) for s, t in sides.items()}
        texts[str(pair)] = ParallelText(name, splits, dropped={})
    return texts


def plan_again(sweep: StoredResult, settings: DepthSettings, progress: Progress) -> Plan:
    """Plan a stored sweep again, on the text that it holds, or else on that of its source."""
    source = sweep.manifest["input"]
    known = _from_table(sweep.table(FILE), source["name"]) if sweep.has(FILE) else None
    plan = make_plan(settings, progress, known)
    if plan.text_hash() != source["hash"]:
        raise LayerscopeError(f"{settings.data} has changed since the sweep. Run it again.")
    return plan
