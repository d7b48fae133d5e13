"""The settings of a search for layers to drop."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Flag, Number, Repeated
from ..settings import MODEL_HELP, ColumnChoices, Encoding, ModelPrecision, Seed, Settings

PASSAGE_TOKENS = 128
SHARED_RUN = 8
"""Two passages that have a run of so many tokens in common are never both drawn."""
_MOST_HELP = "The most layers to drop. By default, a quarter of them."
_SAMPLE_HELP = "Tokens of calibration text, which chooses the layers. As many again are held out."


@dataclass
class PruningSettings(Settings):
    """Measure what each layer of a language model is worth on a corpus, and find which can go.

    The model is a decoder, or an encoder with a masked-word head.
    """

    corpus: Annotated[
        Sequence[str | Path], Repeated("Files, folders, zips, or a catalogue name.", role="input")
    ]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    most: Annotated[
        int | None, Number(_MOST_HELP, 1, 1000, label="Most to drop", phrase="up to {} dropped")
    ] = None
    sample: Annotated[
        int, Number(_SAMPLE_HELP, 64, 10**6, label="Tokens", phrase="{:,} tokens")
    ] = 2048
    precision: ModelPrecision = "float32"
    seed: Seed = 0
