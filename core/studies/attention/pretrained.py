"""From a corpus and a pretrained model to a stored Attention result."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...models import checkpoints as models
from ...models.devices import choose_device
from ...progress import Progress
from ...store import checkpoints, results
from ...store.provenance import provenance
from . import counting, settings
from .passages import passages
from .result import STUDY, TEXT_FILE, AttentionResult, word_table
from .source import Source
from .text import require_enough

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy")


def read_attention(
    source: Source,
    model: str | Path,
    chosen: dict[str, int],
    device: str,
    recompute: bool,
    progress: Progress,
) -> AttentionResult:
    """`chosen` has `window`, `sample` and `top`."""
    started, corpus = time.monotonic(), source.corpus
    for name, value in chosen.items():
        settings.check(name, value)
    require_enough(corpus, 1)
    checkpoint, top = models.resolve(model), min(chosen["top"], len(corpus.types))
    sample = passages(corpus, chosen["window"], chosen["sample"])
    identity = (corpus.fingerprint, checkpoint.identity, chosen, corpus.tags[:top])
    identifier = results.result_id(STUDY, _METHOD_VERSION, *identity)
    if (stored := results.find_whole(identifier)) and not recompute:
        return AttentionResult(stored)

    from .pretrained_sums import summed_attention

    keys = {identifier: checkpoint, f"{identifier}-control": replace(checkpoint, is_untrained=True)}
    own, control = (
        summed_attention(one, sample, corpus.types, top, device, key, progress)
        for key, one in keys.items()
    )
    progress("Saving the result", 0, 0)
    frequencies = np.bincount(sample.ids, minlength=top + 1)[1 : top + 1]
    parts: dict[str, Arrays | pd.DataFrame] = {
        "words.parquet": word_table(corpus, frequencies),
        "attention.npz": {
            "attention": own["words"].reshape(-1, top, top).astype(np.float32),
            "untrained": control["words"].mean(axis=(0, 1))[None].astype(np.float32),
            "aside": (own["aside"][..., :2] / own["aside"][..., 2:]).reshape(-1, 2),
        },
        "counts.npz": {"left": counting.left_counts(sample, top)},
        TEXT_FILE: corpus.to_arrays(),
    }
    layers, heads = own["aside"].shape[:2]
    special, first = (control["aside"][..., :2] / control["aside"][..., 2:]).mean(axis=(0, 1))
    title = f"{corpus.name}, read by {models.short_name(checkpoint.name)}"
    usual = {"window": settings.PASSAGE, "top": settings.TOP}
    departures = [f"{name} {chosen[name]}" for name in usual if chosen[name] != usual[name]]
    command = source.command("attention", {"model": checkpoint.name, **chosen})
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": ", ".join([title, f"{len(sample.ids):,} tokens", *source.phrases(departures)]),
        "input": source.record,
        "model": {"name": checkpoint.name, "revision": checkpoint.revision},
        "settings": chosen,
        "architecture": {"blocks": layers, "heads": heads, "window": chosen["window"]},
        "top": top,
        "sample_tokens": len(sample.ids),
        "passages": len(sample.bounds) - 1,
        "untrained_aside": float(special + first),
        "notes": list(corpus.notes),
        **provenance(command, _LIBRARIES, choose_device(device), started),
    }
    stored = results.save(manifest, parts)
    for key in keys:
        checkpoints.remove(key)
    return AttentionResult(stored)
