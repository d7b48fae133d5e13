"""A stored sweep, read without a model."""

import logging
from functools import cached_property
from typing import Any, TypedDict

import pandas as pd

from ...arrays import Arrays
from ...errors import LayerscopeError
from ...inputs.catalogue.entries import Entry, recorded_entry
from ...inputs.parallel.splits import SPLITS
from ...progress import silent
from ...store.stored import StoredResult
from ...tabular import records
from ..result import Public, Result
from .analysis.failures import ignores_source, is_far_worse
from .analysis.noise import Scores
from .cells import Cell
from .settings import DepthSettings

COUNTS_FILE, TEXT_FILE = "counts.npz", "translations.parquet"
_CELL = ["pair", "encoder", "decoder", "norm", "seed"]
_NUMBERS = ["bleu", "chrf", "dev_bleu", "dev_loss", "parameters", "training_seconds", "speed"]
_log = logging.getLogger(__name__)


class Facts(TypedDict):
    recipe: dict[str, Any]
    pairs: dict[str, dict[str, Any]]  # By language pair: its sentence counts and baseline BLEU.
    timing: dict[str, Any]
    cells: list[dict[str, Any]]  # A record for each model.


def is_sweep(stored: StoredResult) -> bool:
    return stored.study == "depth"


class DepthResult(Result[Facts]):
    """Also public: `cells`."""

    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self.records, self.pairs = self.facts["cells"], self.facts["pairs"]
        self.first_pair = next(iter(self.pairs))

    def to_json(self) -> dict[str, Any]:
        first = self.pairs[self.first_pair]
        return {
            "id": self.id,
            "pairs": {split: first[split] for split in SPLITS},
            "cells": records(self.cells()),
            "notes": self.manifest["notes"],
        }

    def cells(self) -> pd.DataFrame:
        """Return a row for each model. `status` is done, failed, diverged or pending.

        A model has failed to train if it hardly uses its source sentence, or is far worse than a
        model that is no deeper. It keeps its scores; a diverged or pending model has none.
        """
        return self.table[[*_CELL, "status", *_NUMBERS]].copy()

    def norms(self, pair: str) -> list[str]:
        return sorted({record["norm"] for record in self.records if record["pair"] == pair})

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.table, self.counts)

    @cached_property
    def table(self) -> pd.DataFrame:
        """`cells`, with each one's `key`; and `dev_chrf` for pairs that are too short for BLEU."""
        columns = [*_CELL, "status", *_NUMBERS, "key", "mismatched_loss", "dev_chrf"]
        table = pd.DataFrame(self.records).reindex(columns=columns)
        dev_chrf = table.pop("dev_chrf")
        if short := [pair for pair, own in self.pairs.items() if own.get("too_short_for_bleu")]:
            table["dev_chrf"] = dev_chrf.where(table["pair"].isin(short))
        dev_scores = dev_chrf.where(table["pair"].isin(short), table["dev_bleu"])
        failed = ignores_source(table["dev_loss"], table.pop("mismatched_loss"))
        return table.assign(
            status=table["status"].mask(failed | is_far_worse(table, dev_scores), "failed")
        )

    def steps(self, pair: str) -> int:
        """How many steps each of a language pair's models was trained for."""
        own = (record for record in self.records if record["pair"] == pair)
        return max((point["step"] for one in own for point in one.get("curve", [])), default=0)

    @property
    def trained(self) -> dict[Cell, tuple[str, float]]:
        """The key and dev loss of each model that trained to the end."""
        done = (record for record in self.records if record["status"] == "done")
        return {Cell(*(r[name] for name in _CELL)): (r["key"], r["dev_loss"]) for r in done}

    @property
    def pending(self) -> int:
        return self.stored.pending

    @property
    def seconds_to_compute(self) -> float:
        """The manifest's `seconds` would leave out the models that an earlier run trained."""
        return float(self.table["training_seconds"].mean() * len(self.table))

    @cached_property
    def counts(self) -> Arrays:
        """By key, the BLEU counts of each test sentence."""
        return self.stored.arrays(COUNTS_FILE)

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        if not self.stored.has(TEXT_FILE):
            return {}
        return self.stored.table(TEXT_FILE).groupby("of")["text"].agg(list).to_dict()  # type: ignore[return-value]

    def outputs(self, key: str) -> list[str]:
        """Test sentences: a model's by its key, or "source de-en", "reference de-en".

        Empty if this copy leaves them out.
        """
        return self._texts.get(key, [])

    @property
    def settings(self) -> DepthSettings:
        return DepthSettings(self.manifest["input"]["source"], **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        """The training text is on no screen, and is never published."""
        text = {TEXT_FILE: "of text"} if with_text else {}
        counts = " ".join(record["key"] for record in self.records)
        return Public("recipe pairs timing cells", {COUNTS_FILE: counts} | text)

    def self_contained(self) -> StoredResult:
        """Add the user's parallel text, if the sweep lacks it and its source is as it was."""
        from . import parallel_text

        stored = self.stored
        if self.has_public_input or stored.has(parallel_text.FILE) or "published" in self.manifest:
            return stored
        try:
            plan = parallel_text.plan_again(stored, self.settings, silent)
        except LayerscopeError as error:
            _log.warning("The zip lacks the training text, which layer ablation needs. %s", error)
            return stored
        return stored.with_file(parallel_text.FILE, parallel_text.as_table(plan))

    @property
    def catalogue_entry(self) -> Entry | None:
        return recorded_entry(self.manifest["input"])
