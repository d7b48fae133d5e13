"""From a sentence and a model to a stored trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ...errors import LayerscopeError
from ...hashing import digest
from ...models import estimates
from ...models.lenses import fitting
from ...models.lenses.embedders import EmbedderReader
from ...models.lenses.fitting import Lenses
from ...models.lenses.probes import Probe
from ...models.lenses.reader import Reader
from ...models.loading import checkpoints, networks
from ...models.loading.checkpoints import Checkpoint
from ...models.options import precision_notes
from ...models.running.outputs import block_states
from ...progress import Progress
from ...store import state_cache
from ...store.stored import Parts, StoredResult
from ..base import Run
from . import lens_text, spelling
from .result import READINGS, TOP
from .settings import LENSES, TraceSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
_ROWS_AT_ONCE, _TITLE_LETTERS = 256, 60


@lru_cache(maxsize=2)  # Two models may stand side by side.
def _kind(checkpoint: Checkpoint) -> str:
    if (kind := networks.kind_of(checkpoint)) == "reranker":
        raise LayerscopeError(
            f'"{checkpoint.name}" is a reranker, which scores a pair of texts. Choose an embedder, '
            "a classifier, a masked model or a decoder."
        )
    return kind


@lru_cache(maxsize=2)
def _reader(checkpoint: Checkpoint, device: str) -> Reader:
    is_embedder = _kind(checkpoint) == "embedder"
    estimates.announce([estimates.estimate(checkpoint, tokens=None, with_head=not is_embedder)])
    return (EmbedderReader if is_embedder else Reader)(checkpoint, device)


def _lenses(reader: Reader, progress: Progress, texts: list[str], *words: str) -> Lenses:
    key = digest(_METHOD_VERSION, reader.model.checkpoint.identity, texts, *words)
    if not (known := state_cache.get(key)):
        state_cache.put(key, known := vars(fitting.fit(reader, texts, progress)))
    return Lenses(**known)


def _among_words(
    reader: EmbedderReader, progress: Progress, texts: list[str], words: list[str], more: list[str]
) -> tuple[Reader, Lenses]:
    """The lens is tested among the corpus's `words` alone, so `more` need no new fit."""
    key = digest(_METHOD_VERSION, reader.model.checkpoint.identity, "words", words)
    if not (known := state_cache.get(key)):
        progress("Embedding the commonest words", 0, 0)
        state_cache.put(key, known := {"vectors": reader.embed(words)})
    reader = reader.among(words, known["vectors"])
    lenses = _lenses(reader, progress, texts, *words)
    if not more:
        return reader, lenses
    reader = reader.among(words + more, np.concatenate([known["vectors"], reader.embed(more)]))
    constant = fitting.mean_output(reader, torch.from_numpy(lenses.sample))
    return reader, replace(lenses, constant=constant.numpy())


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
    model, labels, tables, words = reader.model, reader.labels, [], []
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
    text = lens_text.read(settings, run.progress)
    words = lens_text.commonest_words(text.whole) if _kind(checkpoint) == "embedder" else []
    identity = (checkpoint.identity, text.passages, settings.method(), *words)
    if stored := run.find_stored(_METHOD_VERSION, *identity):
        return stored

    run.progress("Loading the model", 0, 0)
    reader = _reader(checkpoint, settings.device)
    model, (ids, tokens) = reader.model, spelling.tokenise(reader, settings.text)
    if isinstance(reader, EmbedderReader):
        listed, followed = lens_text.with_words(words, settings.follow)
        more = listed[len(words) :]
        reader, lenses = _among_words(reader, run.progress, text.passages, words, more)
    else:
        followed = {word: spelling.id_of(reader, word) for word in settings.follow}
        lenses = _lenses(reader, run.progress, text.passages)
    probes = reader.prober.for_each_token(ids)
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

    title = " ".join(settings.text.split())
    title = title if len(title) <= _TITLE_LETTERS else f"{title[: _TITLE_LETTERS - 1]}…"
    counts = dict(zip(("fitted", "scored"), lenses.counts.tolist(), strict=True))
    return run.save(
        replace(settings, model=checkpoint.name, corpus=text.source.get("sources")),
        subject=f"“{title}” in {checkpoints.short_name(checkpoint.name)}",
        source=text.source,
        facts={
            "model": model.facts,
            "baseline_kl": float(lenses.baseline),
            "predictions": counts | ({"words": len(words)} if words else {}),
            "followed": followed,
        },
        notes=precision_notes(checkpoint.precision, model.precision),
        parts=parts,
        device=model.device,
    )
