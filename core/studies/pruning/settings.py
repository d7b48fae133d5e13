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
_CORPUS_HELP = "Text like yours, with no need of labels: files, folders, zips, or a catalogue name."
_TEST_HELP = (
    "A table with your task: labels, a search or pairs; for a decoder, multiple choice or the next "
    "word. It is only scored, and never trained on."
)
_ROWS_HELP = "The most rows of the test to use."
_KEEP_HELP = "The share of the whole model's score, in %, that the advised model must keep."
_MOST_HELP = (
    "The most layers to drop. By default three quarters of them, or a language model's quarter."
)
_DISTIL_HELP = "Drop this many layers, and train the rest briefly to match the whole model."
_AGAINST_HELP = "A smaller stock model to measure beside them. Repeatable."
_SAMPLE_HELP = "Tokens of calibration text, which chooses the layers. Others are held out."
_REPAIR_HELP = "Refit the layers that are kept, to make up for those that are dropped."


@dataclass
class PruningSettings(Settings):
    """Make a model smaller and quicker: drop layers, repair the rest, and measure what it costs.

    The model is an embedder, a classifier of texts or tokens, a reranker, a decoder or a masked
    model. Without a test, quality is agreement with the whole model on held-out text, or a language
    model's perplexity.
    """

    corpus: Annotated[Sequence[str | Path], Repeated(_CORPUS_HELP, role="input")]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    test: Annotated[str | Path | None, Flag(_TEST_HELP, role="input")] = None
    test_columns: Annotated[
        Choices | None,
        Columns("Which column of the test is which.", role="input", name="test-column"),
    ] = None
    test_rows: Annotated[int, Number(_ROWS_HELP, MIN_ROWS, MAX_ROWS)] = 10_000
    keep: Annotated[int, Number(_KEEP_HELP, 1, 100, label="Quality to keep, %")] = 95
    against: Annotated[Sequence[str | Path], Repeated(_AGAINST_HELP, role="input")] = ()
    most: Annotated[
        int | None, Number(_MOST_HELP, 1, 1000, label="Most to drop", phrase="up to {} dropped")
    ] = None
    repair: Annotated[bool, Switch(_REPAIR_HELP, phrase="not repaired")] = True
    distil: Annotated[
        int | None, Number(_DISTIL_HELP, 1, 1000, label="Distil without", phrase="distilled")
    ] = None
    sample: Annotated[
        int, Number(_SAMPLE_HELP, 64, 10**6, label="Tokens", phrase="{:,} tokens")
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
