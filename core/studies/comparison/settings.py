"""The settings of a comparison of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Repeated
from ..items.settings import PooledSettings


@dataclass
class ComparisonSettings(PooledSettings):
    """Find which layers of two or more models are alike.

    They all read the same words, texts or tokens. A row that one model cannot read is left out for
    all of them.
    """

    models: Annotated[
        Sequence[str | Path],
        Repeated(
            "A Hugging Face name or a folder. Repeat it for each model. untrained:NAME is that "
            "model with random weights.",
            role="input",
            name="model",
        ),
    ]
