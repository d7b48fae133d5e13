"""The settings of a search for a smaller model."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ...errors import LayerscopeError
from ...inputs.items.item_set import MAX_ROWS
from ...inputs.tables.columns import Choices
from ...tasks.rows import MIN_ROWS
from ..flags import Columns, Flag, Number, Repeated, Switch
from ..settings import MODEL_HELP, ColumnChoices, Encoding, ModelPrecision, Seed, Settings

PASSAGE_TOKENS = 128
SHARED_RUN = 8
"""Passages that have runs of so many tokens in common are not both drawn."""
LANGUAGE_MODELS = ("decoder", "masked")
_CORPUS_HELP = (
    "Text of the kind that the model will read. It needs no labels. Give files, folders or zips, "
    "or a public example such as banking77."
)
_TEST_HELP = (
    "A table on which to score each size: labelled texts, queries with their documents, or scored "
    "pairs. For a decoder: questions with choices and answers, or passages with their next words. "
    "It is never trained on."
)
_TEST_COLUMNS_HELP = "Say what a column of the test table holds, as in label=Intent."
_ROWS_HELP = "Score on at most this many rows of the test, drawn at random."
_KEEP_HELP = (
    "How much quality you need, as a percentage of the original model's score. The smallest model "
    "that keeps this much is advised."
)
_MOST_HELP = (
    "Try dropping up to this many layers. By default three quarters of them. For a language model "
    "the default is a quarter of them, but at least 3."
)
_DISTIL_HELP = (
    "Also make one model with this many layers dropped, and train it to imitate the original "
    "model. That takes minutes more, and keeps more quality."
)
_AGAINST_HELP = (
    "A small off-the-shelf model to score and time too, in case it serves you better than a pruned "
    "one. Give a Hugging Face name or a folder. In a command, repeat it for each model."
)
_SAMPLE_HELP = (
    "How many tokens of your text are used to choose which layers to drop. The repair uses eight "
    "times as many. More is slower, and more reliable."
)
_REPAIR_HELP = (
    "Adjust the weights of the remaining layers to make up for the dropped ones. Without this, "
    "layers are only removed, which loses more quality."
)


@dataclass
class PruningSettings(Settings):
    """Make a model smaller and faster by dropping layers.

    The remaining layers are adjusted to make up for the dropped ones, and each size is timed and
    scored. The model may be an embedder, a classifier of texts or tokens, a reranker, a decoder or
    a masked model. Unless you give a table to test on, quality is how well a size matches the
    original model's outputs, or a language model's perplexity.
    """

    corpus: Annotated[Sequence[str | Path], Repeated(_CORPUS_HELP, role="input")]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    test: Annotated[str | Path | None, Flag(_TEST_HELP, role="input")] = None
    test_columns: Annotated[
        Choices | None,
        Columns(_TEST_COLUMNS_HELP, role="input", name="test-column"),
    ] = None
    test_rows: Annotated[
        int, Number(_ROWS_HELP, MIN_ROWS, MAX_ROWS, label="Most rows to test on")
    ] = 10_000
    keep: Annotated[int, Number(_KEEP_HELP, 1, 100, label="Quality to keep, %")] = 95
    against: Annotated[
        Sequence[str | Path],
        Repeated(_AGAINST_HELP, role="input", label="Off-the-shelf model to compare"),
    ] = ()
    most: Annotated[
        int | None,
        Number(_MOST_HELP, 1, 1000, label="Most layers to drop", phrase="up to {} dropped"),
    ] = None
    repair: Annotated[
        bool, Switch(_REPAIR_HELP, label="Repair the remaining layers", phrase="not repaired")
    ] = True
    distil: Annotated[int | None, Number(_DISTIL_HELP, 1, 1000, phrase="distilled")] = None
    sample: Annotated[
        int, Number(_SAMPLE_HELP, 64, 10**6, label="Tokens to choose by", phrase="{:,} tokens")
    ] = 2048
    precision: ModelPrecision = "float32"
    seed: Seed = 0

    def __post_init__(self) -> None:
        self.against = self.against or ()
        super().__post_init__()
        if self.distil and self.most and self.distil > self.most:
            raise LayerscopeError(
                f"The distilled model drops {self.distil} layers, but at most {self.most} may go.",
                most=self.distil,
            )

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"against": []}

    @property
    def repair_tokens(self) -> int:
        return 8 * self.sample

    def most_of(self, depth: int, kind: str) -> int:
        """The most layers to drop from this model."""
        usual = max(3, depth // 4) if kind in LANGUAGE_MODELS else 3 * depth // 4
        most = self.most or max(min(usual, depth - 1), self.distil or 1)
        if depth < 2:
            raise LayerscopeError("The model has one layer, so none can go. Choose a deeper one.")
        if most >= depth:
            raise LayerscopeError(
                f"The model has {depth} layers, so from 1 to {depth - 1} can be dropped.",
                **{"most" if self.most else "distil": depth - 1},
            )
        return most
