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
_WORDS_HELP = f"The words to study: a,b,c. On semcor, {tagged_nouns.NAME} checks the method."
_LAYER_HELP = "The layer to report. By default a late one. Every layer is clustered."


@dataclass
class SensesSettings(CorpusSettings):
    """Cluster the uses of a few words in a corpus, in every layer of a pretrained model.

    These are clusters of uses, which are often not a dictionary's senses.
    """

    words: Annotated[Sequence[str], CommaList(_WORDS_HELP)]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    fold_case: Annotated[bool, Switch("Take a word in any case.", phrase="case kept")] = True
    uses: Annotated[
        int,
        Number("The most uses of each word, taken evenly.", FEWEST_USES, 1000, phrase="{:,} uses"),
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

    @property
    def is_check(self) -> bool:
        """Whether the words are SemCor's tagged nouns, whose tags score the clusters."""
        return (list(self.corpus), list(self.words)) == ([tagged_nouns.CORPUS], [tagged_nouns.NAME])
