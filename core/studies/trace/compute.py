"""From a sentence and a model to a stored trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ... import environment
from ...hashing import digest
from ...inputs.loading import load_corpus, load_table, record_of
from ...models import estimates
from ...models.lenses import fitting
from ...models.lenses.fitting import Lenses
from ...models.lenses.probes import Probe
from ...models.lenses.reader import Reader, require_predictions
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint
from ...models.options import precision_notes
from ...models.running.outputs import block_states
from ...progress import Progress
from ...store import state_cache
from ...store.manifest import Input
from ...store.stored import Parts, StoredResult
from ...tasks.accuracy import label_names
from ..base import Run
from . import spelling
from .result import READINGS, TOP
from .settings import LENSES, TraceSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
_PASSAGE_WORDS, _MOST_PASSAGES, _ROWS_AT_ONCE, _TITLE_LETTERS = 48, 500, 256, 60


@cache
def _everyday_text() -> list[str]:
    paragraphs = (environment.DATA / "everyday.txt").read_text("utf-8").strip().split("\n\n")
    sentences = list(dict.fromkeys(item.context for item in load_table("starter").items))
    return paragraphs + [" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4)]


def _lens_text(settings: TraceSettings, progress: Progress) -> tuple[list[str], Input]:
    if not settings.corpus:
        texts = _everyday_text()
        return texts, {"name": "everyday English", "in_catalogue": False, "hash": digest(texts)}
    corpus = load_corpus(settings.corpus, progress, settings.columns, encoding=settings.encoding)
    spans = [
        (first, min(first + _PASSAGE_WORDS, corpus.bounds[document + 1]) - 1)
        for document in corpus.originals
        for first in range(corpus.bounds[document], corpus.bounds[document + 1], _PASSAGE_WORDS)
    ]
    drawn = np.random.default_rng(0).permutation(len(spans))[:_MOST_PASSAGES]
    texts = list(dict.fromkeys(corpus.written(*spans[at]) for at in drawn))
    return texts, record_of(settings.corpus, corpus)


@lru_cache(maxsize=2)  # Two models may stand side by side.
def _reader(checkpoint: Checkpoint, device: str) -> Reader:
    require_predictions(checkpoint)
    estimates.announce([estimates.estimate(checkpoint, tokens=None, with_head=True)])
    return Reader(checkpoint, device)


def _lenses(reader: Reader, texts: Sequence[str], progress: Progress) -> Lenses:
    key = digest(_METHOD_VERSION, reader.model.checkpoint.identity, texts)
    if not (known := state_cache.get(key)):
        state_cache.put(key, known := vars(fitting.fit(reader, texts, progress)))
    return Lenses(**known)


def _read(reader: Reader, lenses: Lenses, probes: list[Probe]) -> Iterator[Tensor]:
    """Each token's log probabilities, as (`READINGS`, layers, vocabulary)."""
    model, states = reader.model, reader.states(probes)
    known = block_states(model, probes)
    with model.refusing("its later blocks reuse what earlier ones compute"):
        skipped = [reader.states(probes, layer, known) for layer in range(1, model.depth + 1)]
    fitted = fitting.mapped(states, lenses.weight, lenses.bias)
    rows = torch.stack([fitted, states, torch.cat(skipped)]).movedim(2, 0)
    for part in rows.split(max(1, _ROWS_AT_ONCE // (len(READINGS) * model.depth))):
        found = reader.log_probabilities(part.flatten(0, 2)).unflatten(0, part.shape[:3])
        found[:, 0, -1] = found[:, 1, -1]  # They differ at most by rounding.
        yield from found


def _followed(found: np.ndarray, also: Sequence[int]) -> tuple[np.ndarray, dict[str, Any]]:
    """The ids that are ever among the likeliest, or asked for, and their ranks and chances."""
    rows = found.reshape(-1, found.shape[-1])
    ordered = np.sort(rows, axis=1)
    likeliest = (
        np.flatnonzero(row >= own[-TOP:][0])[: 2 * TOP]
        for row, own in zip(rows, ordered, strict=True)
    )
    ids = np.unique(np.concatenate([*likeliest, np.array(also, int)]))
    chosen = rows[:, ids]
    below = [own.searchsorted(row, "right") for row, own in zip(chosen, ordered, strict=True)]
    reading, layer, place = np.indices((*found.shape[:2], len(ids))).reshape(3, -1)
    return ids, {
        "reading": reading.astype(np.int8),
        "layer": layer.astype(np.int16) + 1,
        "id": ids[place].astype(np.int32),
        "probability": np.exp(chosen).ravel(),
        "rank": rows.shape[1] + 1 - np.ravel(below).astype(np.int32),
    }


def _predictions(
    reader: Reader, lenses: Lenses, ids: list[int], probes: list[Probe], asked: list[int]
) -> Parts:
    model, tables, words = reader.model, [], []
    labels = label_names(model) if "classifier" in model.kind else []
    for position, found in enumerate(_read(reader, lenses, probes)):
        own = found.numpy()[..., : len(labels) or None]
        chosen, columns = _followed(own, asked if labels else [*asked, *ids])
        tables.append(pd.DataFrame(columns).assign(position=np.int8(position)))
        before = ids[: position + (model.kind == "decoder")]
        for token in chosen.tolist():
            text = labels[token] if labels else spelling.spelt(model.tokenizer, before, token)
            words.append((position, token, text, np.exp(lenses.constant[token])))
    return {
        "predictions.parquet": pd.concat(tables),
        "words.parquet": pd.DataFrame(words, columns=["position", "id", "text", "baseline"]),
    }


def compute(settings: TraceSettings, run: Run) -> StoredResult:
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    texts, source = _lens_text(settings, run.progress)
    if stored := run.find_stored(_METHOD_VERSION, checkpoint.identity, texts, settings.method()):
        return stored

    run.progress("Loading the model", 0, 0)
    reader = _reader(checkpoint, settings.device)
    model, (ids, tokens) = reader.model, spelling.tokenise(reader.model, settings.text)
    followed = {word: spelling.id_of(model, word) for word in settings.follow}
    lenses, probes = _lenses(reader, texts, run.progress), reader.prober.for_each_token(ids)
    run.progress("Reading the layers", 0, 0)
    parts = _predictions(reader, lenses, ids, probes, list(followed.values()))
    is_blank = np.equal(ids, model.tokenizer.mask_token_id) & (model.kind == "masked")
    parts["tokens.parquet"] = pd.DataFrame(
        {"id": ids, "text": tokens, "is_added": reader.prober.is_added(ids), "is_blank": is_blank}
    )
    parts["lenses.parquet"] = pd.concat(
        pd.DataFrame({"lens": lens, "layer": range(1, len(kl) + 1), "kl": kl, "same_top": same})
        for lens, kl, same in zip(LENSES, lenses.kl, lenses.same_top, strict=True)
    )
    if (attention := reader.attention(probes, ids)) is not None:
        parts["attention.npz"] = {"weights": attention.half().numpy()}

    words = " ".join(settings.text.split())
    words = words if len(words) <= _TITLE_LETTERS else f"{words[: _TITLE_LETTERS - 1]}…"
    return run.save(
        replace(settings, model=checkpoint.name, corpus=source.get("sources")),
        subject=f"“{words}” in {checkpoints.short_name(checkpoint.name)}",
        source=source,
        facts={
            "model": model.facts,
            "baseline_kl": float(lenses.baseline),
            "predictions": dict(zip(("fitted", "scored"), lenses.counts.tolist(), strict=True)),
            "followed": followed,
        },
        notes=precision_notes(checkpoint.precision, model.precision),
        parts=parts,
        device=model.device,
    )
