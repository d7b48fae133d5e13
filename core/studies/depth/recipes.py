"""How every model of a sweep is built, trained and decoded. Only depth, norm and seed vary."""

from dataclasses import dataclass, replace

MAX_TOKENS = 100
"""A training pair with a longer side is left out."""
EVALUATIONS = 8
"""How many times the dev loss is measured during training."""
TIMED_SENTENCES, TIMED_LENGTH, TIMED_ROUNDS = 32, 20, 7
"""The input on which decoding speed is measured, and how many times."""


@dataclass(frozen=True)
class Recipe:
    """The fields' names are stored in results, and hashed into their ids.

    `vocabulary` is the most subwords. The learning rate rises to `peak_rate` over
    `warm_up` steps, and then has a `decay` that is "linear", or "root" for the inverse square root.
    `batch_tokens`, if given, takes the place of `batch_sentences`.
    """

    width: int
    feed_forward: int
    heads: int
    dropout: float
    initial_gain: float
    vocabulary: int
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

    def steps_for(self, batches_per_epoch: int) -> int:
        return self.steps or (self.epochs or 1) * batches_per_epoch


PRESETS = {
    "quick": Recipe(64, 128, 2, 0.0, 0.5, 2000, 48, 4e-3, 150, "linear", 0.1, None, 800),
    "cpu": Recipe(96, 192, 2, 0.0, 0.5, 3000, 48, 3e-3, 400, "linear", 0.1, None, 1200),
    "paper": Recipe(512, 2048, 8, 0.3, 1.0, 32_000, 128, 3e-4, 4000, "root", 0.1, 20, None),
}


def recipe_for(
    preset: str, steps: int | None, beam: int, precision: str, batch_tokens: int | None = None
) -> Recipe:
    recipe = replace(PRESETS[preset], beam=beam, precision=precision, batch_tokens=batch_tokens)
    return recipe if steps is None else replace(recipe, steps=steps, epochs=None)
