"""Tokenise a corpus as release 0.1.0 did, for the gallery results that point into it."""

from dataclasses import replace

import numpy as np

from .corpora import from_documents
from .corpus import Corpus
from .documents import Document
from .tokens import is_clipped


def with_apostrophes_apart(corpus: Corpus) -> Corpus:
    """Split words such as o' into their letters and an apostrophe."""
    parts = [[word[:-1], "'"] if is_clipped(word) else [word] for word in corpus.types]
    texts = np.split(corpus.tokens, corpus.bounds[1:-1])
    documents = (
        Document(name, [[part for token in tokens.tolist() for part in parts[token]]])
        for name, tokens in zip(corpus.documents, texts, strict=True)
    )
    return replace(from_documents(corpus.name, documents), metadata=corpus.metadata)
