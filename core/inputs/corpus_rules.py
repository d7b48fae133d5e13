"""Remove boilerplate from the catalogue's corpora, by the rules in docs/catalogue.md."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .documents import Document
from .web_pages import page_text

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


def _shakespeare(files: Sequence[Path]) -> Iterator[Document]:
    for file in files:
        # The page's only table holds the play's title and the navigation bar.
        html = re.sub(r"<table.*?</table>", "", file.read_text("latin-1"), count=1, flags=re.S)
        yield Document.of(file.stem, page_text(html))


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


RULES: dict[str, Callable[[Sequence[Path]], Iterator[Document]]] = {
    "shakespeare": _shakespeare,
    "cicero": _cicero,
    "macron": _macron,
}
