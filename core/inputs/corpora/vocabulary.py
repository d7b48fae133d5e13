"""The user's own vocabulary: what counts as one word, and which words are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import LayerscopeError
from ..text.tokens import normalise
from .corpus import Corpus
from .function_words import UNDETERMINED, has_own_list, is_content_word, knows_tags

_NAMED = """
    af Afrikaans, ar Arabic, hy Armenian, eu Basque, bn Bengali, br Breton, bg Bulgarian,
    ca Catalan, zh Chinese, hr Croatian, cs Czech, da Danish, nl Dutch, en English, eo Esperanto,
    et Estonian, fi Finnish, fr French, gl Galician, de German, el Greek, gu Gujarati, ha Hausa,
    he Hebrew, hi Hindi, hu Hungarian, id Indonesian, ga Irish, it Italian, ja Japanese, ko Korean,
    ku Kurdish, la Latin, lv Latvian, lt Lithuanian, ms Malay, mr Marathi, no Norwegian, fa Persian,
    pl Polish, pt Portuguese, ro Romanian, ru Russian, sk Slovak, sl Slovene, so Somali, st Sotho,
    es Spanish, sw Swahili, sv Swedish, tl Tagalog, th Thai, tr Turkish, uk Ukrainian, ur Urdu,
    vi Vietnamese, yo Yoruba, zu Zulu
"""
LANGUAGES = dict(pair.split() for pair in _NAMED.split(","))
"""The languages that have a stop list, by their ISO 639-1 codes."""
_LEMMATISER_CODES = {"no": "nb", "hr": "hbs"}
_SEPARATOR = re.compile(r"[;\n\r\t，、；]|(?<!\d),|,(?!\d{3}\b)")
_QUOTED_OR_BARE = re.compile(r'["“«][^"”»]+["”»]|\S+')


def lower_case(corpus: Corpus) -> Corpus:
    return corpus.regrouped([word.lower() for word in corpus.types])


def lemmatised(corpus: Corpus, language: str) -> Corpus:
    """Give each word simplemma's lemma, which does not depend on its context."""
    from simplemma import Lemmatizer

    code, lemmatiser = _LEMMATISER_CODES.get(language, language), Lemmatizer()
    try:
        lemmas = [
            lemmatiser.lemmatize(word, code) if any(map(str.isalpha, word)) else word
            for word in corpus.types
        ]
    except ValueError:
        raise LayerscopeError(
            f"There is no lemmatiser for {LANGUAGES[language]}. Use the forms, or a corpus that "
            "has lemmas."
        ) from None
    return replace(corpus.regrouped(lemmas), has_lemmas=True)


def is_split_at_spaces(pasted: str) -> bool:
    """Whether `split_list` can only guess that several words were meant, and not one phrase."""
    return len(split_list(pasted)) > 1 and not _SEPARATOR.search(pasted)


def split_list(pasted: str) -> tuple[str, ...]:
    """Read words and phrases with commas, semicolons or line breaks between them.

    In a list with none of those, spaces part the words, except within quotation marks.
    """
    text = normalise(pasted)
    items = _SEPARATOR.split(text) if _SEPARATOR.search(text) else _QUOTED_OR_BARE.findall(text)
    tidied = (" ".join(item.strip().strip('"“”«»').split()) for item in items)
    return tuple(dict.fromkeys(filter(None, tidied)))


@dataclass(frozen=True)
class Selection:
    """Which words are kept. Listed words match whatever their case.

    A word is kept if it is a content word of the language `content`, has one of the `tags`, or
    both, as far as those are given. The `words` are kept besides, or alone if neither is given.
    Those under `without` never are. For a tagged corpus, the language may be `UNDETERMINED`.
    """

    content: str | None = None
    tags: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.content or self.tags or self.words or self.without)

    def keeps(self, words: Sequence[str], tags: Sequence[str]) -> np.ndarray:
        """A mask over these words. `tags` has each one's part of speech, or is empty."""
        kept = np.full(len(words), bool(self.content or self.tags or not self.words))
        if self.content:
            tagged = zip(words, tags if len(tags) else [""] * len(words), strict=True)
            kept &= np.array([is_content_word(*one, self.content) for one in tagged], bool)
        if self.tags:
            kept &= np.isin(tags, self.tags) if len(tags) else False
        return (kept | is_listed(words, self.words)) & ~is_listed(words, self.without)

    def needs_language(self, words: Sequence[str], tags: Sequence[str]) -> bool:
        return self.content == UNDETERMINED and not knows_tags(words, tags)

    def content_rule(self, words: Sequence[str], tags: Sequence[str]) -> str:
        """What makes one of these a content word, to end "Content words were those that…"."""
        if not self.content:
            return ""
        language, is_own = LANGUAGES.get(self.content), has_own_list(self.content)
        named = (
            f"Layerscope's list of {language} function words"
            if is_own
            else f"the {language} list of Stopwords ISO, which has some content words too"
        )
        if language and not knows_tags(words, tags):
            known = ", or tagged as function words," if any(tags) else ""
            return f"were not numbers, punctuation or clitics{known} and were not on {named}"
        less = f", less the verbs and adverbs on {named}" if is_own else ""
        return f"the corpus most often tagged as nouns, names, adjectives, verbs or adverbs{less}"

    def absent(self, words: Sequence[str]) -> list[str]:
        """The listed words that are not among these."""
        return [self.words[at] for at in np.flatnonzero(~is_listed(self.words, words))]

    def __str__(self) -> str:
        """Such as "content words tagged NOUN, VERB and 3 listed words"."""
        kind = "content words" if self.content else "words"
        rules = [f"{kind} tagged {', '.join(self.tags)}" if self.tags else kind]
        listed = [f"{len(self.words)} listed word{'s' * (len(self.words) > 1)}"]
        if self.words:
            rules = rules + listed if self.content or self.tags else listed
        return " and ".join(rules) + (f" ({len(self.without)} excluded)" if self.without else "")


def is_listed(words: Sequence[str], listed: Sequence[str]) -> np.ndarray:
    known = {normalise(word).lower() for word in listed}
    return np.array([word.lower() in known for word in words], bool)
