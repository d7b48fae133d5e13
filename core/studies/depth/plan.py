"""What a sweep will train, settled before it starts, with an estimate of how long it will take."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...hashing import digest
from ...inputs.parallel import ParallelText
from ...models.speed import multiplications_per_second
from .cells import Cell
from .recipes import Recipe

# Raise this with any change to the numbers, so that older cells are not taken for new ones.
_METHOD_VERSION = 1
_PIECES_A_WORD = 1.5
# The share of NumPy's matrix-product rate that float32 training reaches on a CPU.
_EFFICIENCY = 0.4


def parameters(recipe: Recipe, pieces: int, cell: Cell) -> int:
    width, hidden = recipe.width, recipe.feed_forward
    norm, attention = 2 * width, 4 * width * (width + 1)
    encoder = attention + 2 * width * hidden + hidden + width + 2 * norm
    layers = cell.encoder * encoder + cell.decoder * (encoder + attention + norm)
    return pieces * width + layers + 2 * norm * (cell.norm == "pre")


@dataclass(frozen=True)
class Plan:
    """`texts` are by language pair."""

    recipe: Recipe
    cells: list[Cell]
    texts: dict[str, ParallelText]

    @cached_property
    def keys(self) -> dict[Cell, str]:
        """The same for a cell in whichever sweep it is asked for."""
        return {
            cell: digest(
                _METHOD_VERSION, self.texts[cell.pair].fingerprint, self.recipe.identity, str(cell)
            )[:24]
            for cell in self.cells
        }

    @cached_property
    def _pieces_trained_on(self) -> dict[str, float]:
        """On one side and in all the steps, guessed from the words of a sample."""
        found, recipe = {}, self.recipe
        for pair, text in self.texts.items():
            sample = text.splits["train"][:2000]
            words = sum(len(f"{one} {other}".split()) for one, other in sample) / (2 * len(sample))
            pieces, pairs = _PIECES_A_WORD * words, text.counts["train"]
            rows = recipe.batch_tokens / pieces if recipe.batch_tokens else recipe.batch_sentences
            found[pair] = pieces * min(rows, pairs) * recipe.steps_for(math.ceil(pairs / rows))
        return found

    def products(self, cell: Cell) -> float:
        """The multiplications in training a cell: three for each weight and piece."""
        weights = parameters(self.recipe, self.recipe.pieces, cell)
        return 3 * weights * self._pieces_trained_on[cell.pair]

    def estimated_seconds(self, cells: Iterable[Cell]) -> float:
        """On all of this machine's cores, in float32."""
        return 10 + sum(map(self.products, cells)) / (_EFFICIENCY * multiplications_per_second())
