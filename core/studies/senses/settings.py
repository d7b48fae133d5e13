"""The settings of a study of some words' uses."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ...errors import LayerscopeError
from ...inputs.catalogue import tagged_nouns
from ..corpus_settings import CorpusSettings
from ..flags import CommaList, Flag, Number, Switch
from ..settings import MODEL_HELP, ModelPrecision, Seed

MAX_WORDS, FEWEST_USES = 50, 10
_WORDS_HELP = (
    "The words to study, with commas between them: light,bear. To check the method against known "
    f"senses, use the corpus semcor, and write {tagged_nouns.NAME} in place of the words."
)
_LAYER_HELP = "The layer to report. By default a late one. Every layer is clustered."


@dataclass
class SensesSettings(CorpusSettings):
    """Sort the uses of a word in your corpus into clusters.

    This is done in every layer of a pretrained model. The clusters are often not a dictionary's
    senses.
    """

    words: Annotated[Sequence[str], CommaList(_WORDS_HELP)]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    fold_case: Annotated[bool, Switch("Ignore upper and lower case.", phrase="case kept")] = True
    uses: Annotated[
        int,
        Number(
            "Take at most this many uses of each word, spread evenly over the corpus.",
            FEWEST_USES,
            1000,
            label="Uses of each word",
            phrase="{:,} uses",
        ),
    ] = 200
    layer: Annotated[int | None, Number(_LAYER_HELP, 1, 1000, phrase="layer {}")] = None
    precision: ModelPrecision = "float32"
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.words) <= MAX_WORDS:
            raise LayerscopeError(
                f"{len(self.words):,} words are named. Give from 1 to {MAX_WORDS}.",
                words="light,bear",
            )

    def require_layer(self, depth: int) -> None:
        if self.layer and self.layer > depth:
            raise LayerscopeError(f"The model has {depth} layers. Give one of them.", layer=depth)

    @property
    def is_check(self) -> bool:
        """Whether the words are SemCor's tagged nouns, whose tags score the clusters."""
        return (list(self.corpus), list(self.words)) == ([tagged_nouns.CORPUS], [tagged_nouns.NAME])
