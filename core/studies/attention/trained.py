"""Attention from a miniature GPT, trained on the corpus and then run over all of it."""

from dataclasses import asdict, replace
from functools import partial

import pandas as pd

from ...arrays import Floats
from ...inputs.corpora import Corpus
from ...measures import association
from ...models.devices import choose_device
from ...progress import duration
from ...store.manifest import Input
from ...store.results import Parts, StoredResult
from ..base import Run
from . import counting
from .plan import estimated_seconds, make_plan
from .result import WEIGHTS_FILE, Facts
from .settings import WINDOWS, AttentionSettings
from .tables import attention_tables
from .text import UNKNOWN, Text, split


def compute(settings: AttentionSettings, corpus: Corpus, source: Input, run: Run) -> StoredResult:
    plan, progress = make_plan(corpus, settings, settings.top, settings.seed), run.progress
    if stored := run.find_stored(plan.training_key, plan.top, *corpus.tags[: plan.kept]):
        return stored

    progress(f"Starting: about {duration(estimated_seconds(plan))} on this CPU", 0, 0)
    from . import training
    from .summing import summed_attention

    device = choose_device(settings.device)
    text = Text.of(corpus, plan.shape.vocabulary)
    sides, sample = split(text, plan.shape.window), text.sample(plan.sample_tokens)
    trained = training.train(plan, sides, sample, device, progress)
    model = trained.model
    progress("Scoring the held-out text", 0, 0)
    held_out = training.held_out_scores(model, sides)
    attention = summed_attention(model, text, plan.kept, partial(progress, "Summing attention"))
    fresh = training.untrained(plan.shape, plan.seed, device, plan.softmax)
    baseline = summed_attention(fresh, text, plan.kept, partial(progress, "Summing the baseline"))
    progress("Counting co-occurrences", 0, 0)
    parts: Parts = {
        **attention_tables(corpus, text, attention[:, 1:, 1:], baseline[:, 1:, 1:]),
        "curve.parquet": pd.DataFrame(trained.curve),
        "drift.parquet": _drift(trained.curve, trained.samples, sample, plan.top),
        WEIGHTS_FILE: {name: value.cpu().numpy() for name, value in model.state_dict().items()},
    }
    facts: Facts = {
        "architecture": asdict(plan.shape),
        "top": plan.top,
        "held_out": held_out,
        "parameters": sum(weights.numel() for weights in model.parameters()),
        "unknown_share": float((text.ids == UNKNOWN).mean()),
        "sample_tokens": len(sample.ids),
        "query_positions": int(text.window_lengths(plan.shape.window).sum()),
        "attention_total": float(attention.mean(axis=0).sum()),
    }
    notes = [*corpus.notes, *sides.notes, *plan.precision_notes(device)]
    if plan.top < settings.top:
        notes.append(f"The vocabulary has only {plan.top} words, so all of them are used.")
    return run.save(
        replace(settings, corpus=source["sources"], steps=plan.steps),
        subject=corpus.name,
        source=source,
        facts=facts,
        notes=notes,
        parts=parts,
        device=device,
    )


def _drift(curve: list[dict[str, float]], samples: Floats, sample: Text, top: int) -> pd.DataFrame:
    """Correlate the attention at each evaluation with the counts of the same sample of text."""
    counts = [counting.both_sides(left) for left in counting.left_counts(sample, top)]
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
