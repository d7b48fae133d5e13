"""A whole ranking of one model, against one plain encoding of the same texts, and against mteb."""

import json
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from sentence_transformers import SentenceTransformer

from core import rank_embeddings
from core.inputs.loading import load_corpus
from core.inputs.tasks.source import TaskSource

from .rows import Row, require, timed, use_peers, watched

_MODEL, _TARGET = "sentence-transformers/all-MiniLM-L6-v2", 1.3
_DOCUMENTS, _DOCUMENT_TOKENS = 100_000, 10


def _ours(name: str, device: str) -> dict[str, Any]:
    """From the input to a stored result, with loading, and with an empty cache."""
    before = os.environ["LAYERSCOPE_HOME"]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "catalogue").symlink_to(Path(before, "catalogue"))
        os.environ["LAYERSCOPE_HOME"] = home
        found = rank_embeddings(name, _MODEL, device=device).to_json()
    os.environ["LAYERSCOPE_HOME"] = before
    return found


def _plain(texts: list[str], device: str) -> object:
    return SentenceTransformer(_MODEL, device=device).encode(texts)


def _by_mteb(device: str) -> float:
    import mteb
    from datasets import Dataset, DatasetDict

    pairs = TaskSource("stsb", "text").load()
    texts = [item.context for item in pairs.items]
    rows = [(texts[one.first - 1], texts[one.second - 1], one.score) for one in pairs.links]
    table = pd.DataFrame(rows, columns=["sentence1", "sentence2", "score"])
    task = mteb.get_task("STSBenchmark")
    task.dataset, task.data_loaded = DatasetDict(test=Dataset.from_pandas(table)), True
    model = SentenceTransformer(_MODEL, device=device)
    return mteb.evaluate(model, task, cache=None, co2_tracker=False)[0].get_score()


def _row(work: str, ours: float, peer: str, theirs: float, check: str) -> Row:
    times = f"{ours:.1f} s", f"{peer}: {theirs:.1f} s", f"{ours / theirs:.2f}× as long"
    return Row(work, *times, f"{_TARGET}×", ours / theirs <= _TARGET, check)


def measure(device: str) -> Iterator[Row]:
    use_peers()
    _plain(["Neither side's time includes a download."], device)
    for name in ("banking77", "xquad", "stsb"):
        texts = [item.context for item in TaskSource(name, "text").load().items]
        (found, ours), (_, theirs) = (
            timed(partial(_ours, name, device)),
            timed(partial(_plain, texts, device)),
        )
        yield _row(
            f"Ranking `{name}`", ours, "`encode`", theirs, f"{len(found['ranking'])} candidates"
        )
    expected, theirs = timed(partial(_by_mteb, device))
    stock = found["baselines"]["usual"][_MODEL]
    check = require(abs(stock - expected) < 1e-4, f"Spearman {stock:.4f} and {expected:.4f}")
    yield _row("Ranking `stsb`", ours, "mteb", theirs, check)
    yield _many_documents(device)


def _many_documents(device: str) -> Row:
    """The documents are runs of Shakespeare's words. Their length changes only the time."""
    corpus = load_corpus(["shakespeare"])
    starts = range(0, _DOCUMENTS * _DOCUMENT_TOKENS, _DOCUMENT_TOKENS)
    texts = [corpus.written(start, start + _DOCUMENT_TOKENS - 1) for start in starts]
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"document": texts}).to_csv(path := Path(folder, "more.csv"), index=False)
        command = ["rank", "xquad", "--documents", path, "--model", _MODEL, "--device", device]
        printed, gigabytes, seconds = watched("-m", "core", *command, "--json")
    check = f"{len(json.loads(printed)['ranking'])} candidates, in {seconds:.0f} s"
    work = f"Ranking `xquad` among {_DOCUMENTS:,} documents"
    return Row(work, f"{gigabytes:.2f} GB", "", "", "4 GB", gigabytes < 4, check)
