"""Attention from a pretrained model, which reads a sample of passages from the corpus."""

from dataclasses import replace

import numpy as np

from ....arrays import Integers
from ....errors import LayerscopeError
from ....inputs.corpora.corpus import Corpus
from ....models import estimates
from ....models.hardware.devices import choose_device
from ....models.loading import checkpoints as models
from ....models.options import precision_notes
from ....store import checkpoints
from ....store.manifest import Input
from ....store.stored import StoredResult
from ...base import Run
from ...corpus_settings import recorded_paths
from ..counts.scope import choose_scope
from ..counts.text import Text, require_enough
from ..result import Facts
from ..settings import AttentionSettings
from .part_tables import part_tables
from .tables import attention_tables, count_tables

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2
_TOKENS_PER_WORD = 1.3


def passages(corpus: Corpus, window: int, tokens: int) -> tuple[Text, Integers]:
    """Sample about `tokens` tokens, as passages of one window spread evenly over the corpus.

    Each passage becomes a document, so that only the pairs that the model sees are counted. Also
    returns each one's first position in the corpus.
    """
    whole = Text.of(corpus, len(corpus.types) + 1)
    tiles = whole.windows(window, stride=window, least=2)
    if not len(tiles):
        raise LayerscopeError(f"{corpus.name} has no document of two words or more. Add text.")
    count = int(np.clip(round(tokens / tiles.lengths.mean()), 1, len(tiles)))
    chosen = tiles[np.arange(count) * len(tiles) // count]
    ids, inside = whole.gather(chosen, window)
    openings = corpus.positions_in(corpus.order)[chosen.starts]
    return Text(ids[inside], np.cumsum([0, *chosen.lengths])), openings


def estimate_reading(checkpoint: models.Checkpoint, words: int) -> list[estimates.Estimate]:
    """The model reads the sample, and then so does an untrained copy, as its baseline."""
    both = (checkpoint, replace(checkpoint, is_untrained=True))
    return [estimates.estimate(model, round(_TOKENS_PER_WORD * words)) for model in both]


def compute(settings: AttentionSettings, corpus: Corpus, source: Input, run: Run) -> StoredResult:
    require_enough(corpus, 1)
    checkpoint = models.resolve(str(settings.model), settings.model_precision)
    known = len(corpus.types)
    scope = choose_scope(corpus, settings, known, min(settings.top, known))
    top = scope.top
    sample, openings = passages(corpus, settings.window, settings.sample)
    identity = (corpus.whole_fingerprint, scope.words.tolist(), settings.method())
    if stored := run.find_stored(_METHOD_VERSION, checkpoint.identity, *identity):
        return stored

    from ....models.loading.networks import working_precision
    from .pretrained_sums import Sample, summed_attention

    estimates.announce(estimate_reading(checkpoint, len(sample.ids)))
    device = choose_device(settings.device)
    by_key = {run.id: checkpoint, f"{run.id}-control": replace(checkpoint, is_untrained=True)}
    read = Sample(sample, corpus, openings, scope.words)
    divided = read
    if division := scope.division:
        documents = corpus.order.argsort()[corpus.document_at(openings)]
        divided = replace(read, units=division.units[documents], unit_count=len(division.members))
    sums = [
        summed_attention(model, own, settings.device, key, run.progress)
        for (key, model), own in zip(by_key.items(), (divided, read), strict=True)
    ]
    run.progress("Saving the result", 0, 0)
    attention, untrained = (one["words"].reshape(-1, top, top) for one in sums)
    aside, untrained_aside = (one["aside"][..., :2] / one["aside"][..., 2:] for one in sums)
    facts: Facts = {
        "model": {"name": checkpoint.name, "revision": checkpoint.revision},
        "architecture": {"blocks": len(aside), "heads": aside.shape[1], "window": settings.window},
        "top": top,
        "content_rule": scope.content_rule,
        "sample_tokens": len(sample.ids),
        "passages": len(sample.bounds) - 1,
        "untrained_aside": float(untrained_aside.mean(axis=(0, 1)).sum()),
    }
    used = working_precision(checkpoint, device)
    reader = models.short_name(checkpoint.name)
    stored = run.save(
        replace(settings, **recorded_paths(source), model=checkpoint.name),
        subject=f"{corpus.name}, read by {reader}, {len(sample.ids):,} tokens",
        source=source,
        facts=facts,
        notes=[*precision_notes(checkpoint.precision, used), *scope.notes],
        parts=count_tables(corpus, sample, scope.words)
        | attention_tables(attention, untrained, aside=aside.reshape(-1, 2))
        | part_tables(corpus, scope, settings.span, sums[0].get("units"), run.progress),
        device=device,
    )
    for key in by_key:
        checkpoints.remove(key)
    return stored
