"""The tables of every Attention result, whichever kind of model its attention came from."""

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...inputs.corpora import Corpus
from ...store.results import Parts
from . import counting
from .result import TEXT_FILE
from .text import Text


def attention_tables(
    corpus: Corpus, text: Text, attention: Floats, untrained: Floats, **others: Floats
) -> Parts:
    """Store summed attention beside the word frequencies and co-occurrences of the same `text`.

    `attention` and `untrained` are (heads, words, words), over the corpus's most frequent words.
    """
    count = attention.shape[-1]
    frequencies = np.bincount(text.ids, minlength=count + 1)[1 : count + 1]
    words = pd.DataFrame({"word": corpus.types[:count], "frequency": frequencies})
    return {
        "words.parquet": words.assign(tag=corpus.tags[:count]) if corpus.tags else words,
        "attention.npz": {
            "attention": attention.astype(np.float32),
            "untrained": untrained.mean(axis=0, keepdims=True).astype(np.float32),
            **others,
        },
        "counts.npz": {"left": counting.left_counts(text, count)},
        TEXT_FILE: corpus.to_arrays(),
    }
