"""Reading tasks that link two texts: a query and its document, or a pair with a score."""

import json
import math
import random
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...errors import LayerscopeError
from ..items import item_set
from ..items.item_set import MAX_CONTEXT, ItemSet, Link, Skipped, read_rows
from ..items.texts import as_item, clean, open_table
from ..reading.decoding import TextFile, encoding_notes
from ..reading.files import InputFile
from ..tables.columns import Choices, Columns, UnclearColumnsError
from ..tables.table import Row, Table, read_table
from .layouts import PAIRS, RETRIEVAL

_WORDS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_IDS = {"id": ("id",), "title": ("title",), "text": ("text",)}
_QRELS = Columns(
    {"query": ("queryid",), "document": ("corpusid",), "score": ("score",)},
    ("query", "document", "score"),
)


class Text(NamedTuple):
    """`name` is an id that tells it from another with the same content, or else empty."""

    content: str
    name: str = ""


@dataclass(frozen=True)
class Linked:
    """Two texts of one row, and their score: a similarity, or how relevant the second is."""

    row: int
    first: Text
    second: Text
    score: float


def _number(cell: str) -> float:
    cell = unicodedata.normalize("NFKC", cell)
    try:
        return float(_WORDS.get(cell.strip().casefold(), cell.replace(",", ".")))
    except ValueError:
        return math.nan


def _linked(rows: Iterable[Row], first: str, second: str) -> tuple[list[Linked], list[Skipped]]:
    linked, skipped = [], []
    for row in rows:
        texts = [clean(row.cells.get(role, "")) for role in (first, second)]
        problem = row.problem
        if not problem and not all(0 < len(text) <= MAX_CONTEXT for text in texts):
            problem = f"each of its texts must have from 1 to {MAX_CONTEXT:,} characters."
        if not problem and not math.isfinite(score := _number(row.cells.get("score", "1"))):
            problem = "its score is not a number, or yes or no."
        if not problem:
            linked.append(Linked(row.number, Text(texts[0]), Text(texts[1]), score))
        elif not row.is_filler:
            skipped.append(Skipped(row.number, problem))
    return linked, skipped


def _drawn(
    keys: Sequence[object], size: int, seed: int, noun: str
) -> tuple[set[object], list[str]]:
    kept = {keys[at] for at in np.random.default_rng(seed).permutation(len(keys))[:size]}
    note = f"A random {size:,} of the {len(keys):,} {noun} are used."
    return kept, [note] if size < len(keys) else []


def _with_links(base: ItemSet, linked: Sequence[Linked], documents: Iterable[Text] = ()) -> ItemSet:
    """Number the different texts from 1. In a search, a text's label says which side it is on."""
    first, second = ("query", "document") if base.task == "retrieval" else ("", "")
    numbers: dict[tuple[str, Text], int] = {}

    def number(side: str, text: Text) -> int:
        return numbers.setdefault((side, text), len(numbers) + 1)

    firsts = [number(first, one.first) for one in linked]
    links = [
        Link(one.row, own, number(second, one.second), one.score)
        for one, own in zip(linked, firsts, strict=True)
    ]
    for document in documents:
        number(second, document)
    items = (as_item(row, text.content, side, text.name) for (side, text), row in numbers.items())
    return replace(base, items=tuple(items), links=tuple(links))


def _from_table(
    file: InputFile, task: str, chosen: Choices, seed: int
) -> tuple[ItemSet, list[Linked]]:
    columns = PAIRS if task == "pairs" else RETRIEVAL
    table = read_table(file, columns.with_choices(chosen))
    rows = read_rows(table, file.name, seed)[0]
    has_numbers = any(math.isfinite(_number(row.cells.get("score", ""))) for row in rows)
    if task == "retrieval" and not (has_numbers or "score" in chosen):  # A label may be a class.
        table.used.pop("score", None)
        rows = [replace(row, cells=row.cells | {"score": "1"}) for row in rows]
    linked, skipped = _linked(rows, *columns.required[:2])
    notes = (*encoding_notes([table.text]), *table.notes)
    described = table.description, tuple(table.headings)
    base = ItemSet(file.name, (), tuple(skipped), notes, *described, unit="text", task=task)
    return replace(base, used=table.chosen), linked


def read_pairs(file: InputFile, chosen: Choices, size: int, seed: int) -> ItemSet:
    base, linked = _from_table(file, "pairs", chosen, seed)
    kept, notes = _drawn(linked, size, seed, "pairs")
    return _with_links(
        replace(base, notes=(*base.notes, *notes)), [one for one in linked if one in kept]
    )


