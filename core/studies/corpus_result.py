"""The base of a result that points into a corpus."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from ..inputs.catalogue import builds
from ..inputs.catalogue.entries import Entry, corpus_entry
from ..inputs.corpora.corpus import Corpus
from ..store.stored import StoredResult
from .corpus_settings import TEXT_FILE, CorpusSettings
from .result import Facts, Result


class CorpusResult(Result[Facts]):
    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self._corpus: Corpus | None = None

    @property
    @abstractmethod
    def settings(self) -> CorpusSettings: ...

    @property
    def catalogue_entry(self) -> Entry | None:
        if not (source := self.manifest["input"])["in_catalogue"]:
            return None
        return corpus_entry(source["sources"], self.settings.spoken_only)

    def corpus(self) -> Corpus | None:
        """A gallery result has no text until its corpus is built here."""
        if self._corpus is None and self.stored.has(TEXT_FILE):
            self._corpus = Corpus.from_arrays(self.stored.arrays(TEXT_FILE))
        elif self._corpus is None and (entry := self.catalogue_entry) and builds.is_built(entry):
            built = self.settings.prepare(builds.corpus(entry))
            if built.fingerprint == self.manifest["input"]["hash"]:
                self._corpus = built
        return self._corpus

    def public_documents(self, names: Iterable[str]) -> list[str]:
        """Number the user's documents, whose names may be private."""
        numbers = defaultdict[str, int](count(1).__next__)
        return [name if self.has_public_input else f"document {numbers[name]}" for name in names]
