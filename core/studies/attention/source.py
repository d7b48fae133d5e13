"""A corpus as it was asked for, and what a result records of that."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...inputs import corpus_catalogue
from ...inputs.columns import Choices, choice_flags
from ...progress import Progress

Paths = str | Path | Sequence[str | Path]


class Source:
    def __init__(
        self, paths: Paths, columns: Choices | None, lemmas: bool, progress: Progress
    ) -> None:
        listed = [paths] if isinstance(paths, str | Path) else list(paths)
        self.corpus = corpus_catalogue.load_corpus(listed, progress, columns, lemmas)
        self._columns, self._lemmas = columns or {}, lemmas
        entry = corpus_catalogue.entry_for(listed)
        names = [entry.name] if entry else [str(Path(p).expanduser().resolve()) for p in listed]
        self.record: dict[str, Any] = {
            "name": self.corpus.name,
            "sources": names,
            "in_catalogue": entry is not None,
            "hash": self.corpus.fingerprint,
            "tokens": len(self.corpus.tokens),
            "types": len(self.corpus.types),
            "documents": len(self.corpus.documents),
        }

    def command(self, name: str, chosen: Mapping[str, object]) -> list[str]:
        flags = [word for flag, value in chosen.items() for word in (f"--{flag}", str(value))]
        reading = [*choice_flags(self._columns), *["--lemmas"] * self._lemmas]
        return [name, *self.record["sources"], *flags, *reading]

    def phrases(self, others: Iterable[str]) -> list[str]:
        """For a title."""
        return [*["lemmas"] * self._lemmas, *others]
