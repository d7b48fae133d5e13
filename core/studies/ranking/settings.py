"""The settings of a ranking of embeddings."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ...errors import LayerscopeError
from ...inputs.catalogue.entries import entry_for
from ...inputs.items.item_set import MAX_ROWS
from ...inputs.tasks.source import DEFAULT_SAMPLE, KINDS, TASKS, TaskSource
from ...inputs.units import Named
from ...models.loading.checkpoints import short_name
from ...tasks.rows import MIN_ROWS
from ..flags import Flag, Number, Repeated
from ..items.settings import ItemSettings
from ..settings import MODEL_HELP, Settings

UNITS = ("word", "text")
MARGIN = 0.01
"""A cheaper candidate is as good as the best if it is shown to be within this of it."""
_INPUT_HELP = (
    "Your task: a table, SQuAD's JSON, a BEIR folder, or a folder for each class. Or a public "
    "example such as banking77."
)
_SAMPLE_HELP = (
    f"Use at most this many rows, queries or pairs, drawn at random. By default {DEFAULT_SAMPLE:,}."
)
_UNIT_HELP = "What has a label: a word in its context, or a text. By default, the columns decide."
_QUERY_HELP = (
    'Words to put before each query or text, such as "query: ". By default, the prompt that the '
    "model was saved with."
)


@dataclass
class RankingSettings(ItemSettings):
    """Find the model and layer that embed your data best.

    Every layer of each model is scored on your task. The table's columns say what the task is:
    "text" and "label" to classify (or "word", "context" and "label"); "query" and "document" to
    search; or "first", "second" and "score" for similarity. A labelled row that one model cannot
    read is left out for all of them.
    """

    words: Annotated[Named, Flag(_INPUT_HELP, role="input")]
    models: Annotated[
        Sequence[str | Path],
        Repeated(f"{MODEL_HELP} Repeat it for each model.", role="input", name="model"),
    ]
    _: KW_ONLY
    unit: Annotated[str, Flag(_UNIT_HELP, choices=UNITS)] = None  # type: ignore[assignment]
    sample: Annotated[int | None, Number(_SAMPLE_HELP, MIN_ROWS, MAX_ROWS, label="Sample size")] = (
        None
    )
    task: Annotated[
        str | None, Flag("The kind of task. By default, the columns decide.", choices=TASKS)
    ] = None
    documents: Annotated[
        str | Path | None,
        Flag("More documents to search: a table, or a file with one on each line.", role="input"),
    ] = None
    query_prompt: Annotated[str | None, Flag(_QUERY_HELP, phrase="own prompt")] = None
    document_prompt: Annotated[
        str | None,
        Flag(
            'Words to put before each document of a search, such as "passage: ".',
            phrase="own prompt for documents",
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.unit, self.task = (
            self.unit or self.defaults()["unit"],
            self.task or self.defaults()["task"],
        )
        if not self.models:
            raise LayerscopeError("No model is named. Give one or more.", models=["NAME"])

    def defaults(self) -> dict[str, Any]:
        """The catalogue knows what its entries hold."""
        known: dict[str, Any] = {"unit": None, "task": None}
        if entry := entry_for(self.words, *KINDS):
            unit, task = (entry.kind, "labels") if entry.kind in UNITS else ("text", entry.kind)
            known = {"unit": unit, "task": task}
        return Settings.defaults(self) | known

    @property
    def source(self) -> TaskSource:
        reading = (self.sample, self.seed, self.columns, self.encoding, self.task, self.documents)
        return TaskSource(self.words, self.unit, *reading)

    def title(self, subject: str) -> str:
        return Settings.title(
            self, f"{subject}, sample of {self.sample:,}" if self.sample else subject
        )

    def subject(self, input_name: str) -> str:
        names = [short_name(str(model)) for model in self.models]
        models = " and ".join(names) if len(names) < 3 else f"{len(names)} models"
        return f"Ranking of {models} on {input_name}"
