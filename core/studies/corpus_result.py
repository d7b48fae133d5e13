"""The base of a result that points into a corpus."""

from abc import abstractmethod

from ..inputs import corpus_catalogue
from ..inputs.corpus import Corpus
from ..inputs.earlier_tokens import with_apostrophes_apart
from ..store.results import StoredResult
from .corpus_settings import CorpusSettings
from .result import Facts, Result

TEXT_FILE = "text.npz"


class CorpusResult(Result[Facts]):
    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self._corpus: Corpus | None = None

    @property
    @abstractmethod
    def settings(self) -> CorpusSettings: ...

    @property
    def catalogue_entry(self) -> corpus_catalogue.CorpusEntry | None:
        if not (source := self.manifest["input"])["in_catalogue"]:
            return None
        return corpus_catalogue.entry_for(source["sources"], self.settings.spoken_only)

    def corpus(self) -> Corpus | None:
        """A gallery result has no text until its corpus is built here."""
        if self._corpus is None and self.stored.has(TEXT_FILE):
            self._corpus = Corpus.from_arrays(self.stored.arrays(TEXT_FILE))
        elif self._corpus is None and (entry := self.catalogue_entry):
            built, wanted = corpus_catalogue.built(entry), self.manifest["input"]["hash"]
            built = built and self.settings.prepare(built)
            if built and built.fingerprint != wanted:
                built = with_apostrophes_apart(built)
            if built and built.fingerprint == wanted:
                self._corpus = built
        return self._corpus
