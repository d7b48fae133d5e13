"""The Attention study, from a corpus to a stored result.

A trained model and a pretrained one each produce the same tables, those of `tables.py`.
"""

from ...store.results import StoredResult
from ..base import Run
from . import pretrained, trained
from .settings import AttentionSettings
from .source import read_corpus


def compute(settings: AttentionSettings, run: Run) -> StoredResult:
    corpus, source = read_corpus(settings, run.progress)
    producer = trained if settings.model is None else pretrained
    return producer.compute(settings, corpus, source, run)
