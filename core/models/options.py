"""The devices and precisions that a user may ask for. Checking them needs no torch."""

import re

from ..errors import LayerscopeError

DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("auto", "float32", "bfloat16")
"""The precisions of training. Scoring is always in float32."""
BFLOAT16_NOTE = (
    "Training in bfloat16 is quicker on hardware that supports it, and changes the scores. "
    "Set the precision to float32 to turn it off."
)


def check_device_name(name: str) -> None:
    if name not in DEVICES and not re.fullmatch(r"cuda:\d+", name):
        raise LayerscopeError(f'The device "{name}" is unknown. Choose from: {", ".join(DEVICES)}.')
