"""Carrying out a plan: train, sum, count. This is the part of the study that needs torch."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...inputs.corpora import Corpus
from ...measures import association
from ...models.devices import choose_device
from ...models.options import BFLOAT16_NOTE
from ...progress import Progress
from . import counting, training
from .plan import Plan
from .result import TEXT_FILE, WEIGHTS_FILE, word_table
from .settings import WINDOWS
from .summing import summed_attention
from .text import UNKNOWN, Text, split


@dataclass(frozen=True)
class Computed:
    parts: dict[str, Arrays | pd.DataFrame]
    facts: dict[str, Any]
    notes: list[str]
    device: str


def compute(corpus: Corpus, run: Plan, device: str, progress: Progress) -> Computed:
    device = choose_device(device)
    text = Text.of(corpus, run.shape.vocabulary)
    sides, sample = split(text, run.shape.window), text.sample(run.sample_tokens)
    trained = training.train(run, sides, sample, device, progress)
    model = trained.model
    progress("Scoring the held-out text", 0, 0)
    held_out = training.held_out_scores(model, sides)
    attention = summed_attention(model, text, run.kept, partial(progress, "Summing attention"))
    fresh = training.untrained(run.shape, run.seed, device, run.shortcuts.softmax)
    control = summed_attention(fresh, text, run.kept, partial(progress, "Summing the control"))
    progress("Counting co-occurrences", 0, 0)
    frequencies = np.bincount(corpus.tokens)[: run.kept]
    parts: dict[str, Arrays | pd.DataFrame] = {
        "words.parquet": word_table(corpus, frequencies),
        "attention.npz": {
            "attention": attention[:, 1:, 1:].astype(np.float32),
            "untrained": control[:, 1:, 1:].mean(axis=0, keepdims=True).astype(np.float32),
        },
        "counts.npz": {"left": counting.left_counts(text, run.kept)},
        "curve.parquet": pd.DataFrame(trained.curve),
        "drift.parquet": _drift(trained.curve, trained.samples, sample, run.top),
        TEXT_FILE: corpus.to_arrays(),
        WEIGHTS_FILE: {name: value.cpu().numpy() for name, value in model.state_dict().items()},
    }
    facts = {
        "held_out": held_out,
        "parameters": sum(weights.numel() for weights in model.parameters()),
        "unknown_share": float((text.ids == UNKNOWN).mean()),
        "sample_tokens": len(sample.ids),
        "query_positions": int(text.window_lengths(run.shape.window).sum()),
        "attention_total": float(attention.mean(axis=0).sum()),
    }
    notes = [*sides.notes, *[BFLOAT16_NOTE] * run.shortcuts.in_bfloat16(device)]
    return Computed(parts, facts, notes, device)


def _drift(curve: list[dict[str, float]], samples: Floats, sample: Text, top: int) -> pd.DataFrame:
    """Each look's attention against the counts of the same sample of text."""
    counts = [counting.both_sides(left) for left in counting.left_counts(sample, top)]
    rows = []
    for measure in association.MEASURES:
        cells = association.cells_for(measure, directed=False)
        counted = [cells(table) for table in counts]
        for look, directed in zip(curve, samples, strict=True):
            own = cells(association.symmetric(directed[:top, :top]))
            rows += [
                (measure, look["step"], window, association.pearson(own, other))
                for window, other in zip(WINDOWS, counted, strict=True)
            ]
    return pd.DataFrame(rows, columns=["measure", "step", "window", "r"])
