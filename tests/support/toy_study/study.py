"""The least that a study needs. This one counts the letters of a word."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from core.studies.base import Study
from core.studies.flags import Flag, Number, Switch
from core.studies.result import Result
from core.studies.settings import Settings


@dataclass
class ToySettings(Settings):
    """Count the letters of a word."""

    word: Annotated[str, Flag("Any word.", role="input")]
    _: KW_ONLY
    top: Annotated[int, Number("Letters to keep.", 1, 26, phrase="top {}")] = 3
    lower_case: Annotated[bool, Switch("Ignore capitals.", phrase="with capitals")] = True


class ToyResult(Result):
    def to_json(self):
        return {"id": self.id, "counts": dict(self.stored.table("counts.parquet").to_numpy())}

    @property
    def settings(self):
        return ToySettings(self.manifest["input"]["source"], **self.manifest["settings"])


STUDY = Study(
    name="toy",
    paper="layers",
    command="letters",
    function_name="count_letters",
    settings=ToySettings,
    result=ToyResult,
    summary=lambda result: [f"It has {result.facts['length']} letters."],
)
