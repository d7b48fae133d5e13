"""The settings of an Attention analysis. The defaults are the model of Vanni et al."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ...errors import LayerscopeError
from ..flags import Flag, Number, Repeated, Switch
from ..settings import ColumnChoices, Encoding, Precision, Seed, Settings, Steps

WINDOWS = (1, 2, 5, 10, 20, 40)
"""The co-occurrence windows."""
PRESETS = {"quick": 900, "full": 6000}
"""The most training steps."""
BATCH = 64
TOP = 300
PRETRAINED_DEFAULTS = {"window": 64, "sample": 50_000}
"""The tokens that a pretrained model reads at a time, and in all."""
_DEPENDS_ON_MODEL: Any = None
_TRAINING_ONLY = (
    *("blocks", "heads", "width", "vocabulary", "softmax"),
    *("steps", "seed", "preset"),
)
Window = Annotated[
    int, Number("Tokens seen at once: 20, or 64 by a pretrained model.", 2, 256, phrase="window {}")
]


@dataclass
class TrainingSettings(Settings):
    """The settings of any study that trains the miniature GPT on a corpus."""

    corpus: Annotated[
        Sequence[str | Path], Repeated("Files, folders, zips, or a catalogue name.", role="input")
    ]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    preset: Annotated[str, Flag("How long to train.", choices=tuple(PRESETS))] = "quick"
    steps: Steps = None
    lemmas: Annotated[
        bool, Switch("Read an annotated corpus's lemmas.", role="input", phrase="lemmas")
    ] = False
    blocks: Annotated[int, Number("Transformer blocks.", 1, 12, phrase="blocks {}")] = 1
    heads: Annotated[int, Number("Attention heads in a block.", 1, 16, phrase="heads {}")] = 2
    width: Annotated[int, Number("Size of a word's vector.", 4, 2048, phrase="width {}")] = 256
    window: Window = 20
    vocabulary: Annotated[
        int, Number("Words that the model knows.", 6, 200_000, phrase="vocabulary {}")
    ] = 10_000
    softmax: Annotated[
        str,
        Flag(
            "The adaptive softmax trains several times faster, and changes the scores.",
            choices=("adaptive", "full"),
            phrase="softmax {}",
        ),
    ] = "adaptive"
    precision: Precision = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % self.heads:
            raise LayerscopeError(
                f"A width of {self.width} cannot be shared among {self.heads} heads. Make it a "
                f"multiple of {self.heads}."
            )

    def method(self) -> dict[str, Any]:
        """A result records its number of steps, so the preset adds nothing."""
        return {name: value for name, value in super().method().items() if name != "preset"}

    @property
    def softmax_notes(self) -> list[str]:
        note = (
            "The adaptive softmax trains several times faster than a full one, and gives "
            "somewhat different scores. Set the softmax to full to turn it off."
        )
        return [note] if self.softmax == "adaptive" else []


@dataclass(kw_only=True)
class AttentionSettings(TrainingSettings):
    """Compare a model's attention over a corpus with co-occurrence counts.

    A miniature GPT is trained on the corpus, unless `model` names a pretrained model to use.
    """

    model: Annotated[
        str | Path | None, Flag("A pretrained model to use, in place of training.", role="input")
    ] = None
    sample: Annotated[
        int,
        Number("Tokens that a pretrained model reads: 50,000.", 100, 10**8, label="Tokens to read"),
    ] = _DEPENDS_ON_MODEL
    window: Window = _DEPENDS_ON_MODEL
    top: Annotated[
        int,
        Number("How many frequent words to use.", 5, 2000, label="Words compared", phrase="top {}"),
    ] = TOP
    seed: Seed = 0

    def __post_init__(self) -> None:
        for name in PRETRAINED_DEFAULTS:
            if getattr(self, name) is None:
                setattr(self, name, self.defaults()[name])
        super().__post_init__()
        chosen = self.non_default()
        if self.model is None and "sample" in chosen:
            raise LayerscopeError("A sample is for a pretrained model. Name one (--model).")
        if self.model is not None and (unused := [n for n in _TRAINING_ONLY if n in chosen]):
            raise LayerscopeError(f"A pretrained model is not trained. Leave out --{unused[0]}.")

    def defaults(self) -> dict[str, Any]:
        if self.model is None:
            return super().defaults() | {"window": TrainingSettings.window}
        return super().defaults() | PRETRAINED_DEFAULTS

    @property
    def model_precision(self) -> str:
        """For a pretrained model, the precision `auto` is float32."""
        return "float32" if self.precision == "auto" else self.precision

    def method(self) -> dict[str, Any]:
        unused: tuple[str, ...] = ("sample",) if self.model is None else _TRAINING_ONLY
        if self.model is not None and self.model_precision == "float32":
            unused += ("precision",)
        return {name: value for name, value in super().method().items() if name not in unused}
