"""The WordNet look-ups that the rules need, through NLTK."""

import re
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from ...tables.ufsac import LEXICOGRAPHER_FILES


class _EnglishReader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to other WordNets, which looks for a second copy on NLTK's path."""


class Lexicon:
    def __init__(self, archive: Path) -> None:
        # NLTK opens files only under the folders on its data path.
        if (folder := str(archive.resolve().parent)) not in nltk.data.path:
            nltk.data.path.append(folder)
        root = nltk.data.ZipFilePathPointer(str(archive.resolve()), "wordnet/")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            self._reader = _EnglishReader(root, None)
        self._usual: dict[str, Synset | None] = {}
        # Read once: NLTK's `Lemma.count` searches this file again for every lemma.
        rows = map(str.split, self._reader.raw("cntlist.rev").splitlines())
        self._counts = Counter({key: int(count) for key, _, count in rows})

    def topic(self, definition: dict[str, Any]) -> set[Synset]:
        """Collect the noun senses that an entry of topics.toml describes."""
        senses = self._hyponyms(definition.get("kinds_of", []))
        for domain in definition.get("domains", []):
            senses.update(self._reader.synset(domain).in_topic_domains())
        if file := definition.get("file"):
            # A sense's line starts with its offset and file number. Parsing every sense is slow.
            line = rf"(?m)^(\d{{8}}) {LEXICOGRAPHER_FILES.index(file):02d} "
            for offset in re.findall(line, self._reader.raw("data.noun")):
                senses.add(self._reader.synset_from_pos_and_offset("n", int(offset)))
        return {s for s in senses if s.pos() == "n"} - self._hyponyms(definition.get("except", []))

    def _hyponyms(self, names: list[str]) -> set[Synset]:
        found: set[Synset] = set()
        waiting = [self._reader.synset(name) for name in names]
        while waiting:
            if (sense := waiting.pop()) not in found:
                found.add(sense)
                waiting += sense.hyponyms() + sense.instance_hyponyms()
        return found

    def keys(self, sense: Synset) -> list[str]:
        return [lemma.key() for lemma in sense.lemmas()]

    def base(self, word: str) -> str:
        """Return the noun's singular, in lower case."""
        return str(self._reader.morphy(word.lower(), "n") or word.lower())

    def is_term(self, first: str, second: str) -> bool:
        """Whether the two words together are one noun."""
        return self._reader.morphy(f"{first}_{second}".lower(), "n") is not None

    def spells(self, sense: Synset, word: str) -> bool:
        """Whether the word, or its singular, names this sense, with the same capitals."""
        return any(
            name.lower() in (word.lower(), self.base(word)) and name[:2] == word[:2]
            for name in sense.lemma_names()
        )

    def usual_sense(self, word: str) -> Synset | None:
        """Return the word's most frequently tagged sense, in any part of speech.

        A word that was never tagged has a usual sense only if it has a single one.
        """
        word = word.lower()
        if word not in self._usual:
            forms = {word, *(self._reader.morphy(word, pos) for pos in "nvar")}
            counts = {
                s: sum(self._counts[m.key()] for m in s.lemmas() if m.name().lower() in forms)
                for s in self._reader.synsets(word)
            }
            known = len(counts) == 1 or any(counts.values())
            self._usual[word] = max(counts, key=counts.__getitem__) if known else None
        return self._usual[word]
