"""From a corpus to a stored trial of the six kinds of attention."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from ...hashing import digest
from ...models.hardware.devices import choose_device, clock_for
from ...progress import Progress, duration
from ...store import checkpoints
from ...store.stored import StoredResult
from ..attention.counts.text import Split, split_corpus
from ..attention.gpt.plan import Plan, estimated_seconds, make_plan
from ..attention.gpt.sizes import require_training_fits
from ..base import Run
from ..corpus_settings import recorded_paths
from .result import SEEDS, VARIANTS
from .settings import CountedSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2


def compute(settings: CountedSettings, run: Run) -> StoredResult:
    corpus, source = settings.read_corpus(run.progress)
    plan = make_plan(corpus, settings)
    settings = replace(settings, steps=plan.steps)
    identity = (plan.training_key, source.get("copies"), settings.method())
    if stored := run.find_stored(_METHOD_VERSION, *identity):
        return stored

    # Seed by seed, so that a change in the machine's load affects every variant's time alike.
    plans = {
        (seed, variant): replace(plan, seed=seed, training_key=digest(run.id, seed, variant))
        for seed, variant in product(SEEDS, VARIANTS)
    }
    device = choose_device(settings.device)
    require_training_fits(plan, device)
    estimate = duration(len(plans) * estimated_seconds(plan))
    run.progress(f"Starting: about {estimate} on this CPU", 0, 0)
    splits = split_corpus(corpus, plan.shape.vocabulary, plan.shape.window)
    rows, curves, saved = zip(*_train_each(plans, splits, device, run.progress), strict=True)
    stored = run.save(
        replace(settings, **recorded_paths(source)),
        subject=f"Counted attention on {corpus.name}",
        source=source,
        facts={},
        notes=[*splits.notes, *plan.precision_notes(device)],
        parts={"runs.parquet": pd.DataFrame(rows), "curves.parquet": pd.concat(curves)},
        device=device,
    )
    for name in saved:
        checkpoints.remove(name)
    return stored


def _train_each(
    plans: dict[tuple[int, str], Plan], splits: Split, device: str, progress: Progress
) -> Iterator[tuple[dict[str, Any], pd.DataFrame, str]]:
    """Train each model, and yield its scores, its learning curve and its checkpoint's name."""
    from ..attention.gpt import training
    from .fixed import fixed_attention

    def overall(index: int) -> Progress:
        return lambda stage, done, total: progress(stage, index * total + done, len(plans) * total)

    clock = clock_for(device)
    for index, ((seed, variant), plan) in enumerate(plans.items()):
        started = clock()
        fixed = fixed_attention(variant, splits.training, plan.shape)
        counting = clock() - started
        trained = training.train(plan, splits, None, device, overall(index), fixed)
        scores = training.held_out_scores(trained.model, splits)
        row = {"variant": variant, "seed": seed, **scores, "seconds": counting + trained.seconds}
        curve = pd.DataFrame(trained.curve)[["step", "perplexity"]]
        yield row, curve.assign(variant=variant, seed=seed), training.checkpoint_of(plan)
