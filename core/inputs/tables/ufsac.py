"""Read UFSAC XML as a table of words in context, with a row for each sense-tagged word."""

import re
from collections.abc import Iterator
from itertools import count

from ..reading import markup
from ..reading.decoding import TextFile
from ..text.tokens import spaced
from .table import Row, Table

# In WordNet's order: the second field of a sense key (08 in hand%1:08:00::) is an index into this.
LEXICOGRAPHER_FILES = (
    *("adj.all", "adj.pert", "adv.all", "noun.Tops"),
    *("noun.act", "noun.animal", "noun.artifact", "noun.attribute"),
    *("noun.body", "noun.cognition", "noun.communication", "noun.event"),
    *("noun.feeling", "noun.food", "noun.group", "noun.location"),
    *("noun.motive", "noun.object", "noun.person", "noun.phenomenon"),
    *("noun.plant", "noun.possession", "noun.process", "noun.quantity"),
    *("noun.relation", "noun.shape", "noun.state", "noun.substance"),
    *("noun.time", "verb.body", "verb.change", "verb.cognition"),
    *("verb.communication", "verb.competition", "verb.consumption", "verb.contact"),
    *("verb.creation", "verb.emotion", "verb.motion", "verb.perception"),
    *("verb.possession", "verb.social", "verb.stative", "verb.weather"),
    "adj.ppl",
)
_FILE_NUMBER = re.compile(r"%\d:(\d\d):")


def read_ufsac(text: TextFile) -> Table:
    used = {"word": "surface_form", "label": "the lexicographer file of wn30_key"}
    return Table("UFSAC XML", _rows(text), [], used, text)


def _label(keys: str) -> str:
    """Return the lexicographer file of the sense keys, or "" if they name different files."""
    numbers = {int(number) for number in _FILE_NUMBER.findall(keys)}
    known = len(numbers) == 1 and max(numbers) < len(LEXICOGRAPHER_FILES)
    return LEXICOGRAPHER_FILES[numbers.pop()] if known else ""


def _rows(text: TextFile) -> Iterator[Row]:
    rows = count(1)
    for sentence in markup.elements(text, "sentence"):
        words = [markup.attributes_of(word) for word in sentence.iter("{*}word")]
        forms = [word.get("surface_form", "") for word in words]
        forms = [" ".join(form.replace("_", " ").split()) or form.strip() for form in forms]
        parts, end = spaced(forms), 0
        context = "".join(parts)
        for word, form, part in zip(words, forms, parts, strict=True):
            end += len(part)
            if keys := word.get("wn30_key"):
                cells = {"word": form, "context": context, "start": str(end - len(form))}
                others = {key: word[key] for key in word if key != "surface_form"}
                yield Row(next(rows), cells | {"label": _label(keys)}, others)
