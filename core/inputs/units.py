"""Load the items that some settings name, whether they are words, texts or tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import LayerscopeError
from ..progress import Progress, silent
from ..store.manifest import Input
from .catalogue import builds
from .catalogue.entries import TABLES, Entry, corpus_entry, entry_for
from .items import texts
from .items.item_set import ItemSet, require_enough
from .items.token_samples import sample_tokens
from .loading import full_names, load_corpus, load_table
from .tables.columns import Choices

Named = str | Path | Sequence[str | Path]
"""A path or a catalogue name. A corpus may be several paths."""
_USE_TOKENS = "To use it, give a vector to each of a sample of its tokens."


@dataclass(frozen=True)
class ItemSource:
    """Where items come from, and how they are read. `sample` is how many to draw."""

    named: Named
    unit: str = "word"
    sample: int | None = None
    seed: int = 0
    columns: Choices | None = None
    encoding: str | None = None

    @property
    def paths(self) -> Sequence[str | Path]:
        return [self.named] if isinstance(self.named, str | Path) else self.named

    @property
    def name(self) -> str:
        """The name of the first file or folder, or the catalogue name."""
        return Path(self.paths[0]).name

    @property
    def entry(self) -> Entry | None:
        if self.unit == "token":
            return corpus_entry(self.paths)
        return entry_for(self.paths[0], *TABLES)

    def load(self, progress: Progress = silent) -> ItemSet:
        """Read the items, downloading and building a catalogue's if need be."""
        if self.unit == "token":
            corpus = load_corpus(self.paths, progress, self.columns, encoding=self.encoding)
            found = sample_tokens(corpus, self.sample, self.seed)
        else:
            found = self._drawn_from(self._load_table(progress))
        require_enough(found.name, found.items, found.skipped)
        return found

    def built(self) -> ItemSet | None:
        """A catalogue's items, if they need no download."""
        return self.load() if self.entry and builds.is_built(self.entry) else None

    def record(self, item_set: ItemSet) -> Input:
        """What a manifest says of the input."""
        entry = self.entry
        full = full_names(self.paths, entry)
        record: Input = {
            "name": item_set.name,
            "source": full[0],
            "in_catalogue": entry is not None,
            "hash": item_set.fingerprint,
            "notes": list(item_set.notes),
            "copies": item_set.notes_on_copies(),
        }
        if len(full) > 1:
            record["sources"] = full
        return record

    def _load_table(self, progress: Progress) -> ItemSet:
        if len(self.paths) != 1:
            raise LayerscopeError(
                f"Give one table. Several files make a corpus. {_USE_TOKENS}", unit="token"
            )
        path = Path(named := self.paths[0]).expanduser()
        if not self.entry and (path.is_dir() or corpus_entry([named])) and not path.is_file():
            raise LayerscopeError(f"{named} is a corpus, not a table. {_USE_TOKENS}", unit="token")
        seed = None if self.sample is None else self.seed
        return load_table(named, progress, self.columns, self.encoding, self.unit, seed)

    def _drawn_from(self, table: ItemSet) -> ItemSet:
        if table.unit != self.unit:  # A word set of the catalogue, whose sentences are wanted.
            whole = (texts.as_item(i.row, i.context, i.label, i.source) for i in table.items)
            table = replace(table, items=tuple(whole), unit=self.unit)
        return table.sampled(self.sample, self.seed)


def recorded_paths(source: Input) -> Named:
    """What to name in order to read a result's input again."""
    return source.get("sources") or source["source"]
