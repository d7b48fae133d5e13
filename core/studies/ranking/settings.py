"""The settings of a ranking of embeddings."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ...errors import LayerscopeError
from ...inputs.items.item_set import MAX_ROWS
from ...inputs.units import Named
from ...models.loading.checkpoints import short_name
from ..flags import Flag, Number, Repeated
from ..items.settings import ItemSettings
from ..settings import MODEL_HELP

UNITS = ("word", "text")
MIN_ROWS, DEFAULT_SAMPLE = 10, 5000
_SAMPLE_HELP = f"How many rows to draw. By default up to {DEFAULT_SAMPLE:,}."


@dataclass
class RankingSettings(ItemSettings):
    """Rank every model, layer and pooling as an embedding of labelled words or texts.

    A row with no label, or that one model cannot read, is left out for all of them.
    """

    words: Annotated[Named, Flag("A labelled table, or a catalogue name.", role="input")]
    models: Annotated[
        Sequence[str | Path], Repeated(f"{MODEL_HELP} Repeatable.", role="input", name="model")
    ]
    _: KW_ONLY
    unit: Annotated[
        str, Flag("What gets a vector: a word in its context, or a whole text.", choices=UNITS)
    ] = "word"
    sample: Annotated[int | None, Number(_SAMPLE_HELP, MIN_ROWS, MAX_ROWS)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.models:
            raise LayerscopeError("No model is named. Give one or more, each after --model.")

    def subject(self, input_name: str) -> str:
        names = [short_name(str(model)) for model in self.models]
        models = " and ".join(names) if len(names) < 3 else f"{len(names)} models"
        return f"Ranking of {models} on {input_name}"
