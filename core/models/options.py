"""What may be asked of a model: its device, its precision, its pooling. This needs no torch."""

import re
from dataclasses import dataclass

from ..errors import LayerscopeError

DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("auto", "float32", "bfloat16")
"""The precisions of training. Scoring is always in float32."""
MODEL_PRECISIONS = ("float32", "bfloat16")
"""The precisions in which a pretrained model runs."""
POOLINGS = ("mean", "first", "last")
OWN_POOLING = "own"
"""A sentence-transformers model's whole embedding, where that is more than one pooling."""
BLANK = "___"
"""In a text for a masked model, the word to fill in."""
BFLOAT16_NOTE = (
    "Training in bfloat16 is quicker on hardware that supports it, and changes the scores. "
    "Set the precision to float32 to turn it off."
)


def precision_notes(asked: str, used: str) -> list[str]:
    """Say so if a pretrained model ran in bfloat16, or could not."""
    if used == "bfloat16":
        return ["The model ran in bfloat16, which is quicker, and changes vectors by about 1%."]
    return ["This device has no bfloat16, so the model ran in float32."] if asked != used else []


def check_device_name(name: str) -> None:
    if name not in DEVICES and not re.fullmatch(r"cuda:\d+", name):
        raise LayerscopeError(f'The device "{name}" is unknown. Choose from: {", ".join(DEVICES)}.')


@dataclass(frozen=True)
class Distilling:
    """Training ends after so many `epochs` or `steps`, or `patience` checks with no gain."""

    batch_tokens: int = 512
    epochs: int = 4
    steps: int = 400
    check_every: int = 32
    patience: int = 4

    def learning_rate(self, kind: str) -> float:
        return 2e-4 if kind == "embedder" else 5e-5


DISTILLING = Distilling()
