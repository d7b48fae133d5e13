"""The Attention study, from a corpus to a stored result."""

import time
from dataclasses import asdict
from pathlib import Path

from ... import environment
from ...errors import LayerscopeError
from ...inputs.columns import Choices
from ...models.options import check_device_name
from ...progress import Progress, duration, silent
from ...store import results
from ...store.provenance import provenance
from .plan import estimated_seconds, plan
from .pretrained import read_attention
from .result import STUDY, AttentionResult
from .settings import PASSAGE, SAMPLE, TOP, Architecture, Shortcuts
from .source import Paths, Source

_LIBRARIES = ("torch", "numpy")


def analyse_attention(
    corpus: Paths,
    *,
    model: str | Path | None = None,
    sample: int | None = None,
    columns: Choices | None = None,
    lemmas: bool = False,
    preset: str = "quick",
    steps: int | None = None,
    top: int = TOP,
    blocks: int = Architecture.blocks,
    heads: int = Architecture.heads,
    width: int = Architecture.width,
    window: int | None = None,
    vocabulary: int = Architecture.vocabulary,
    softmax: str = Shortcuts.softmax,
    precision: str = Shortcuts.precision,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> AttentionResult:
    """Train a miniature GPT on a corpus, and set its attention against co-occurrence counts.

    `corpus` is a catalogue name, or one or more paths of files, folders or zips. `steps` overrides
    the `preset` ("quick" or "full"). `top` is how many of the most frequent words are compared.
    `columns` names a table's column, as in {"text": "Speech"}; `lemmas` reads CoNLL-U's lemmas.
    The adaptive `softmax` and a `precision` of bfloat16 are quicker, and change the scores; "full"
    and "float32" turn them off.
    With `model`, a Hugging Face name or a folder, nothing is trained: that model reads a `sample`
    of so many tokens. `window` is 64 tokens for it by default, and 20 for the miniature GPT.
    An existing result is returned at once, unless `recompute` asks for a complete copy of your own.
    Raises `LayerscopeError` for bad input.
    """
    started = time.monotonic()
    if window is None:
        window = Architecture.window if model is None else PASSAGE
    shape = Architecture(blocks, heads, width, window, vocabulary)
    shortcuts = Shortcuts(softmax, precision)
    departures = {**shape.departures(), **shortcuts.departures()}
    check_device_name(device)
    environment.require_writable("run an analysis")
    if model is None and sample is not None:
        raise LayerscopeError("A sample is for a pretrained model. Name one (--model).")
    for_training = departures | {"steps": steps, "seed": seed, "preset": preset != "quick"}
    unused = [name for name, value in for_training.items() if value and name != "window"]
    if model is not None and unused:
        raise LayerscopeError(f"A pretrained model is not trained here. Leave out --{unused[0]}.")
    source = Source(corpus, columns, lemmas, progress)
    if model is not None:
        reading = {"window": window, "sample": SAMPLE if sample is None else sample, "top": top}
        return read_attention(source, model, reading, device, recompute, progress)
    loaded = source.corpus
    run = plan(loaded, shape, shortcuts, preset, steps, top, seed)
    identifier = results.result_id(STUDY, run.training_key, run.top, *loaded.tags[: run.kept])
    if (stored := results.find_whole(identifier)) and not recompute:
        return AttentionResult(stored)

    progress(f"Starting: about {duration(estimated_seconds(run))} on this CPU", 0, 0)
    from .trained import compute

    computed = compute(loaded, run, device, progress)
    progress("Saving the result", 0, 0)
    departures |= {"top": top} if top != TOP else {}
    departures |= {"seed": seed} if seed else {}
    command = source.command("attention", {"steps": run.steps, **departures})
    phrases = source.phrases(f"{name} {value}" for name, value in departures.items())
    few = f"The vocabulary has only {run.top} words, so all of them are used."
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": ", ".join([loaded.name, f"{run.steps:,} steps", *phrases]),
        "input": source.record,
        "settings": asdict(shape)
        | shortcuts.departures()
        | {"steps": run.steps, "top": top, "seed": seed},
        "architecture": asdict(run.shape),
        "top": run.top,
        **computed.facts,
        "notes": [*loaded.notes, *[few] * (run.top < top), *computed.notes],
        **provenance(command, _LIBRARIES, computed.device, started),
    }
    return AttentionResult(results.save(manifest, computed.parts))
