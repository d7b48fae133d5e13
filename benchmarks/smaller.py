"""Smaller embedders and a smaller classifier, saved and then run by the plain libraries."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from sentence_transformers import SentenceTransformer

from core import prune_model, save_model
from core.studies.pruning import reading
from core.studies.pruning.result import PruningResult
from core.tasks.similarity import Embedding

from .rows import Row, in_turns, require, timed, use_peers

_EMBEDDER, _STOCK = (f"sentence-transformers/all-MiniLM-L{n}-v2" for n in (12, 6))
_CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_KEPT, _MINUTES, _TIMED_TEXTS = 0.97, 5, 320


def _speed_ups(runs: dict[str, Callable[[list[str]], Any]], texts: list[str]) -> dict[str, float]:
    """Over the first of them, on a sample of the texts."""
    some = texts[:: max(1, len(texts) // _TIMED_TEXTS)]
    found = in_turns(*(partial(timed, partial(run, some)) for run in runs.values()), rounds=3)
    return {name: found[0][1] / seconds for name, (_, seconds) in zip(runs, found, strict=True)}


def _row(
    result: PruningResult, scores: dict[str, float], speeds: dict[str, float], goal: float
) -> Row:
    count, minutes = result.settings.distil or 0, result.seconds_to_compute / 60
    measured, kept = result.step(count)["test"], scores["ours"] / scores["whole"]
    check = require(
        abs(scores["ours"] - measured) < 2e-3, f"{scores['ours']:.4f} and {measured:.4f}"
    )
    said = {name: f"{scores[name]:.3f} at {speeds[name]:.1f}×" for name in scores}
    return Row(
        f"{result.title}: {result.depth - count} of {result.depth} layers",
        said.pop("ours"),
        "; ".join(f"{name}: {own}" for name, own in said.items()),
        f"{kept:.1%} at {speeds['ours']:.2f}×, in {minutes:.1f} min",
        f"{_KEPT:.0%} at {goal}×, in {_MINUTES} min",
        kept >= _KEPT and speeds["ours"] >= goal and minutes <= _MINUTES,
        check,
    )


def _embedder(name: str, static: Any, folder: Path, device: str) -> Row:
    options: dict[str, Any] = {"test": name, "test_rows": 2000, "against": _STOCK, "distil": 8}
    result = prune_model(name, _EMBEDDER, **options, device=device, recompute=True)
    save_model(result, folder, drop=8)
    named = {"whole": _EMBEDDER, "ours": str(folder), "all-MiniLM-L6-v2": _STOCK}
    runs: dict[str, Any] = {
        key: partial(SentenceTransformer(own, device=device).encode, normalize_embeddings=True)
        for key, own in named.items()
    }
    runs["model2vec"] = partial(static.encode, normalize=True)
    test = reading.read(result.settings, result.kind).test
    assert test
    task = Embedding(test, seed=0)
    texts = [one.text for one in task.excerpts]
    values = [task.score(list(run(texts).astype(np.float32))) for run in runs.values()]
    scores = dict(zip(runs, task.compare(values, seed=0).scores, strict=True))
    return _row(result, scores, _speed_ups(runs, texts), 2.5)


def _classifier(folder: Path, device: str) -> Row:
    result = prune_model(
        "reviews", _CLASSIFIER, test="reviews", distil=3, device=device, recompute=True
    )
    save_model(result, folder, drop=3)
    test = reading.read(result.settings, result.kind).test
    assert test
    items = sorted(test.items, key=lambda item: len(item.context))
    texts, labels = [one.context for one in items], np.array([one.label == "1" for one in items])
    runs: dict[str, Any] = {
        key: transformers.pipeline("text-classification", own, device=device, batch_size=32)
        for key, own in {"whole": _CLASSIFIER, "ours": str(folder)}.items()
    }
    scores = {
        key: float(np.mean([one["label"] == "POSITIVE" for one in run(texts)] == labels))
        for key, run in runs.items()
    }
    return _row(result, scores, _speed_ups(runs, texts), 1.8)


def measure(device: str) -> Iterator[Row]:
    use_peers()
    from model2vec.distill import distill

    static = distill(_EMBEDDER, device=device)
    for name in (_STOCK, _CLASSIFIER):  # No time includes a download.
        transformers.AutoModel.from_pretrained(name)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("banking77", "xquad"):
            yield _embedder(name, static, Path(folder, name), device)
        yield _classifier(Path(folder, "reviews"), device)
