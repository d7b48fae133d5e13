"""Where a rule found an item, in words."""

import re

_SOURCES = {
    r"wordnet:(\d+)-n:definition": r"WordNet's definition of noun sense \1",
    r"wordnet:(\d+)-n:example-(\d+)": r"WordNet's example \2 for noun sense \1",
    r"semcor:(.+):(\d+)": r"sentence \2 of SemCor's text \1",
    r"yahoo:([^:]+):(\d+)": r"sentence \2 of Yahoo! Answers question \1",
    r"yahoo:([^:]+)": r"Yahoo! Answers question \1",
}


def source_in_words(source: str) -> str:
    for pattern, words in _SOURCES.items():
        if found := re.fullmatch(pattern, source):
            return found.expand(words)
    return source
