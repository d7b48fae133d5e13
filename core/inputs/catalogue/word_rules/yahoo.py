"""Build the word set `yahoo-topics`, and the texts `yahoo-questions`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ...items.item_set import Item
from ...items.texts import as_item
from .lexicon import Lexicon
from .sampling import PLAIN_WORD, has_usable_length, shuffle_key, shuffled

# The source spells line breaks as a backslash and an n.
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+|\\n|\n|<br\s*/?>")


def yahoo_words(rule: dict[str, Any], lexicon: Lexicon, files: Sequence[Path]) -> list[Item]:
    # noun -> label -> question -> the noun's first occurrence after shuffling
    uses: dict[str, dict[str, dict[str, Item]]] = defaultdict(lambda: defaultdict(dict))
    for word in shuffled(_nouns(files, lexicon), rule["seed"]):
        question = word.source.rpartition(":")[0]
        uses[lexicon.base(word.word)][word.label].setdefault(question, word)

    def typicality(noun: str, label: str) -> float:
        """The label's share of the noun's questions, smoothed so that rare nouns rank lower."""
        return len(uses[noun].get(label, ())) / (sum(map(len, uses[noun].values())) + 2)

    def second_best(noun: str) -> float:
        return sorted(typicality(noun, label) for label in rule["sizes"])[-2]

    nouns = sorted(uses, key=lambda noun: shuffle_key(rule["seed"], noun))
    shared = sorted(nouns, key=second_best, reverse=True)[: rule["shared"]]
    chosen: list[Item] = []
    for noun in shared:
        for label in sorted(rule["sizes"], key=lambda label: -typicality(noun, label))[:2]:
            chosen += list(uses[noun][label].values())[:1]
    taken = Counter(word.label for word in chosen)
    for label, size in rule["sizes"].items():
        ranked = sorted((n for n in nouns if n not in shared), key=lambda n: -typicality(n, label))
        rows = [w for n in ranked for w in list(uses[n][label].values())[: rule["rows_per_word"]]]
        chosen += rows[: size - taken[label]]
    return chosen


def yahoo_texts(files: Sequence[Path]) -> tuple[Item, ...]:
    """Each question's title and details, as one text."""
    return tuple(
        as_item(row, " ".join(_sentences(question)), question["label"], f"yahoo:{question['id']}")
        for row, question in enumerate(_questions(files), start=1)
    )


def _sentences(question: dict[str, str]) -> list[str]:
    parts = _SENTENCE_BREAK.split(f"{question['title']}\n{question['content']}")
    return [" ".join(part.split()) for part in parts if part.strip()]


def _questions(files: Sequence[Path]) -> Iterator[dict[str, str]]:
    """Yield each question once; the source repeats some under another id."""
    seen = set()
    for file in files:
        with file.open(encoding="utf-8") as lines:
            for question in map(json.loads, lines):
                if (title := question["title"].strip().lower()) not in seen:
                    seen.add(title)
                    yield question


def _nouns(files: Sequence[Path], lexicon: Lexicon) -> Iterator[Item]:
    for question in _questions(files):
        for number, sentence in enumerate(_sentences(question), start=1):
            if not has_usable_length(sentence):
                continue
            source = f"yahoo:{question['id']}:{number}"
            for match in PLAIN_WORD.finditer(sentence):
                sense = lexicon.usual_sense(match[0])
                if sense and sense.pos() == "n" and match[0].lower() not in ENGLISH_STOP_WORDS:
                    yield Item(0, match[0], sentence, *match.span(), question["label"], source)
