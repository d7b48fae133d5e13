"""Remove boilerplate from the catalogue's corpora, by the rules in docs/catalogue.md."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from ..reading.web_pages import page_text, spoken_text
from ..text.documents import Document, Word

_ROMAN = r"[IVXLC]+"
_LATIN_BOILERPLATE = re.compile(
    rf"""
      [\[(<]\s*(?:\d+\w?|{_ROMAN})\s*\.?\s*[\])>]\.?   # [12], (12), [XII]
    | \b\d+\w?\b\.?                                    # A bare section number.
    | \(?\*[* ]*\)?                                    # A gap in the manuscript.
    | \bLiber\ (?:primus|secundus|tertius):?
    """,
    re.VERBOSE,
)
_CHAPTER = re.compile(rf"^[ \t]*(?![CL]\.){_ROMAN}\b[ \t]*\.?", re.M)  # C. and L. are names.
# Matches a page's menu up to the link before its speech, a footer, or a newspaper's heading.
_FRENCH_BOILERPLATE = re.compile(
    r"""
      Accéder\ au\ contenu\ principal.*?^Télécharger[^\n]*
    | ^Partager\ cet\ article.*?^\s*France\.fr\s*$
    | ^\s*Document\ :\ l'intégralité.*?Voici\ en\ intégralité[^\n]*
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_FRENCH_ASIDES = re.compile(r"^(?:Télécharger|Lire aussi).*|\[Applaudissements\]|\(Rires\)", re.M)
# Word classes, named as in Universal Dependencies, and the Penn Treebank tags that make each up.
_WORD_CLASSES = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "DT PDT WDT",
    "ADP": "IN RP",
    "CCONJ": "CC",
    "NUM": "CD",
    "PART": "TO POS",
    "INTJ": "UH",
}
_CLASS_OF_TAG = {tag: name for name, tags in _WORD_CLASSES.items() for tag in tags.split()}


def _shakespeare(files: Sequence[Path]) -> Iterator[Document]:
    for file in files:
        # The page's only table holds the play's title and the navigation bar.
        html = re.sub(r"<table.*?</table>", "", file.read_text("latin-1"), count=1, flags=re.S)
        yield Document.of(file.stem, page_text(html))


def _spoken_shakespeare(files: Sequence[Path]) -> Iterator[Document]:
    for file in files:
        yield Document.of(file.stem, spoken_text(file.read_text("latin-1"), set()))


def _cicero(files: Sequence[Path]) -> Iterator[Document]:
    for file in files:
        body = file.read_text("utf-8").partition("\n")[2]
        body = re.sub(r"(Cicero\s+)?The Latin Library\s+The Classics Page\s*$", "", body)
        lines = _CHAPTER.sub("", _LATIN_BOILERPLATE.sub(" ", body)).split("\n")
        # Drop headings, which are in capitals, and editors' brackets (but not the letters in them).
        text = "\n".join(line for line in lines if re.search("[a-z]", line))
        yield Document.of(file.stem, re.sub(r"[<>\[\]]", "", text))


def _macron(files: Sequence[Path]) -> Iterator[Document]:
    """Yield the speeches without repeated sentences: most appear as a page and as a transcript."""
    seen: set[str] = set()

    def is_new(sentence: str) -> bool:
        letters = re.sub(r"\W", "", sentence.lower())
        repeated = letters in seen
        seen.add(letters)
        return not repeated

    for file in files:
        pages = _FRENCH_BOILERPLATE.split(file.read_text("utf-8"))
        speeches = [s for page in pages for s in re.split(r"^(?=Françaises, Fr)", page, flags=re.M)]
        for number, speech in enumerate(filter(str.strip, speeches), start=1):
            sentences = re.split(r"(?<=[.!?])\s+|\n\s*\n", _FRENCH_ASIDES.sub("", speech))
            yield Document.of(f"{file.stem}, speech {number}", " ".join(filter(is_new, sentences)))


def semcor_texts(file: Path) -> Iterator[tuple[str, list[list[ElementTree.Element]]]]:
    """Yield the name of each of SemCor's texts, and its sentences as an element for each token."""
    with zipfile.ZipFile(file) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist() if name.endswith(".xml")]
        for path in sorted(paths, key=lambda path: path.stem):
            text = ElementTree.fromstring(archive.read(str(path)))
            yield path.stem, [[token for token in one if token.text] for one in text.iter("s")]


def _semcor(files: Sequence[Path]) -> Iterator[Document]:
    """SemCor is published as tokens. Its quotation marks and compounds get their usual spelling."""

    def words(sentences: list[list[ElementTree.Element]]) -> Iterator[Word]:
        previous = ""
        for at, element in (pair for sentence in sentences for pair in enumerate(sentence)):
            tag = (
                "PUNCT" if element.tag == "punc" else _CLASS_OF_TAG.get(element.get("pos", ""), "")
            )
            token = str(element.text)
            spelling = '"' if token in ("``", "''") else re.sub("(?<=[^_])_(?=[^_])", " ", token)
            is_joined = token in ("''", "'", "-") or previous in ("``", "`", "$", "-")
            yield Word(token, tag, spelling, "" if is_joined else None, opens_sentence=at == 0)
            previous = token

    for name, sentences in semcor_texts(files[0]):
        yield Document.of_tokens(name, words(sentences), {})


Rule = Callable[[Sequence[Path]], Iterator[Document]]
SPOKEN_RULES: dict[str, Rule] = {"shakespeare": _spoken_shakespeare}
"""For plays: the same, without speakers' names and stage directions."""
RULES: dict[str, Rule] = {
    "shakespeare": _shakespeare,
    "cicero": _cicero,
    "macron": _macron,
    "semcor": _semcor,
}
