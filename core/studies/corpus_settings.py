"""The settings of any study that reads a corpus as a linguist would, and the reading itself."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from ..errors import LayerscopeError
from ..inputs.catalogue.entries import corpus_entry
from ..inputs.corpora import variables, vocabulary
from ..inputs.corpora.corpus import Corpus
from ..inputs.loading import load_corpus, record_of
from ..progress import Progress
from ..store import results
from ..store.manifest import Input
from .flags import Flag, Repeated, Switch
from .settings import ColumnChoices, Encoding, Settings

TEXT_FILE = "text.npz"
_VARIABLES_HELP = (
    'A table of facts about your files, with a column "file" for their names. You can then compare '
    "the files by any other column, such as author or year."
)
_SPOKEN_HELP = "Leave out speakers' names and stage directions, where the markup shows them."


@dataclass
class CorpusSettings(Settings):
    corpus: Annotated[
        Sequence[str | Path],
        Repeated(
            "Your text files, folders or zips, or a public example such as semcor.", role="input"
        ),
    ]
    _: KW_ONLY
    columns: ColumnChoices = None
    encoding: Encoding = None
    variables: Annotated[str | Path | None, Flag(_VARIABLES_HELP, role="input")] = None
    language: Annotated[
        str | None,
        Flag(
            "The corpus's language, to find its function words, lemmas and sentences.",
            choices=sorted(vocabulary.LANGUAGES),
        ),
    ] = None
    lemmas: Annotated[
        bool,
        Switch("Use the lemmas that an annotated corpus holds.", role="input", phrase="lemmas"),
    ] = False
    lemmatise: Annotated[
        bool, Switch("Replace each word by its lemma, or dictionary form.", phrase="lemmatised")
    ] = False
    fold_case: Annotated[bool, Switch("Put every word in lower case.", phrase="lower case")] = False
    spoken_only: Annotated[bool, Switch(_SPOKEN_HELP, phrase="spoken text")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lemmas and self.lemmatise:
            raise LayerscopeError(
                "Either read the corpus's own lemmas, or have it lemmatised.", lemmas=None
            )
        if self.lemmatise:
            self.language_for("Lemmatising")

    @property
    def known_language(self) -> str | None:
        entry = corpus_entry(self.corpus)
        return self.language or (entry.language if entry else None)

    def language_for(self, purpose: str) -> str:
        if not self.known_language:
            raise LayerscopeError(f"{purpose} needs the corpus's language.", language="fr")
        return self.known_language

    def prepare(self, corpus: Corpus) -> Corpus:
        """Apply the settings that follow the reading: variables, lemmatising and case."""
        corpus = replace(corpus, language=self.language or corpus.language)
        if self.variables:
            corpus = variables.with_table(corpus, Path(self.variables).expanduser())
        if self.lemmatise:
            corpus = vocabulary.lemmatised(corpus, self.language_for("Lemmatising"))
        return vocabulary.lower_case(corpus) if self.fold_case else corpus

    def read_corpus(self, progress: Progress, divide_by: str | None = None) -> tuple[Corpus, Input]:
        """Return the prepared corpus, and what a manifest records of it.

        The id of a result that holds its corpus stands for that corpus, as it was prepared.
        """
        stored = results.own_copy(str(self.corpus[0])) if len(self.corpus) == 1 else None
        if stored and stored.has(TEXT_FILE):
            return Corpus.from_arrays(stored.arrays(TEXT_FILE)), stored.manifest["input"]
        options = (self.columns, self.lemmas, self.encoding, self.spoken_only, divide_by)
        corpus = self.prepare(load_corpus(self.corpus, progress, *options))
        source = record_of(self.corpus, corpus)
        if self.variables:
            source["variables"] = str(Path(self.variables).expanduser().resolve())
        return corpus, source


def recorded_paths(source: Input) -> dict[str, Any]:
    """The settings that name files, with the full paths that `read_corpus` recorded."""
    return {"corpus": source["sources"], "variables": source.get("variables")}
