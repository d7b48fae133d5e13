"""A file of a corpus: how the user wants it read, and what reading it showed."""

from dataclasses import dataclass, field
from functools import cached_property

from ...reading.decoding import TextFile
from ...reading.docx import open_text
from ...reading.files import InputFile
from ...tables.columns import Among, Choices

MAX_WHOLE_BYTES = 100 * 2**20


@dataclass
class CorpusFile:
    """The fields from `format` on are set by the reader of its documents.

    `unspoken` names the elements that `spoken_only` left out. `varying` names the variables that
    change within a document, by one of which the documents can be divided (`divide_by`).
    """

    stored: InputFile
    columns: Choices
    lemmas: bool
    spoken_only: bool = False
    divide_by: str | None = None
    format: str = ""
    decoded: TextFile | None = None
    has_lemmas: bool = False
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    used: Choices = field(default_factory=dict)
    among: Among = "table"
    unspoken: set[str] = field(default_factory=set)
    varying: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.stored.name

    @cached_property
    def text(self) -> TextFile:
        return open_text(self.stored, "\n\n")

    def whole(self) -> str:
        """The text of a web page, subtitles or a notebook, whose parsers take far more memory."""
        return self.text.read(MAX_WHOLE_BYTES)

    def describe(self, kind: str) -> None:
        self.decoded = self.text
        self.format = f"{'Word' if self.stored.suffix == '.docx' else self.text.encoding}, {kind}"
