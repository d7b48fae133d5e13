"""Attention from a miniature GPT, trained on the corpus and then run over all of it."""

from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ....arrays import Floats
from ....inputs.corpora.corpus import Corpus
from ....measures import association
from ....models.hardware.devices import choose_device
from ....progress import duration
from ....store.manifest import Input
from ....store.stored import Parts, StoredResult
from ...base import Run
from ...corpus_settings import recorded_paths
from ..counts import counting
from ..counts.scope import Scope, choose_scope
from ..counts.text import UNKNOWN, Text, split_corpus
from ..gpt.plan import estimated_seconds, make_plan
from ..gpt.sizes import require_analysis_fits
from ..result import WEIGHTS_FILE, Facts
from ..settings import WINDOWS, AttentionSettings
from .part_tables import part_tables
from .tables import attention_tables, count_tables

if TYPE_CHECKING:
    from ..gpt.model import MiniatureGpt
    from ..gpt.summing import Report


def compute(settings: AttentionSettings, corpus: Corpus, source: Input, run: Run) -> StoredResult:
    plan, progress = make_plan(corpus, settings, settings.top, settings.seed), run.progress
    scope = choose_scope(corpus, settings, plan.shape.vocabulary - 1, plan.kept)
    settings = replace(settings, steps=plan.steps)
    identity = (corpus.whole_fingerprint, scope.words.tolist(), settings.method())
    if stored := run.find_stored(plan.training_key, *identity):
        return stored

    device = choose_device(settings.device)
    require_analysis_fits(replace(plan, kept=max(plan.kept, len(scope.words))), device)
    progress(f"Starting: about {duration(estimated_seconds(plan))} on this CPU", 0, 0)
    from ..gpt import training
    from ..gpt.summing import summed_attention

    text = Text.of(corpus, plan.shape.vocabulary)
    sides = split_corpus(corpus, plan.shape.vocabulary, plan.shape.window)
    sample = text.sample(plan.sample_tokens)
    trained = training.train(plan, sides, sample, device, progress)
    model = trained.model
    progress("Scoring the held-out text", 0, 0)
    held_out = training.held_out_scores(model, sides)
    attention, by_unit = _summed(model, text, scope, partial(progress, "Summing attention"))
    fresh = training.untrained(plan.shape, plan.seed, device, plan.softmax)
    baseline = summed_attention(fresh, text, scope.words, partial(progress, "Summing the baseline"))
    progress("Counting co-occurrences", 0, 0)
    parts: Parts = {
        **count_tables(corpus, text, scope.words),
        **attention_tables(attention[:, 1:, 1:], baseline[:, 1:, 1:]),
        **part_tables(corpus, scope, settings.span, by_unit, progress),
        "curve.parquet": pd.DataFrame(trained.curve),
        "drift.parquet": _drift(trained.curve, trained.samples, sample, plan.top),
        WEIGHTS_FILE: {name: value.cpu().numpy() for name, value in model.state_dict().items()},
    }
    facts: Facts = {
        "architecture": asdict(plan.shape),
        "top": scope.top,
        "content_rule": scope.content_rule,
        "held_out": held_out,
        "parameters": sum(weights.numel() for weights in model.parameters()),
        "unknown_share": float((text.ids == UNKNOWN).mean()),
        "sample_tokens": len(sample.ids),
        "query_positions": int(text.window_lengths(plan.shape.window).sum()),
        "attention_total": float(attention.mean(axis=0).sum()),
    }
    notes = [*sides.notes, *plan.precision_notes(device), *scope.notes]
    return run.save(
        replace(settings, **recorded_paths(source)),
        subject=corpus.name,
        source=source,
        facts=facts,
        notes=notes,
        parts=parts,
        device=device,
    )


def _summed(
    model: "MiniatureGpt", text: Text, scope: Scope, report: "Report"
) -> tuple[Floats, Floats | None]:
    """Each head's attention over the text and, if it has parts, the heads' mean in each unit."""
    from ..gpt.summing import summed_attention

    if scope.division is None:
        return summed_attention(model, text, scope.words, report), None
    members, count = scope.division.members, len(scope.words)
    total, by_unit = np.zeros(()), np.empty((len(members), count, count), np.float32)
    for unit, documents in enumerate(members):
        report(unit, len(members))
        own = summed_attention(model, text.documents(documents), scope.words, lambda *_: None)
        total, by_unit[unit] = total + own, own.mean(axis=0)[1:, 1:]
    return total, by_unit


def _drift(curve: list[dict[str, float]], samples: Floats, sample: Text, top: int) -> pd.DataFrame:
    """Correlate the attention at each evaluation with the counts of the same sample of text."""
    counts = [counting.both_sides(left) for left in counting.left_counts(sample, np.arange(top))]
    rows = []
    for measure in association.MEASURES:
        values = association.values_for(measure, directed=False)
        counted = [values(table) for table in counts]
        for evaluation, directed in zip(curve, samples, strict=True):
            own = values(association.symmetric(directed[:top, :top]))
            rows += [
                (measure, evaluation["step"], window, association.pearson(own, other))
                for window, other in zip(WINDOWS, counted, strict=True)
            ]
    return pd.DataFrame(rows, columns=["measure", "step", "window", "r"])