Search = tuple[ItemSet, list[Linked], Iterable[Text]]
"""What is known of a search's file, its queries with their documents, and any other documents."""


def search_in_table(file: InputFile, chosen: Choices, seed: int) -> Search:
    return *_from_table(file, "retrieval", chosen, seed), ()


def is_squad(file: InputFile) -> bool:
    return file.suffix == ".json" and '"paragraphs"' in TextFile(file).head


def search_in_squad(file: InputFile) -> Search:
    """A question's one relevant document is its paragraph, unless it has no answer there."""
    try:
        articles = json.loads(TextFile(file).read(file.limit))["data"]
        paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
        asked = [(one, own["context"]) for own in paragraphs for one in own["qas"]]
        rows = [
            Row(number, {"query": one["question"], "document": context})
            for number, (one, context) in enumerate(asked, start=1)
            if not one.get("is_impossible")
        ]
        (linked, skipped), others = (
            _linked(rows, "query", "document"),
            [Text(clean(own["context"])) for own in paragraphs],
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise LayerscopeError(
            f"{file.name} starts like SQuAD's JSON, but is broken or cut short ({error!r})."
        ) from None
    base = ItemSet(file.name, (), tuple(skipped), (), "SQuAD's JSON", unit="text", task="retrieval")
    return base, linked, others


def _with_ids(file: InputFile) -> Iterator[Text]:
    """A title goes before its text, as in BEIR and MTEB."""
    for row in read_table(file, Columns(_IDS, ("id", "text"))).rows:
        content = clean(f"{row.cells.get('title', '')} {row.cells['text']}")[:MAX_CONTEXT]
        yield Text(content, row.cells["id"])


def search_in_beir(name: str, files: Sequence[InputFile]) -> Search | None:
    """None unless these are BEIR's files. The test set's judgements are used, if it has one."""
    named = {file.plain_name.partition(".")[0]: file for file in files}
    judged = next((named[n] for n in ("test", "dev", "train", "qrels") if n in named), None)
    if not (judged and "corpus" in named and "queries" in named):
        return None
    rows = list(read_table(judged, _QRELS).rows)
    queries = {text.name: text for text in _with_ids(named["queries"])}
    wanted = {row.cells["document"] for row in rows}
    documents = {text.name: text for text in _with_ids(named["corpus"]) if text.name in wanted}
    linked, skipped = [], []
    for row in rows:
        query, document = queries.get(row.cells["query"]), documents.get(row.cells["document"])
        if query and document and math.isfinite(score := _number(row.cells["score"])):
            linked.append(Linked(row.number, query, document, score))
        else:
            skipped.append(Skipped(row.number, "its query, its document or its score is missing."))
    described = f"a BEIR folder, with the judgements of {judged.name}"
    base = ItemSet(name, (), tuple(skipped), (), described, unit="text", task="retrieval")
    return base, linked, _with_ids(named["corpus"])


def documents_in(file: InputFile) -> Iterator[Text]:
    """A table with a column of documents or texts, or a text file with one on each line."""
    table: Table
    try:
        table = read_table(file, Columns({"text": RETRIEVAL.headings["document"]}, ("text",)))
    except UnclearColumnsError:
        table = open_table(file, {"label": ""})
    contents = (clean(row.cells["text"])[:MAX_CONTEXT] for row in table.rows)
    return map(Text, filter(None, contents))


def as_search(search: Search, further: Iterable[Text], size: int, seed: int) -> ItemSet:
    """Draw the queries. Past the limit, the documents that none of them needs are drawn too."""
    base, linked, others = search
    answered = list(dict.fromkeys(one.first for one in linked if one.score > 0))
    queries, notes = _drawn(answered, size, seed, "queries")
    kept = [one for one in linked if one.first in queries and one.score > 0]
    needed = {one.second for one in kept}
    room, spare, count = item_set.MAX_ROWS - len(needed), list[Text](), 0
    generator, seen = random.Random(seed), set(map(hash, needed))
    for text in (
        one for source in ((one.second for one in linked), others, further) for one in source
    ):
        if hash(text) not in seen:
            seen.add(hash(text))
            if (count := count + 1) <= room:
                spare.append(text)
            elif (at := generator.randrange(count)) < room:
                spare[at] = text
    if count > len(spare):
        notes.append(
            f"Of the {count + len(needed):,} documents, the relevant ones and a random "
            f"{len(spare):,} others are searched, so the scores are higher than in them all."
        )
    return _with_links(replace(base, notes=(*base.notes, *notes)), kept, spare)
