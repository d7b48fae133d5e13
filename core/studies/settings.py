"""The base of every study's settings, and the settings that several studies share.

A setting is declared once, as a dataclass field annotated with a `Flag`. Its check, its keyword
argument, its command-line flag, its widget and its part in a title all come from that line.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, get_type_hints

from ..inputs.tables.columns import Choices
from ..models.options import MODEL_PRECISIONS, PRECISIONS, check_device_name
from .flags import Columns, Flag, Number, Switch

COLUMNS_HELP = (
    "Say what a column of your table holds, if its heading does not: text=Review reads the texts "
    "from the column Review. With no header row, give its number: text=2. Repeat it as needed."
)
ColumnChoices = Annotated[Choices | None, Columns(COLUMNS_HELP, role="input", name="column")]
ENCODING_HELP = "The text's encoding, such as windows-1250. By default it is detected."
MODEL_HELP = "The model: a Hugging Face NAME or NAME@REVISION, or a folder."
DEVICE_HELP = "Where to compute: auto, cpu, cuda, cuda:N or mps. auto uses a GPU if there is one."
Encoding = Annotated[str | None, Flag(ENCODING_HELP, role="input")]
Seed = Annotated[
    int,
    Number("The random seed. The same seed makes the same draws.", 0, 2**31 - 1, phrase="seed {}"),
]
Steps = Annotated[
    int | None,
    Number(
        "How many steps to train for, in place of the usual number.", 1, 10**7, phrase="{:,} steps"
    ),
]
Precision = Annotated[
    str,
    Flag(
        "The arithmetic's precision. bfloat16 is quicker where supported, and changes the scores.",
        choices=PRECISIONS,
        phrase="precision {}",
    ),
]
ModelPrecision = Annotated[
    str,
    Flag(
        "The model's precision. bfloat16 is quicker where supported, and changes vectors a little.",
        choices=MODEL_PRECISIONS,
        phrase="in {}",
    ),
]


@dataclass(kw_only=True)
class Settings:
    """A subclass's first positional field is its command's argument; the others are flags.

    Its docstring documents its public function and its command.
    """

    device: Annotated[str, Flag(DEVICE_HELP, role="machine")] = "auto"
    recompute: Annotated[
        bool, Switch("Compute it again in full, even if this result is stored.", role="machine")
    ] = False

    def __post_init__(self) -> None:
        check_device_name(self.device)
        optional = {field.name for field in fields(self) if field.default is None}
        for name, flag in self.flags().items():
            value = getattr(self, name)
            if value is not None or name not in optional:
                setattr(self, name, flag.parse(name, value))

    @classmethod
    @cache
    def flags(cls) -> dict[str, Flag]:
        """Each setting's `Flag`: the positional ones first; the seed, then the machine's, last."""
        hints = get_type_hints(cls, include_extras=True)
        ordered = sorted(fields(cls), key=lambda field: field.kw_only is True)
        flags = [(field.name, hints[field.name].__metadata__[0]) for field in ordered]
        return dict(sorted(flags, key=lambda item: (item[1].role == "machine", item[0] == "seed")))

    def defaults(self) -> dict[str, Any]:
        """A subclass extends this where one setting's default depends on another setting."""
        return {field.name: field.default for field in fields(self)}

    def non_default(self) -> dict[str, Any]:
        defaults = self.defaults()
        values = {name: getattr(self, name) for name in self.flags()}
        return {name: value for name, value in values.items() if value != defaults[name]}

    def method(self) -> dict[str, Any]:
        """The settings of the method, as the manifest records them."""
        flags = self.flags()
        return {name: getattr(self, name) for name in flags if flags[name].role == "method"}

    def title(self, subject: str) -> str:
        """Add to `subject` a phrase for each non-default setting that has one."""
        flags = self.flags()
        phrases = (flags[name].phrase.format(value) for name, value in self.non_default().items())
        return ", ".join([subject, *filter(None, phrases)])

    def arguments(self) -> list[str]:
        """The command-line arguments that ask for these settings again."""
        flags, chosen = self.flags(), self.non_default()
        source = chosen.pop(next(iter(flags)))
        words = [str(item) for item in source] if isinstance(source, list) else [str(source)]
        for name, value in chosen.items():
            if flags[name].role != "machine":
                words += flags[name].arguments(name, value)
        return words
