"""Read SemCor, and join its tokens back into ordinary sentences."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

_NO_SPACE_BEFORE = re.compile(r"[,.;:?!)\]%]|''?|'(s|d|m|ll|re|ve)|n't", re.IGNORECASE)
_NO_SPACE_AFTER = {"(", "[", "$", "``", "`"}
_QUOTES = {"``": '"', "''": '"', "`": "'"}


@dataclass(frozen=True)
class TaggedSentence:
    """A sentence, with the start, end and WordNet sense key of each word that has one sense."""

    source: str
    text: str
    tags: list[tuple[int, int, str]]


def tagged_sentences(archive: Path) -> Iterator[TaggedSentence]:
    with zipfile.ZipFile(archive) as files:
        for name in sorted(files.namelist()):
            if re.search(r"brown[12]/tagfiles/.*\.xml$", name):
                for sentence in ElementTree.fromstring(files.read(name)).iter("s"):
                    source = f"semcor:{PurePosixPath(name).stem}:{sentence.get('snum')}"
                    yield _join(source, sentence)


def _join(source: str, sentence: ElementTree.Element) -> TaggedSentence:
    text, previous, tags = "", "(", []
    for element in sentence:
        token = element.text or ""
        if previous not in _NO_SPACE_AFTER and not _NO_SPACE_BEFORE.fullmatch(token):
            text += " "
        start = len(text)
        text += _QUOTES.get(token, token.replace("_", " "))
        # A name unknown to WordNet ("pn") is tagged with a stand-in sense.
        if (sense := element.get("lexsn")) and ";" not in sense and not element.get("pn"):
            tags.append((start, len(text), f"{element.get('lemma')}%{sense}"))
        previous = token
    # SemCor ends every sentence with a full stop, even after other punctuation.
    return TaggedSentence(source, re.sub(r"[,;:]\.$", ".", text), tags)
