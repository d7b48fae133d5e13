"""Telling content words from function words: by part of speech, or else by a list."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

from ... import environment

UNDETERMINED = "und"
"""The ISO 639 code for a language that is not known. It has no list."""
_KNOWN_SHARE = 0.9
# The tags of Universal Dependencies, the Penn Treebank, TreeTagger (English, French, Italian and
# Latin), STTS and the BNC. What follows a colon, as in VER:pres, does not count.
_CLASSES = {
    "content": r"NOUN|PROPN|ADJ[AD]?|NN(S|PS?|[012])?|NP[S0R]?|N[EN]?|NOM|NAM|JJ[RS]?|AJ[0CS]",
    "mixed": r"VERB?|V|VB[DGNPZ]?|VV[A-Z]*|ADV|RB[RS]?|AV0",
    "function": r"ADP|AUX|[CS]?CONJ|DET|INTJ?|NUM|PART|PRON?|PRT|PUNCT|SYM|X|CC|CD|DT|EX|IN(/that)?"
    r"|LS|MD|PDT|POS|PR?P[$Z]?|RP|TO|UH|WDT|WP\$?|WRB|SENT|V[HDAM][A-Z0]*|VB[BI]|KON?|KO[UK]\w+|PUN"
    r"|PON|PRE|PREP|ART|APP\w+|APZR|CARD|ITJ|PTK\w+|P(D|I|POS|REL|W)(S|AT)|PIDAT|PPER|PRF|PW?AV"
    r"|AT0|AV[PQ]|CJ[CST]|CRD|DPS|DT[0Q]|EX0|PN[IPQX]|PU[LQR]|TO0|XX0|CS|REL|DIMOS|POSS|ESSE",
}


@cache
def _class_of(tag: str) -> str | None:
    """Verbs and adverbs are "mixed", since some tag sets put "is" and "not" among them."""
    main = tag.partition(":")[0]
    return next((name for name, tags in _CLASSES.items() if re.fullmatch(tags, main)), None)


def knows_tags(words: Sequence[str], tags: Sequence[str]) -> bool:
    """Whether nearly all these words have a tag of a known tag set, so that no list is needed."""
    own = [tag for word, tag in zip(words, tags, strict=False) if word.isalpha()]
    return bool(own) and sum(_class_of(tag) is not None for tag in own) >= _KNOWN_SHARE * len(own)


@cache
def _own_lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads((environment.DATA / "function-words.toml").read_text("utf-8"))
    lists["la"] += lists["la"].replace("v", "u")  # Editions spell it both ways.
    return {language: frozenset(words.split()) for language, words in lists.items()}


def has_own_list(language: str) -> bool:
    """Whether the language's list is of function words only. Those of Stopwords ISO are not."""
    return language in _own_lists()


@cache
def stop_list(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    return _own_lists().get(language) or frozenset(stopwords(language))


def is_content_word(word: str, tag: str, language: str) -> bool:
    """False for a function word, a number, punctuation, and a clitic such as l', 's or n't."""
    lower, kind = word.lower(), _class_of(tag)
    if kind == "function" or not any(map(str.isalpha, word)):
        return False
    if kind == "content":
        return True
    if lower.startswith("'") or lower.endswith("'") or lower == "n't":
        return False
    return (kind == "mixed" and not has_own_list(language)) or lower not in stop_list(language)
