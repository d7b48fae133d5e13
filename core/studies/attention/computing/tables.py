"""The tables of every Attention result, whichever kind of model its attention came from."""

import numpy as np
import pandas as pd

from ....arrays import Floats, Integers
from ....inputs.corpora.corpus import Corpus
from ....store.stored import Parts
from ...corpus_settings import TEXT_FILE
from ..counts import counting
from ..counts.text import Text
from ..result import ATTENTION_FILE


def count_tables(corpus: Corpus, text: Text, words: Integers) -> Parts:
    """The frequencies and co-occurrences of these words in a `text`, and the whole corpus."""
    frequencies = np.bincount(text.slots(words), minlength=len(words) + 1)[1:]
    table = pd.DataFrame({"word": [corpus.types[word] for word in words], "frequency": frequencies})
    if corpus.tags:
        table["tag"] = [corpus.tags[word] for word in words]
    return {
        "words.parquet": table,
        "counts.npz": {"left": counting.left_counts(text, words)},
        TEXT_FILE: corpus.to_arrays(),
    }


def attention_tables(attention: Floats, untrained: Floats, **others: Floats) -> Parts:
    """Both are (heads, words, words), summed over the same text as the counts."""
    arrays = {
        "attention": attention.astype(np.float32),
        "untrained": untrained.mean(axis=0, keepdims=True).astype(np.float32),
    }
    return {ATTENTION_FILE: arrays | others}
