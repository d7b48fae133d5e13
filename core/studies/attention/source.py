"""Reading the corpus that some settings name."""

from ...inputs import corpus_catalogue
from ...inputs.corpora import Corpus
from ...progress import Progress
from ...store.manifest import Input
from .settings import TrainingSettings


def read_corpus(settings: TrainingSettings, progress: Progress) -> tuple[Corpus, Input]:
    """Return the corpus, and what a manifest records of it."""
    named = settings.corpus
    corpus = corpus_catalogue.load_corpus(
        named, progress, settings.columns, settings.lemmas, settings.encoding
    )
    return corpus, corpus_catalogue.record_of(named, corpus)
