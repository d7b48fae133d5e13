"""A whole ranking, against transformer-ranker's search for each model's best layer."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from core import rank_embeddings
from core.inputs.units import ItemSource
from core.models.loading.checkpoints import resolve, short_name
from core.models.running.model import Model

from .rows import Row, faster, timed, use_peers

_MODELS = ("sentence-transformers/all-MiniLM-L6-v2", "openai-community/gpt2")
_OPENING_WORDS = 10


def _ours(table: pd.DataFrame, device: str) -> str:
    """From a file to a stored result, with an empty cache. Returns the best model."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERSCOPE_HOME"] = home
        table.to_csv(path := Path(home, "texts.csv"), index=False)
        ranking = rank_embeddings(path, _MODELS, unit="text", device=device).ranking()
        return ranking.nlargest(1, "uncorrected")["model"].item()


def _theirs(table: pd.DataFrame, device: str) -> str:
    """The peer at its defaults, but for `bestlayer`. It tries one pooling of each layer."""
    from datasets import Dataset
    from transformer_ranker import TransformerRanker

    dataset = Dataset.from_pandas(table.assign(label=pd.factorize(table["label"])[0]))
    ranker = TransformerRanker(dataset, text_column="text", label_column="label")
    return ranker.run(list(_MODELS), layer_aggregator="bestlayer", device=device).best_model()


def _row(what: str, texts: Sequence[str], labels: Sequence[str], device: str) -> Row:
    table = pd.DataFrame({"text": texts, "label": labels})
    (found, ours), (expected, theirs) = (timed(partial(f, table, device)) for f in (_ours, _theirs))
    # They score by different measures, so they need not agree.
    check = f"we put {short_name(found)} first, and its H-score {short_name(expected)}"
    work = f"Ranking {' and '.join(map(short_name, _MODELS))}: {what}"
    return faster(work, ours, "transformer-ranker", theirs, 3, check)


def measure(device: str) -> Iterator[Row]:
    use_peers()
    for model in _MODELS:  # Neither side's time includes a download.
        Model(resolve(model), "cpu")
    items = ItemSource("yahoo-questions", "text").load().items
    texts, labels = [item.context for item in items], [item.label for item in items]
    openings = [" ".join(text.split()[:_OPENING_WORDS]) for text in texts]
    yield _row(f"each question's first {_OPENING_WORDS} words", openings, labels, device)
    yield _row("`yahoo-questions`", texts, labels, device)
