"""SemCor's nouns that have several broad senses, with the uses that people tagged with each."""

from collections import defaultdict
from itertools import chain

from ..tables.ufsac import LEXICOGRAPHER_FILES
from . import downloads
from .corpus_rules import semcor_texts
from .entries import entries

NAME, CORPUS = "tagged-nouns", "semcor"
FEWEST, MOST = 15, 25
"""A sense counts if it has the first number of uses, and up to the second are taken."""


def tagged_uses() -> dict[str, dict[str, list[int]]]:
    """For each noun and WordNet lexicographer class, its uses' positions in the corpus.

    Names, compounds and words with two tags are left out, as is a noun with only one such class.
    """
    (source,) = entries()[CORPUS].sources
    texts = semcor_texts(downloads.fetch(source))
    tokens = chain.from_iterable(sentence for _, sentences in texts for sentence in sentences)
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, token in enumerate(tokens):
        sense, lemma = token.get("lexsn", ""), token.get("lemma", "")
        is_plain = lemma.isalpha() and "_" not in str(token.text) and not token.get("pn")
        if sense.startswith("1:") and ";" not in sense and is_plain:
            found[lemma][LEXICOGRAPHER_FILES[int(sense.split(":")[1])]].append(position)
    common = {
        lemma: {name: own for name, own in senses.items() if len(own) >= FEWEST}
        for lemma, senses in sorted(found.items())
    }
    return {lemma: senses for lemma, senses in common.items() if len(senses) > 1}
