"""Batches of sentences of similar length, in an order that depends on the data alone."""

from collections.abc import Iterator
from itertools import chain, count, islice

import numpy as np

from ....arrays import Integers
from ....models.running.batching import by_tokens
from ..recipes import Recipe


def by_length(lengths: Integers, size: int) -> list[Integers]:
    order = np.argsort(lengths, kind="stable")
    return [order[first : first + size] for first in range(0, len(order), size)]


def _epoch(sources: Integers, targets: Integers, recipe: Recipe, number: int) -> list[Integers]:
    """Batch one epoch, given the sentences' lengths. All epochs have the same number of batches."""
    generator = np.random.default_rng(number)
    shuffled = generator.permutation(len(sources))
    sources, targets = sources[shuffled], targets[shuffled]
    if recipe.batch_tokens:
        batches = by_tokens(np.maximum(sources, targets), recipe.batch_tokens)
    else:  # Lengths are rounded to even numbers, so that batches differ more between epochs.
        batches = by_length((targets // 2) * 1000 + sources // 2, recipe.batch_sentences)
    return [shuffled[batches[at]] for at in generator.permutation(len(batches))]


def training_batches(
    sources: Integers, targets: Integers, recipe: Recipe, step: int
) -> tuple[int, Iterator[Integers]]:
    """Return the number of batches per epoch, and an endless stream of them from `step` on."""
    length = len(_epoch(sources, targets, recipe, 0))
    epochs = (_epoch(sources, targets, recipe, number) for number in count(step // length))
    return length, islice(chain.from_iterable(epochs), step % length, None)
