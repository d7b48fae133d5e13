"""The settings of a Layers analysis."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Flag, Switch
from ..settings import ColumnChoices, Encoding, Seed, Settings


@dataclass
class WordSettings(Settings):
    """The settings of any study of words in context."""

    words: Annotated[str | Path, Flag("A table's path, or a catalogue name.", role="input")]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    pooling: Annotated[
        str,
        Flag(
            "How a word's subwords make its vector.",
            label="Subword pooling",
            choices=("mean", "first", "last"),
            phrase="{} subword",
        ),
    ] = "mean"


@dataclass
class LayersSettings(WordSettings):
    """Compare a model's layers on words in context."""

    model: Annotated[str | Path, Flag("A Hugging Face name, or a folder.", role="input")]
    _: KW_ONLY
    embedding_layer: Annotated[
        bool, Switch("Include the embeddings as layer 0.", phrase="with layer 0")
    ] = False
    standardise: Annotated[
        bool, Switch("Standardise the dimensions before the PCA.", phrase="raw PCA")
    ] = True
    seed: Seed = 0
