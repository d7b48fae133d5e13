"""The settings of an Attention analysis. The defaults are the model of Vanni et al."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from ...errors import LayerscopeError
from ...inputs.corpora.function_words import UNDETERMINED
from ...inputs.corpora.vocabulary import Selection
from ..corpus_settings import CorpusSettings
from ..flags import CommaList, Flag, Number, Switch
from ..settings import Precision, Seed, Steps

WINDOWS = (1, 2, 5, 10, 20, 40)
"""The co-occurrence windows."""
PRESETS = {"quick": 900, "full": 6000}
"""The most training steps."""
SPAN = 5
BATCH = 64
TOP, MAX_WORDS = 300, 2000
PRETRAINED_DEFAULTS = {"window": 64, "sample": 50_000}
"""The tokens that a pretrained model reads at a time, and in all."""
_DEPENDS_ON_MODEL: Any = None
_TRAINING_ONLY = (
    *("blocks", "heads", "width", "vocabulary", "softmax"),
    *("steps", "seed", "preset"),
)
_MODEL_ONLY = ("model", "window", "precision", *_TRAINING_ONLY)
Window = Annotated[
    int,
    Number(
        "How many tokens the model sees at once: by default 20 if it is trained here, or else 64.",
        2,
        256,
        label="Context window",
        phrase="window {}",
    ),
]


@dataclass(kw_only=True)
class TrainingSettings(CorpusSettings):
    """The settings of any study that trains the miniature GPT on a corpus."""

    preset: Annotated[str, Flag("How long to train.", choices=tuple(PRESETS))] = "quick"
    steps: Steps = None
    blocks: Annotated[int, Number("Layers of the small GPT.", 1, 12, phrase="blocks {}")] = 1
    heads: Annotated[int, Number("Attention heads in each layer.", 1, 16, phrase="heads {}")] = 2
    width: Annotated[int, Number("Size of a word's vector.", 4, 2048, phrase="width {}")] = 256
    window: Window = 20
    vocabulary: Annotated[
        int,
        Number(
            "How many of the most frequent words the small GPT knows.",
            6,
            200_000,
            phrase="vocabulary {}",
        ),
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
                f"multiple of {self.heads}.",
                width=self.width + -self.width % self.heads,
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
    """Compare a model's attention with co-occurrence counts.

    A small GPT is trained on your corpus, unless you name a pretrained model to use, or ask for
    counts only.
    """

    model: Annotated[
        str | Path | None, Flag("A pretrained model to use, in place of training.", role="input")
    ] = None
    sample: Annotated[
        int,
        Number(
            "How many tokens of the corpus a pretrained model reads. By default 50,000.",
            100,
            10**8,
            label="Tokens to read",
        ),
    ] = _DEPENDS_ON_MODEL
    window: Window = _DEPENDS_ON_MODEL
    top: Annotated[
        int,
        Number(
            "How many of the most frequent words to map and compare.",
            5,
            MAX_WORDS,
            label="Words compared",
            phrase="top {}",
        ),
    ] = TOP
    content_words: Annotated[bool, Switch("Leave out function words, numbers and punctuation.")] = (
        False
    )
    tags: Annotated[
        Sequence[str],
        CommaList("Compare only these parts of speech, in a tagged corpus: NOUN,VERB."),
    ] = ()
    words: Annotated[
        Sequence[str],
        CommaList(
            "Compare only these words or phrases, however rare: king,queen. If you also ask for "
            "content words or parts of speech, these are added to them."
        ),
    ] = ()
    without: Annotated[
        Sequence[str], CommaList("Leave out these words or phrases: sir,my lord.")
    ] = ()
    by: Annotated[
        str | None,
        Flag(
            "Divide the corpus into sub-corpora, and compare them. Write the word folder, the "
            "word file, or the name of a column, such as author."
        ),
    ] = None
    span: Annotated[
        int,
        Number(
            "When sub-corpora are compared, two words co-occur if they are at most this many "
            "tokens apart.",
            1,
            WINDOWS[-1],
            label="Co-occurrence span",
            phrase="span {}",
        ),
    ] = SPAN
    counts_only: Annotated[
        bool,
        Switch(
            "Only count which words occur together, with no model. It takes seconds.",
            phrase="counts only",
        ),
    ] = False
    seed: Seed = 0

    def __post_init__(self) -> None:
        for name in PRETRAINED_DEFAULTS:
            if getattr(self, name) is None:
                setattr(self, name, self.defaults()[name])
        super().__post_init__()
        chosen = self.non_default()
        if self.model is None and "sample" in chosen:
            raise LayerscopeError("A sample is for a pretrained model. Name one.", model="NAME")
        if self.model is not None and (unused := [n for n in _TRAINING_ONLY if n in chosen]):
            raise LayerscopeError(
                f"A pretrained model is not trained, so it takes no {unused[0]}.",
                **{unused[0]: None},
            )
        if self.counts_only and (unused := [n for n in _MODEL_ONLY if n in chosen]):
            raise LayerscopeError(
                f"Counts alone need no model, so they take no {unused[0]}.", **{unused[0]: None}
            )
        if "span" in chosen and not self.by:
            raise LayerscopeError(
                "A span is for comparing sub-corpora. Name their variable.", by="VARIABLE"
            )
        if len(self.selection.words) > MAX_WORDS:
            raise LayerscopeError(
                f"{len(self.words):,} words are listed. Keep {MAX_WORDS:,} or fewer."
            )

    @property
    def selection(self) -> Selection:
        language = (self.known_language or UNDETERMINED) if self.content_words else None
        return Selection(language, tuple(self.tags), tuple(self.words), tuple(self.without))

    @property
    def listed(self) -> tuple[str, ...]:
        """A phrase among these is counted as one word, which is then kept or left out."""
        return (*self.words, *self.without)

    def title(self, subject: str) -> str:
        """The parts and the words come first, since they tell a corpus's results apart best."""
        by = f"{subject} by {self.by}" if self.by else subject
        return super().title(f"{by}, {self.selection}" if self.selection else by)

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
        if self.counts_only:
            unused += _MODEL_ONLY
        return {name: value for name, value in super().method().items() if name not in unused}
