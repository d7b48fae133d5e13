"""The least that a study needs. This one counts the letters of a word."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from core.studies.flags import Flag, Number, Switch
from core.studies.settings import Settings


@dataclass
class ToySettings(Settings):
    """Count the letters of a word."""

    word: Annotated[str, Flag("Any word.", role="input")]
    _: KW_ONLY
    top: Annotated[int, Number("Letters to keep.", 1, 26, phrase="top {}")] = 3
    lower_case: Annotated[bool, Switch("Ignore capitals.", phrase="with capitals")] = True
