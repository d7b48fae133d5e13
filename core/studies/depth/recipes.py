"""How every cell of a sweep is built, trained and decoded. Only depth, norm and seed vary."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ...errors import LayerscopeError
from ...models.options import check_precision

MAX_TOKENS = 100
"""A training pair with a longer side is left out."""
BATCH_TOKENS = (128, 10**6)
"""The least and the most."""


@dataclass(frozen=True)
class Recipe:
    """After the warm-up, the rate falls with the step's square root, or straight to zero.

    `batch_tokens`, if given, takes the place of `batch_sentences`.
    """

    width: int
    feed_forward: int
    heads: int
    dropout: float
    initial_gain: float
    pieces: int
    batch_sentences: int
    peak_rate: float
    warm_up: int
    decay: str
    label_smoothing: float
    epochs: int | None
    steps: int | None
    beam: int = 1
    precision: str = "auto"
    batch_tokens: int | None = None

    def steps_for(self, batches_an_epoch: int) -> int:
        return self.steps or (self.epochs or 1) * batches_an_epoch

    @property
    def identity(self) -> dict[str, Any]:
        """For a cell's key. The last two settings count only when they are chosen."""
        unchosen = {"precision": "auto", "batch_tokens": None}.items()
        return dict(item for item in asdict(self).items() if item not in unchosen)


PRESETS = {
    "quick": Recipe(64, 128, 2, 0.0, 0.5, 2000, 48, 4e-3, 150, "linear", 0.1, None, 800),
    "cpu": Recipe(96, 192, 2, 0.0, 0.5, 3000, 48, 3e-3, 400, "linear", 0.1, None, 1200),
    "paper": Recipe(512, 2048, 8, 0.3, 1.0, 32_000, 128, 3e-4, 4000, "root", 0.1, 20, None),
}


def recipe_for(
    preset: str, steps: int | None, beam: int, precision: str, batch_tokens: int | None = None
) -> Recipe:
    if preset not in PRESETS:
        raise LayerscopeError(
            f'The preset "{preset}" is unknown. Choose from: {", ".join(PRESETS)}.'
        )
    if steps is not None and not (isinstance(steps, int) and steps >= 1):
        raise LayerscopeError(f"steps is {steps!r}. Give a whole number from 1 up.")
    if not (isinstance(beam, int) and 1 <= beam <= 20):
        raise LayerscopeError(f"beam is {beam!r}. Give a whole number from 1 (greedy) to 20.")
    least, most = BATCH_TOKENS
    if batch_tokens is not None and not (
        isinstance(batch_tokens, int) and least <= batch_tokens <= most
    ):
        raise LayerscopeError(
            f"batch tokens is {batch_tokens!r}. Give a whole number from {least} to {most:,}."
        )
    check_precision(precision)
    recipe = replace(PRESETS[preset], beam=beam, precision=precision, batch_tokens=batch_tokens)
    return recipe if steps is None else replace(recipe, steps=steps, epochs=None)
