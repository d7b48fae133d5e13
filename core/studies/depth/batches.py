"""Batches of sentences of like length, in an order that depends on the data alone."""

from collections.abc import Iterator
from itertools import chain, count, islice

import numpy as np

from ...arrays import Integers
from ...models.batching import by_tokens
from .recipes import Recipe


def by_length(lengths: Integers, size: int) -> list[Integers]:
    order = np.argsort(lengths, kind="stable")
    return [order[first : first + size] for first in range(0, len(order), size)]


def _epoch(sources: Integers, targets: Integers, recipe: Recipe, number: int) -> list[Integers]:
    """`sources` and `targets` are the sentences' lengths. Every epoch has as many batches."""
    generator = np.random.default_rng(number)
    shuffled = generator.permutation(len(sources))
    sources, targets = sources[shuffled], targets[shuffled]
    if recipe.batch_tokens:
        batches = by_tokens(np.maximum(sources, targets), recipe.batch_tokens)
    else:  # Lengths go in steps of two, so that a batch meets other sentences each epoch.
        batches = by_length((targets // 2) * 1000 + sources // 2, recipe.batch_sentences)
    return [shuffled[batches[at]] for at in generator.permutation(len(batches))]


def training_batches(
    sources: Integers, targets: Integers, recipe: Recipe, step: int
) -> tuple[int, Iterator[Integers]]:
    """The number in an epoch; and the batches from number `step` on, for ever."""
    length = len(_epoch(sources, targets, recipe, 0))
    epochs = (_epoch(sources, targets, recipe, number) for number in count(step // length))
    return length, islice(chain.from_iterable(epochs), step % length, None)
