"""The settings of a comparison of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Repeated
from ..items.settings import PooledSettings


@dataclass
class ComparisonSettings(PooledSettings):
    """Match the layers of two or more models, on the same words, texts or tokens.

    A row that one model cannot read is left out for all of them.
    """

    models: Annotated[
        Sequence[str | Path],
        Repeated(
            "Two or more Hugging Face names or folders. untrained:NAME has random weights.",
            role="input",
            name="model",
        ),
    ]
