"""Word vectors for every layer. The model is loaded only if the hidden-state cache lacks some.

The cache keeps the subwords' states, a chunk of words at a time. So a change of pooling or of any
analysis setting does not run the model again, and a killed run resumes after its last chunk.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import environment, memory
from ..arrays import Arrays, Floats
from ..hashing import digest
from ..inputs.words import Skipped, Word, WordSet, require_enough
from ..progress import Progress
from ..store import state_cache
from .checkpoints import Checkpoint

# Raise this with any change to what `WordEncoder.encode` returns.
_STATES_VERSION = 3
_CHUNK_WORDS = 256


@dataclass(frozen=True)
class WordVectors:
    """The usable words and their vectors, as (layers from 0, words, width).

    `split` flags the words of several subwords, and `cropped` those whose context was cut to fit.
    """

    words: list[Word]
    vectors: Floats
    split: np.ndarray
    cropped: np.ndarray
    skipped: list[Skipped]
    model_facts: dict[str, Any]


def pool(states: Floats, pooling: str) -> Floats:
    """Pool one word's (subwords, layers, width) into (layers, width)."""
    if pooling == "mean":
        return states.mean(axis=0)
    return states[-1] if pooling == "last" else states[0]


def word_vectors(
    word_set: WordSet, checkpoint: Checkpoint, pooling: str, device: str, progress: Progress
) -> WordVectors:
    """Give each word its vector in every layer, and list the rows that the model cannot read."""
    words = word_set.words
    order = sorted(range(len(words)), key=lambda at: (len(words[at].context), *_place(words[at])))
    chunks = [order[at : at + _CHUNK_WORDS] for at in range(0, len(order), _CHUNK_WORDS)]
    vectors = np.empty(0, np.float32)
    usable, split, cropped = np.zeros((3, len(words)), bool)
    skipped = list(word_set.skipped)
    for chunk, encoded in _encoded_chunks(words, chunks, checkpoint, device, progress):
        split[chunk], cropped[chunk] = encoded["split"], encoded["cropped"]
        by_word = np.split(encoded["states"], np.cumsum(encoded["pieces"])[:-1])
        for at, states, problem in zip(chunk, by_word, encoded["problems"], strict=True):
            if problem:
                skipped.append(Skipped(words[at].row, f'"{words[at].word[:60]}" {problem}'))
                continue
            if not vectors.size:
                vectors = _allocate(states.shape[1], len(words), states.shape[2])
            vectors[:, at], usable[at] = pool(states, pooling), True
    kept = [word for word, is_usable in zip(words, usable, strict=True) if is_usable]
    skipped.sort(key=lambda item: item.row)
    require_enough(word_set.name, kept, skipped)
    if not usable.all():
        vectors = vectors[:, usable]
    facts = json.loads(str(encoded["facts"]))
    return WordVectors(kept, vectors, split[usable], cropped[usable], skipped, facts)


def _allocate(layers: int, words: int, width: int) -> Floats:
    """Make room for the vectors, unless they would not fit on disk, or thrice over in memory."""
    environment.require_room("results", 4 * layers * words * width)
    per_word, limit = 3 * 4 * layers * width, memory.available()  # Storing them makes two copies.
    advice = f"Take a sample of {limit // 2 // per_word:,} rows or fewer."
    memory.require(f"The vectors of {words:,} words", per_word * words, limit, advice)
    return np.empty((layers, words, width), np.float32)


def _place(word: Word) -> tuple[str, int, int]:
    return word.context, word.start, word.end


def _encoded_chunks(
    words: Sequence[Word],
    chunks: list[list[int]],
    checkpoint: Checkpoint,
    device: str,
    progress: Progress,
) -> Iterator[tuple[list[int], Arrays]]:
    """Yield each chunk with its states: first those in the cache, then those the model computes."""
    missing = []
    for chunk in chunks:
        key = digest(_STATES_VERSION, checkpoint.identity, [_place(words[at]) for at in chunk])
        if encoded := state_cache.get(key):
            yield chunk, encoded
        else:
            missing.append((key, chunk))
    if not missing:
        return
    progress("Loading the model", 0, 0)
    from .word_encoder import WordEncoder

    encoder = WordEncoder(checkpoint, device)
    # Progress is counted in characters, because later chunks hold longer sentences.
    sizes = [sum(map(len, {words[at].context for at in chunk})) for _, chunk in missing]
    for done, (key, chunk) in enumerate(missing):
        progress("Running the model", sum(sizes[:done]), sum(sizes))
        encoded = encoder.encode([words[at] for at in chunk])
        state_cache.put(key, encoded)
        yield chunk, encoded
