"""An analysis of counts alone, which needs no model and takes seconds."""

from dataclasses import replace

from ....inputs.corpora.corpus import Corpus
from ....store.manifest import Input
from ....store.stored import StoredResult
from ...base import Run
from ...corpus_settings import recorded_paths
from ..counts.scope import choose_scope
from ..counts.text import Text, require_enough
from ..gpt.plan import MIN_KEPT
from ..gpt.sizes import require_tables_fit
from ..result import Facts
from ..settings import AttentionSettings
from .part_tables import part_tables
from .tables import count_tables

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1


def compute(settings: AttentionSettings, corpus: Corpus, source: Input, run: Run) -> StoredResult:
    require_enough(corpus, 1)
    known = len(corpus.types)
    scope = choose_scope(corpus, settings, known, min(max(settings.top, MIN_KEPT), known))
    identity = (corpus.whole_fingerprint, scope.words.tolist(), settings.method())
    if stored := run.find_stored(_METHOD_VERSION, *identity):
        return stored

    require_tables_fit(0, len(scope.words))
    run.progress("Counting co-occurrences", 0, 0)
    text = Text.of(corpus, known + 1)
    facts: Facts = {"top": scope.top, "content_rule": scope.content_rule}
    return run.save(
        replace(settings, **recorded_paths(source)),
        subject=corpus.name,
        source=source,
        facts=facts,
        notes=scope.notes,
        parts=count_tables(corpus, text, scope.words)
        | part_tables(corpus, scope, settings.span, None, run.progress),
        device="cpu",
    )
