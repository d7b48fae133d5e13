"""The settings of a Layers analysis."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Flag, Switch
from ..items.settings import PooledSettings
from ..settings import MODEL_HELP


@dataclass
class LayersSettings(PooledSettings):
    """Compare a model's layers on words in context, whole texts, or tokens of a corpus."""

    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    embedding_layer: Annotated[
        bool, Switch("Include the embeddings as layer 0.", phrase="with layer 0")
    ] = False
    standardise: Annotated[
        bool, Switch("Standardise the dimensions before the PCA.", phrase="raw PCA")
    ] = True
