"""The Attention study, from a corpus to a stored result.

A trained model, a pretrained one and counts alone each produce the tables of `tables.py`.
"""

from ...inputs.corpora.search import with_phrases
from ...store.stored import StoredResult
from ..base import Run
from .computing import counts_only, pretrained, trained
from .settings import AttentionSettings


def compute(settings: AttentionSettings, run: Run) -> StoredResult:
    corpus, source = settings.read_corpus(run.progress, settings.by)
    corpus = with_phrases(corpus, settings.listed)
    if settings.counts_only:
        return counts_only.compute(settings, corpus, source, run)
    producer = trained if settings.model is None else pretrained
    return producer.compute(settings, corpus, source, run)
