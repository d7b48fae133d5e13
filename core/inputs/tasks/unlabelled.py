"""Reading only the text of an input, be it a corpus or a task."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import LayerscopeError
from ...progress import Progress, silent
from ...store.manifest import Input
from ..catalogue.entries import Entry, corpus_entry, entry_for
from ..corpora.building import from_documents
from ..corpora.corpus import Corpus
from ..items.item_set import MAX_BYTES, MAX_ROWS
from ..loading import full_names, load_corpus, record_of
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from ..tables.columns import Choices
from ..tables.table import SUFFIXES
from ..text.documents import Document
from . import links
from .layouts import find_layout
from .source import KINDS, TaskSource


@dataclass(frozen=True)
class Unlabelled:
    """The `corpus` has every text. `pairs` are those that go together, such as in a search."""

    corpus: Corpus
    pairs: Sequence[tuple[str, str]] = ()
    entry: Entry | None = None

    def record(self, sources: Sequence[str | Path]) -> Input:
        """Describe it for a manifest. `sources` are what it was read from."""
        source = record_of(sources, self.corpus)
        source["sources"] = full_names(sources, self.entry)
        source["in_catalogue"] = self.entry is not None
        return source


def _from_task(source: TaskSource, progress: Progress) -> Unlabelled:
    rows = source.load(progress)
    texts = [item.context for item in rows.items]
    documents = (Document.of(f"text {at}", text) for at, text in enumerate(dict.fromkeys(texts), 1))
    corpus = replace(
        from_documents(rows.name, documents),
        notes=rows.notes,
        description=rows.description,
        headings=rows.headings,
        used=rows.used,
    )
    pairs = [(texts[link.first - 1], texts[link.second - 1]) for link in rows.links]
    return Unlabelled(corpus, pairs, source.entry)


def load_unlabelled(
    sources: Sequence[str | Path],
    in_pairs: bool,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
) -> Unlabelled:
    """Without `in_pairs`, a table of questions and answers is a conversation in each row."""
    if len(sources) == 1 and not corpus_entry(sources):
        task = TaskSource(sources[0], "", MAX_ROWS, 0, columns, encoding)
        path = Path(sources[0]).expanduser()
        if entry_for(sources[0], *KINDS) or any(path.glob("queries.jsonl*")):
            return _from_task(task, progress)
        if path.is_file() and path.stat().st_size <= MAX_BYTES:
            file = InputFile.at(path, MAX_BYTES, encoding=encoding)
            if links.is_squad(file):
                return _from_task(task, progress)
            layout = None
            with suppress(LayerscopeError):  # What holds no task is read as any other corpus.
                if file.suffix in SUFFIXES or (file.suffix == ".txt" and _has_columns(file)):
                    layout = find_layout(file, None, "text", columns or {})
            if layout and layout.task != "labels" and in_pairs:
                return _from_task(task, progress)
            if layout and "text" in layout.columns:
                columns = {"text": layout.columns["text"]}
    corpus = load_corpus(sources, progress, columns, encoding=encoding)
    return Unlabelled(corpus, entry=corpus_entry(sources))


def _has_columns(file: InputFile) -> bool:
    return all("\t" in line.strip() for line in TextFile(file).head.splitlines()[:3])
