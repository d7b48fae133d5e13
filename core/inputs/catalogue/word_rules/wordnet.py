"""Build the word sets `wordnet3` and `wordnet4`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from nltk.corpus.reader.wordnet import Synset

from ...items.item_set import Item
from .lexicon import Lexicon
from .sampling import PLAIN_WORD, has_usable_length, shuffle_key, shuffled
from .semcor import tagged_sentences

_DEFINITION = ":definition"
_NAME = re.compile(r"[A-Z][\w.]*(?: (?:del? |da )?[A-Z][\w.]*)+")


def wordnet_words(rule: dict[str, Any], lexicon: Lexicon, semcor: Path) -> list[Item]:
    topics = {label: lexicon.topic(topic) for label, topic in rule["topics"].items()}
    candidates = chain(
        _from_semcor(semcor, topics, lexicon),
        *(_from_glosses(label, senses, lexicon) for label, senses in topics.items()),
    )
    by_word: dict[str, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for word in shuffled(candidates, rule["seed"]):
        if has_usable_length(word.context):
            by_word[word.word.lower()][word.label].append(word)
    return _sample(by_word, rule)


def _sample(by_word: dict[str, dict[str, list[Item]]], rule: dict[str, Any]) -> list[Item]:
    """Sample at most one row for each word and label, using no sentence twice."""
    chosen: dict[str, dict[str, Item]] = {label: {} for label in rule["sizes"]}
    used: set[str] = set()

    def take(form: str, label: str, definition: bool | None) -> None:
        for word in by_word[form].get(label, []):
            wanted = definition in (None, word.source.endswith(_DEFINITION))
            if wanted and form not in chosen[label] and word.context not in used:
                chosen[label][form] = word
                used.add(word.context)

    forms = sorted(by_word, key=lambda form: shuffle_key(rule["seed"], form))
    for form in [form for form in forms if len(by_word[form]) > 1][: rule["shared"]]:
        for label in list(by_word[form])[:2]:
            take(form, label, None)
    # Each label mixes sentences and definitions, so that the kind of context does not reveal it.
    for label, size in rule["sizes"].items():
        for definition, goal in ((False, size // 2), (True, size), (False, size)):
            for form in forms:
                if len(chosen[label]) < goal:
                    take(form, label, definition)
    return [word for words in chosen.values() for word in words.values()]


def _from_semcor(path: Path, topics: dict[str, set[Synset]], lexicon: Lexicon) -> Iterator[Item]:
    label_of = {
        key: label for label, senses in topics.items() for s in senses for key in lexicon.keys(s)
    }
    for sentence in tagged_sentences(path):
        for start, end, key in sentence.tags:
            word = sentence.text[start:end]
            if key in label_of and PLAIN_WORD.fullmatch(word):
                yield Item(0, word, sentence.text, start, end, label_of[key], sentence.source)


def _from_glosses(label: str, senses: set[Synset], lexicon: Lexicon) -> Iterator[Item]:
    for sense in senses:
        source = f"wordnet:{sense.offset():08d}-n"
        for number, example in enumerate(sense.examples(), start=1):
            for match in _free_words(example, lexicon):
                if lexicon.spells(sense, match[0]):
                    place = f"{source}:example-{number}"
                    yield Item(0, match[0], example, *match.span(), label, place)
        # An opening "(computer science)" would reveal the label.
        text = re.sub(r"^\([^)]*\)\s*", "", sense.definition()).strip()
        linked = senses.intersection(
            sense.hypernyms() + sense.instance_hypernyms() + sense.part_holonyms()
        )
        for match in _free_words(text, lexicon):
            meanings = linked | (senses & {lexicon.usual_sense(match[0])})
            if any(lexicon.spells(meaning, match[0]) for meaning in meanings):
                yield Item(0, match[0], text, *match.span(), label, source + _DEFINITION)


def _free_words(text: str, lexicon: Lexicon) -> Iterator[re.Match[str]]:
    """Yield plain words, except in a name ("New York") or at the start of a term ("vena cava")."""
    names = [name.span() for name in _NAME.finditer(text)]
    for match in PLAIN_WORD.finditer(text):
        following = re.match(r" (\w+)", text[match.end() :])
        if following and lexicon.is_term(match[0], following[1]):
            continue
        if not any(start <= match.start() < end for start, end in names):
            yield match
