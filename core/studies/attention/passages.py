"""The sample that a pretrained model reads: passages of one window, spread over the corpus."""

import numpy as np

from ...errors import LayerscopeError
from ...inputs.corpora import Corpus
from .text import Text


def passages(corpus: Corpus, window: int, tokens: int) -> Text:
    """Each passage is a document, so that the counts see just the pairs that the model sees."""
    whole = Text.of(corpus, len(corpus.types) + 1)
    tiles = whole.windows(window, stride=window, least=2)
    if not len(tiles):
        raise LayerscopeError(f"{corpus.name} has no document of two words or more. Add text.")
    count = int(np.clip(round(tokens / tiles.lengths.mean()), 1, len(tiles)))
    chosen = tiles[np.arange(count) * len(tiles) // count]
    ids, inside = whole.gather(chosen, window)
    return Text(ids[inside], np.cumsum([0, *chosen.lengths]))
