"""Reading the user's text and test, as the kind of model needs them, before any model is run."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import LayerscopeError
from ...inputs.catalogue import builds
from ...inputs.catalogue.entries import Entry, entry_for
from ...inputs.items.item_set import ItemSet
from ...inputs.loading import existing, full_names, load_table
from ...inputs.tables.columns import Choices
from ...inputs.tables.table import skipped_notes
from ...inputs.tasks.questions import read_questions
from ...inputs.tasks.source import KINDS, TaskSource
from ...inputs.tasks.unlabelled import Unlabelled, load_unlabelled
from ...models.tokenising.passages import Excerpt
from ...progress import Progress, silent
from ...store.manifest import Input
from ...tasks.rows import MIN_ROWS, without_copies
from . import drawing
from .drawing import Drawn, Overlap
from .settings import LANGUAGE_MODELS, PruningSettings

TESTS = {
    "embedder": ("labels", "retrieval", "pairs"),
    "classifier": ("labels", "pairs"),
    "token classifier": ("words",),
    "reranker": ("retrieval", "pairs"),
    "decoder": ("multiple choice", "next word"),
}
"""The tasks that each kind of model can take."""
COLUMNS_OF = {
    "labels": "text and label",
    "retrieval": "query and document",
    "pairs": "first, second and score",
    "words": "word, context and label",
    "multiple choice": "question, choices and answer",
    "next word": "context and continuation",
}
_SENTENCES_TO_A_PASSAGE = 8


@dataclass(frozen=True)
class Reading:
    """`general` is everyday English, unlike the user's text. `source` is for the manifest."""

    given: Unlabelled
    texts: Drawn
    general: list[Excerpt]
    test: ItemSet | None
    source: Input
    notes: list[str]


def catalogue_test(named: object) -> Entry | None:
    return entry_for(named, *KINDS, "questions")


def read_test(
    named: str | Path,
    kind: str,
    size: int,
    seed: int = 0,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
) -> ItemSet:
    """Draw up to `size` rows of a task that suits this kind of model."""
    if kind not in TESTS:
        raise LayerscopeError(
            "A masked model has no task of its own. Test the classifier or the embedder that was "
            "trained from it.",
            test=None,
        )
    found, entry = None, catalogue_test(named)
    if kind == "decoder" and (not entry or entry.kind == "questions"):
        path = builds.build(entry, progress) if entry else existing(named, "a table", "questions")
        found = read_questions(path, columns or {}, encoding, seed).sampled(size, seed)
    elif kind != "decoder" and (not entry or entry.kind != "questions"):
        unit = "word" if kind == "token classifier" else "text"
        found = TaskSource(named, unit, size, seed, columns, encoding).load(progress)
    if not found or ("words" if found.unit == "word" else found.task) not in TESTS[kind]:
        raise LayerscopeError(
            f"{Path(named).name} is no test for this {kind}. Give a table with {columns_for(kind)}."
        )
    if rows_in(found) < MIN_ROWS:
        first = "".join(f" Row {row.row}: {row.reason}" for row in found.skipped[:1])
        raise LayerscopeError(
            f"{found.name}: a test needs {MIN_ROWS} rows that can be used.{first}"
        )
    return replace(without_copies(found) if kind == "embedder" else found, name=Path(named).name)


def columns_for(kind: str) -> str:
    return f"the columns {'; or '.join(COLUMNS_OF[task] for task in TESTS[kind])}"


def _test_of(settings: PruningSettings, kind: str, size: int, progress: Progress) -> ItemSet:
    reading = (settings.seed, progress, settings.test_columns, settings.encoding)
    try:
        return read_test(settings.test or "", kind, size, *reading)
    except LayerscopeError as error:
        if "columns" not in error.remedy:
            raise
        message = f"{error} A test for this {kind} has {columns_for(kind)}."
        raise LayerscopeError(message, test_columns=error.remedy["columns"]) from None


def _held_back(test: ItemSet) -> list[str]:
    """A search's documents are the user's collection. Only its queries are the test."""
    return [
        item.context for item in test.items if test.task != "retrieval" or item.label == "query"
    ]


def rows_in(test: ItemSet) -> int:
    return len(test.links) if test.task == "pairs" else len(_held_back(test))


def _general_text(kind: str, in_pairs: bool, seed: int) -> list[Excerpt]:
    sentences = list(dict.fromkeys(item.context for item in load_table("starter").items))
    size = _SENTENCES_TO_A_PASSAGE if kind in LANGUAGE_MODELS else 1
    texts = [Excerpt(" ".join(sentences[at : at + size])) for at in range(0, len(sentences), size)]
    return drawing.as_inputs(texts, "reranker" if in_pairs and kind == "classifier" else kind, seed)


def read(settings: PruningSettings, kind: str, progress: Progress = silent) -> Reading:
    in_pairs = kind not in LANGUAGE_MODELS
    given = load_unlabelled(
        settings.corpus, in_pairs, progress, settings.columns, settings.encoding
    )
    source = given.record(settings.corpus)
    test, overlap, notes = None, Overlap([]), []
    if settings.test:
        test = _test_of(settings, kind, settings.test_rows, progress)
        overlap = Overlap(_held_back(test))
        if (shared := drawing.share_in_test(given, overlap, settings.seed)) > 0.6:
            test = _test_of(settings, kind, max(MIN_ROWS, rows_in(test) // 2), progress)
            overlap = Overlap(_held_back(test))
            notes.append("The test holds most of the text, so only half of its rows are tested.")
        if shared:
            notes.append("Text that is also in the test's rows chose and repaired nothing.")
        if test.task == "retrieval":
            notes.append("A search's queries are held back, but its documents may be in the text.")
        skipped = skipped_notes(test.name, {row.row: row.reason for row in test.skipped})
        source["notes"] += [*test.notes, *skipped]
        if not catalogue_test(settings.test):
            (source["test_table"],) = full_names([settings.test], None)
    texts = drawing.draw(given, kind, settings, overlap)
    general = _general_text(kind, bool(given.pairs), settings.seed)
    return Reading(given, texts, general, test, source, [*notes, *texts.notes])
