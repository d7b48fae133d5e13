"""Loading the task that some settings name, from a file, a folder or the catalogue."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import LayerscopeError
from ...progress import Progress, silent
from ...store.manifest import Input
from ..catalogue import builds
from ..catalogue.entries import TABLES, Entry, entry_for
from ..items.item_set import MAX_BYTES, ItemSet
from ..loading import existing, full_names, load_table
from ..reading.files import InputFile, list_files
from ..units import ItemSource
from . import links
from .folders import read_classes
from .layouts import find_layout

TASKS = ("labels", "retrieval", "pairs")
KINDS = (*TABLES, *TASKS[1:])
"""Those of the catalogue's entries that hold a task."""
DEFAULT_SAMPLE = 5000
_MAX_DOCUMENT_BYTES = 8 * 2**30


@dataclass(frozen=True)
class TaskSource(ItemSource):
    """The columns decide an empty `task` or `unit`. `documents` is a file of further ones."""

    task: str | None = None
    documents: str | Path | None = None

    @property
    def entry(self) -> Entry | None:
        return entry_for(self.paths[0], *KINDS)

    def load(self, progress: Progress = silent) -> ItemSet:
        """Read the task, and draw its rows. A row with no label is left out."""
        if len(self.paths) != 1:
            raise LayerscopeError(
                "Give one table or folder. Further documents are a file apart.", documents="FILE"
            )
        with ExitStack() as opened:
            found = self._read(opened, progress)
        if self.task not in (None, found.task) or (self.documents and found.task != "retrieval"):
            remedy = {"documents" if self.documents else "task": None}
            cause = "takes no further documents" if self.documents else f"is not {self.task}"
            raise LayerscopeError(f"{found.name} holds {found.task}, so it {cause}.", **remedy)
        if found.task != "labels":
            return replace(found, name=self.name)
        if not (labelled := tuple(item for item in found.items if item.label)):
            raise LayerscopeError(
                f"{found.name} has no labels, and a task needs them to score by. Add a column "
                'named "label", or choose the column that holds them.',
                columns={"label": "HEADING"},
            )
        return replace(found, items=labelled).sampled(self._size, self.seed)

    def record(self, item_set: ItemSet) -> Input:
        record = super().record(item_set)
        record["description"] = item_set.description
        if self.documents:
            (record["further_documents"],) = full_names([self.documents], None)
        return record

    @property
    def _size(self) -> int:
        return self.sample or DEFAULT_SAMPLE

    def _read(self, opened: ExitStack, progress: Progress) -> ItemSet:
        entry, chosen = self.entry, self.columns or {}
        if entry and entry.kind in TABLES:
            return ItemSource(entry.name, self.unit or entry.kind).load(progress)
        path = (
            builds.build(entry, progress) if entry else existing(self.paths[0], "a table", *KINDS)
        )
        files = opened.enter_context(list_files(path, _MAX_DOCUMENT_BYTES, self.encoding))
        if search := links.search_in_beir(path.name, files):
            return self._as_search(search)
        if len(files) != 1:
            return read_classes(path, self.encoding, self.seed)
        file = replace(files[0], limit=MAX_BYTES)
        if links.is_squad(file):
            return self._as_search(links.search_in_squad(file))
        task = self.task or ("retrieval" if self.documents else None)
        layout = find_layout(file, task, self.unit or None, chosen)
        if layout.task == "retrieval":
            found = self._as_search(links.search_in_table(file, layout.columns, self.seed))
        elif layout.task == "pairs":
            found = links.read_pairs(file, layout.columns, self._size, self.seed)
        else:
            found = load_table(
                path, progress, layout.columns, self.encoding, layout.unit, self.seed
            )
        return replace(found, columns=layout.columns)

    def _as_search(self, search: links.Search) -> ItemSet:
        further = []
        if self.documents:
            path = existing(self.documents, "a table of documents")
            further = [InputFile.at(path, _MAX_DOCUMENT_BYTES, encoding=self.encoding)]
        documents = (text for file in further for text in links.documents_in(file))
        return links.as_search(search, documents, self._size, self.seed)
