"""The settings that every study of words, texts or tokens shares."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ...inputs.catalogue.entries import TABLES, entry_for
from ...inputs.items.item_set import MAX_ROWS, MIN_ITEMS, UNITS
from ...inputs.units import ItemSource, Named
from ...models.options import POOLINGS
from ..flags import Flag, Number, OneOrMore
from ..settings import ColumnChoices, Encoding, ModelPrecision, Seed, Settings

_INPUT_HELP = (
    "A table of words or texts, or a public example's name, such as starter. With --unit token: "
    "text files, folders or zips."
)
_UNIT_HELP = "What gets a vector: a word in its context, a whole text, or tokens of a corpus."
_SAMPLE_HELP = (
    "Use only this many rows or tokens, drawn at random. By default every row of a table, or 1,000 "
    "tokens of a corpus."
)


@dataclass
class ItemSettings(Settings):
    """The settings of any study that gives words, texts or tokens to pretrained models."""

    words: Annotated[Named, OneOrMore(_INPUT_HELP, role="input")]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    unit: Annotated[str, Flag(_UNIT_HELP, choices=UNITS)] = "word"
    sample: Annotated[
        int | None, Number(_SAMPLE_HELP, MIN_ITEMS, MAX_ROWS, label="Sample size")
    ] = None
    precision: ModelPrecision = "float32"
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.unit == "word":
            self.unit = self.defaults()["unit"] or "word"

    def defaults(self) -> dict[str, Any]:
        """A set in the catalogue knows whether it holds words or texts."""
        entry = entry_for(self.words, *TABLES)
        return super().defaults() | {"unit": entry.kind if entry else "word"}

    @property
    def source(self) -> ItemSource:
        return ItemSource(
            self.words, self.unit, self.sample, self.seed, self.columns, self.encoding
        )

    def title(self, subject: str) -> str:
        chosen = self.non_default()
        if chosen.get("unit") == "text":
            subject += ", whole texts"
        if "sample" in chosen and self.unit != "token":
            subject += f", sample of {self.sample:,}"
        return super().title(subject)


@dataclass(kw_only=True)
class PooledSettings(ItemSettings):
    """The same, for a study of one pooling."""

    pooling: Annotated[
        str | None,
        Flag(
            "How the tokens of a word or text make its vector. By default the mean, or for texts "
            "a sentence-transformers model's own pooling.",
            choices=POOLINGS,
            phrase="{} subword",
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.pooling = self.pooling or self.defaults()["pooling"]

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"pooling": None if self.unit == "text" else "mean"}

    def title(self, subject: str) -> str:
        title, phrase = super().title(subject), f", {self.pooling} subword"
        return title.replace(phrase, f", {self.pooling} pooling") if self.unit == "text" else title
