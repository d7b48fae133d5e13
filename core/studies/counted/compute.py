"""From a corpus to a stored trial of the four kinds of attention."""

import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import pandas as pd

from ... import environment
from ...hashing import digest
from ...inputs.columns import Choices
from ...models.devices import choose_device, clock_for
from ...models.options import BFLOAT16_NOTE, check_device_name
from ...progress import Progress, duration, silent
from ...store import checkpoints, results
from ...store.provenance import provenance
from ..attention.plan import Plan, estimated_seconds, plan
from ..attention.settings import TOP, Architecture, Shortcuts
from ..attention.source import Paths, Source
from ..attention.text import Split, Text, split
from .result import SEEDS, STUDY, VARIANTS, CountedResult

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1


def try_counted_attention(
    corpus: Paths,
    *,
    columns: Choices | None = None,
    lemmas: bool = False,
    preset: str = "quick",
    steps: int | None = None,
    blocks: int = Architecture.blocks,
    heads: int = Architecture.heads,
    width: int = Architecture.width,
    window: int = Architecture.window,
    vocabulary: int = Architecture.vocabulary,
    softmax: str = Shortcuts.softmax,
    precision: str = Shortcuts.precision,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> CountedResult:
    """Train the miniature GPT with learned, counted, uniform and decaying attention, thrice each.

    A seed gives all four the same first weights and the same batches. The arguments are those of
    `analyse_attention`.
    """
    started = time.monotonic()
    shape = Architecture(blocks, heads, width, window, vocabulary)
    shortcuts = Shortcuts(softmax, precision)
    departures = {**shape.departures(), **shortcuts.departures()}
    check_device_name(device)
    environment.require_writable("run an analysis")
    source = Source(corpus, columns, lemmas, progress)
    run = plan(source.corpus, shape, shortcuts, preset, steps, TOP, 0)
    identifier = results.result_id(STUDY, _METHOD_VERSION, run.training_key)
    if (stored := results.find_whole(identifier)) and not recompute:
        return CountedResult(stored)

    # Seed by seed, so that a change in the machine's load falls on every variant.
    runs = {
        (seed, variant): replace(run, seed=seed, training_key=digest(identifier, seed, variant))
        for seed, variant in product(SEEDS, VARIANTS)
    }
    progress(f"Starting: about {duration(len(runs) * estimated_seconds(run))} on this CPU", 0, 0)
    device = choose_device(device)
    sides = split(Text.of(source.corpus, run.shape.vocabulary), run.shape.window)
    rows, curves, saved = zip(*_trained(runs, sides, device, progress), strict=True)
    phrases = source.phrases(f"{name} {value}" for name, value in departures.items())
    command = source.command("counted", {"steps": run.steps, **departures})
    title = f"Counted attention on {source.corpus.name}, {run.steps:,} steps"
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": ", ".join([title, *phrases]),
        "input": source.record,
        "settings": asdict(shape) | shortcuts.departures() | {"steps": run.steps},
        "notes": [
            *source.corpus.notes,
            *sides.notes,
            *[BFLOAT16_NOTE] * shortcuts.in_bfloat16(device),
        ],
        **provenance(command, ("torch", "numpy"), device, started),
    }
    parts = {"runs.parquet": pd.DataFrame(rows), "curves.parquet": pd.concat(curves)}
    stored = results.save(manifest, parts)
    for name in saved:
        checkpoints.remove(name)
    return CountedResult(stored)


def _trained(
    runs: dict[tuple[int, str], Plan], sides: Split, device: str, progress: Progress
) -> Iterator[tuple[dict[str, Any], pd.DataFrame, str]]:
    """Each run's scores, its learning curve, and its checkpoint's name."""
    from ..attention import training
    from .fixed import fixed_attention

    def overall(before: int) -> Progress:
        return lambda stage, done, total: progress(stage, before * total + done, len(runs) * total)

    clock = clock_for(device)
    for before, ((seed, variant), run) in enumerate(runs.items()):
        started = clock()
        fixed = fixed_attention(variant, sides.training, run.shape)
        counting = clock() - started
        trained = training.train(run, sides, None, device, overall(before), fixed)
        scores = training.held_out_scores(trained.model, sides)
        row = {"variant": variant, "seed": seed, **scores, "seconds": counting + trained.seconds}
        curve = pd.DataFrame(trained.curve)[["step", "perplexity"]]
        yield row, curve.assign(variant=variant, seed=seed), training.checkpoint_of(run)
