"""The settings of a trace."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ...errors import LayerscopeError
from ...models.options import BLANK
from ..flags import Flag, Repeated
from ..settings import MODEL_HELP, ColumnChoices, Encoding, ModelPrecision, Settings

MOST_TOKENS, _MOST_CHARACTERS = 48, 2000
MOST_WORDS = 2000
"""An embedder's vectors are compared with so many words."""
LENSES = {"fitted": "Fitted lens", "logit": "Logit lens"}
_TEXT_HELP = f"A sentence. For a masked model, {BLANK} or [MASK] hides a word."
_LENS_HELP = (
    "How to read an answer from a layer. logit: as if the model ended there. fitted: after "
    "correcting for what the later layers usually do."
)
_CORPUS_HELP = (
    "Text like yours, on which to train the lens: files, a table or a public example. An "
    "embedder's nearest words come from it too. By default, everyday English."
)
_FOLLOW_HELP = "A word or a label to follow through the layers, besides the likeliest. Repeatable."


@dataclass
class TraceSettings(Settings):
    """Follow a sentence through a model, and see each layer's answer.

    A decoder predicts each next token, a masked model each token when it is hidden, and a
    classifier the label of the text so far. For an embedder, the answer is the word nearest to
    the vector of the text so far. A model's first trace takes a minute or two longer.
    """

    text: Annotated[str, Flag(_TEXT_HELP)]
    model: Annotated[str | Path, Flag(MODEL_HELP, role="input")]
    _: KW_ONLY
    lens: Annotated[str, Flag(_LENS_HELP, choices=tuple(LENSES), phrase="{} lens")] = "fitted"
    follow: Annotated[Sequence[str], Repeated(_FOLLOW_HELP)] = ()
    corpus: Annotated[Sequence[str | Path] | None, Repeated(_CORPUS_HELP, role="input")] = None
    columns: ColumnChoices = None
    encoding: Encoding = None
    precision: ModelPrecision = "float32"

    def __post_init__(self) -> None:
        self.follow, self.corpus = self.follow or (), self.corpus or None
        super().__post_init__()
        if not isinstance(self.text, str) or not self.text.strip():
            raise LayerscopeError("The sentence is empty. Type one.")
        if len(self.text) > _MOST_CHARACTERS:
            raise LayerscopeError(f"A trace takes up to {MOST_TOKENS} tokens. Shorten the text.")

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"follow": []}

    def arguments(self) -> list[str]:
        """A sentence that starts with a dash would be taken for a flag."""
        text, *flags = super().arguments()
        return [*flags, "--", text] if text.startswith("-") else [text, *flags]
