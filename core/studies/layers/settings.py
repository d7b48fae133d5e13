"""The settings of a Layers analysis."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ..flags import Flag, Switch
from ..items.settings import PooledSettings
from ..settings import MODEL_HELP


@dataclass
class LayersSettings(PooledSettings):
    """See which layers of a model behave alike.

    They are compared on words in context, on whole texts, or on tokens of a corpus.
    """

    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    embedding_layer: Annotated[
        bool,
        Switch(
            "Also compare the input embeddings, as layer 0.",
            label="Include layer 0",
            phrase="with layer 0",
        ),
    ] = False
    standardise: Annotated[
        bool,
        Switch(
            "For the PCA charts, give every dimension the same variance, so that none dominates.",
            label="Standardise before the PCA",
            phrase="raw PCA",
        ),
    ] = True
