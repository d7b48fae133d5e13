"""Reading the corpus that some settings name."""

from pathlib import Path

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
    entry = corpus_catalogue.entry_for(named)
    return corpus, {
        "name": corpus.name,
        "sources": [entry.name] if entry else [str(Path(p).expanduser().resolve()) for p in named],
        "in_catalogue": entry is not None,
        "hash": corpus.fingerprint,
        "tokens": len(corpus.tokens),
        "types": len(corpus.types),
        "documents": len(corpus.documents),
    }
