"""The Depth study, from parallel text to a stored sweep."""

import time
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ... import environment
from ...hashing import digest
from ...inputs import parallel_catalogue
from ...inputs.columns import Choices
from ...models.options import check_device_name
from ...progress import Progress, duration, silent
from ...store import results
from ...store.provenance import provenance
from . import scheduling, scoring, storing, vocabulary, workers
from .cells import items, languages
from .plan import Plan, parameters
from .recipes import MAX_TOKENS
from .result import STUDY, DepthResult
from .settings import Listed, Request, chosen_cells, language_pairs, make_plan, title_of
from .vocabulary import Encoded
from .workers import Workers, run_timing

_LIBRARIES = ("torch", "numpy", "sentencepiece", "sacrebleu")
_BUSY = 0.3


def run_sweep(
    data: str | Path,
    source: str | None = None,
    target: str | None = None,
    *,
    columns: Choices | None = None,
    preset: str = "quick",
    cells: Listed = None,
    experiments: Listed = None,
    norms: Listed = "post",
    seeds: Listed = 0,
    pairs: Listed = None,
    steps: int | None = None,
    beam: int = 1,
    batch_tokens: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> DepthResult:
    """Train a translation model for each cell of a grid of depths, and score them all alike.

    `data` is a path or a catalogue name; `columns` names a table's, as in {"de": "Original"}.
    The grid is the `cells` ("2x2,6x1") and the paper's `experiments` (1 to 4), times the `norms`,
    the `seeds`, and the language `pairs` ("de-en") beside `source` and `target`. Each is a list or
    a comma-separated string. `batch_tokens` fills each training batch to that many pieces, which
    suits a GPU. It changes the scores, and so does a `precision` of bfloat16.
    No cell is trained twice, and a stopped sweep goes on from its checkpoints. `recompute` trains
    again the cells that only the gallery has, to get their translations.
    Raises `LayerscopeError` for bad input.
    """
    started = time.monotonic()
    check_device_name(device)
    environment.require_writable("run a sweep")
    request = Request(
        preset,
        language_pairs(data, source, target, pairs, preset),
        *chosen_cells(cells, experiments, preset),
        items(norms),
        items(seeds),
        steps,
        beam,
        dict(columns or {}),
        precision,
        batch_tokens,
    )
    plan = make_plan(data, request, progress)
    identifier = results.result_id(STUDY, list(plan.texts), sorted(plan.keys.values()))
    stored = results.find_whole(identifier)
    if stored and not DepthResult(stored).pending and not recompute:
        return DepthResult(stored)

    finished = storing.reusable(plan, with_outputs=recompute)
    waiting = sorted(set(plan.cells) - set(finished), key=lambda cell: (plan.products(cell), cell))
    estimate = duration(plan.estimated_seconds(waiting))
    progress(
        f"Starting {len(waiting)} of {len(plan.cells)} cells: about {estimate} on this CPU", 0, 0
    )
    encoded = {
        pair: vocabulary.encode(text, plan.recipe.pieces) for pair, text in plan.texts.items()
    }
    manifest = {"id": identifier, "study": STUDY, **_description(data, request, plan, encoded)}
    command = ["sweep", manifest["input"]["source"], *request.flags()]

    def save() -> DepthResult:
        devices = ", ".join(sorted({done.record["device"] for done in finished.values()}))
        record = provenance(command, _LIBRARIES, devices or manifest["timing"]["device"], started)
        return DepthResult(storing.save(manifest | record, plan, finished))

    with _workers(plan, scheduler, device) as pool:
        manifest["timing"] = (
            stored.manifest["timing"] if stored else _timing(plan, encoded, pool, progress)
        )
        read = dict.fromkeys(note for text in plan.texts.values() for note in text.notes)
        manifest["notes"] = [*read, *_notes(manifest)]
        result = save()
        for cell, outcome in scheduling.train_cells(plan, waiting, encoded, pool, progress):
            finished[cell] = outcome
            result = save()
    return result


def _workers(plan: Plan, scheduler: str | None, device: str) -> AbstractContextManager[Workers]:
    if scheduler:
        return workers.on_cluster(scheduler, device)
    largest = max(parameters(plan.recipe, plan.recipe.pieces, cell) for cell in plan.cells)
    return workers.on_this_machine(device, len(plan.cells), largest)


def _timing(
    plan: Plan, encoded: dict[str, Encoded], pool: Workers, progress: Progress
) -> dict[str, Any]:
    """On one worker, before any cell trains."""
    place = scheduling.wait_for_slots(pool, progress)[0]
    progress("Timing the decoders", 0, 0)
    shapes = sorted({(cell.encoder, cell.decoder, cell.norm) for cell in plan.cells})
    pieces = max(data.size for data in encoded.values())
    timing = pool.executor.submit(run_timing, plan.recipe, pieces, shapes, place).result()
    names = ("{}x{}:{}".format(*shape) for shape in shapes)
    return timing | {"speeds": dict(zip(names, timing["speeds"], strict=True))}


def _description(
    data: str | Path, request: Request, plan: Plan, encoded: dict[str, Encoded]
) -> dict[str, Any]:
    entry = parallel_catalogue.entry_for(data)
    name = next(iter(plan.texts.values())).name
    pairs = {}
    for pair, text in plan.texts.items():
        sources, references = map(list, zip(*text.splits["test"], strict=True))
        pairs[pair] = text.counts | {
            "dropped": text.dropped,
            "too_long": encoded[pair].too_long,
            "test_in_training": text.test_in_training,
            "pieces": encoded[pair].size,
            "copy_bleu": scoring.bleu(sources, references, languages(pair)[1]),
        }
    return {
        "title": title_of(request, plan),
        "input": {
            "name": name,
            "source": name if entry else str(Path(data).expanduser().resolve()),
            "in_catalogue": entry is not None,
            "hash": digest([text.fingerprint for text in plan.texts.values()]),
        },
        "settings": asdict(request),
        "recipe": asdict(plan.recipe),
        "pairs": pairs,
    }


def _notes(manifest: dict[str, Any]) -> list[str]:
    notes = []
    for pair, facts in manifest["pairs"].items():
        if dropped := [f"{n:,} in {split}" for split, n in facts["dropped"].items() if n]:
            notes.append(f"{pair}: pairs dropped for an empty side: {', '.join(dropped)}.")
        if count := facts["too_long"]:
            notes.append(
                f"{pair}: training pairs dropped for having over {MAX_TOKENS} pieces: {count:,}."
            )
        if count := facts["test_in_training"]:
            notes.append(
                f"{pair}: test pairs that also occur in training: {count:,} of {facts['test']:,}."
            )
    if tokens := manifest["recipe"]["batch_tokens"]:
        notes.append(
            f"A batch has up to {tokens:,} tokens, and not the preset's "
            f"{manifest['recipe']['batch_sentences']} sentences. That changes the scores."
        )
    if (busy := manifest["timing"]["busy"]) > _BUSY:
        notes.append(
            f"The machine was {busy:.0%} busy when decoding was timed, so speeds are rough."
        )
    return notes
