"""From a corpus, some words and a model to the stored clusters of each word's uses."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.corpora.corpus import Corpus
from ...measures.pca import projections
from ...measures.uses import cluster_uses, directions
from ...models import estimates
from ...models.loading import checkpoints
from ...models.vectors.item_vectors import Extraction
from ...progress import Progress
from ...store.stored import Parts, StoredResult
from .. import concordance
from ..base import Run
from ..corpus_settings import recorded_paths
from ..items.notes import on_model
from .collocates import collocates
from .result import CLUSTERS_FILE, NEIGHBOURS_FILE, SENTENCES_FILE, SOURCES_FILE, USES_FILE, Facts
from .sampling import sample_uses
from .settings import FEWEST_USES, SensesSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 3
_LATE = 0.85
_SENTENCE = ["context", "start", "end"]
_BY_USE = ("clusters", "typicality", "places")


def compute(settings: SensesSettings, run: Run) -> StoredResult:
    corpus, source = settings.read_corpus(run.progress)
    sample = sample_uses(corpus, settings)
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    extraction = Extraction(sample.item_set(corpus.name), checkpoint)
    sources = concordance.sources(corpus, sample.uses["position"].to_numpy())
    identity = (corpus.text_fingerprint, extraction.item_set.fingerprint, sources.to_dict("list"))
    method = (_METHOD_VERSION, checkpoint.identity, settings.method())
    if stored := run.find_stored(*identity, *method):
        return stored

    estimates.announce(estimates.estimate_extractions([extraction], poolings=1))
    found = extraction.run("mean", settings.device, run.progress)
    readable = sample.uses.iloc[[item.row - 1 for item in found.items]]
    is_kept = (readable.groupby("word")["word"].transform("size") >= FEWEST_USES).to_numpy()
    notes = list(sample.notes)
    if unread := len(sample.uses) - int(is_kept.sum()):
        notes.append(f"Uses left out: {unread:,}. For one, {found.skipped[0].reason}")
    if not is_kept.any():
        raise LayerscopeError(f"The model can read too few of these uses. {notes[-1]}")
    vectors, uses = found.vectors["mean"][1:], readable[is_kept]
    settings.require_layer(len(vectors))
    layer = settings.layer or max(1, round(_LATE * len(vectors)))
    words = uses["word"].unique().tolist()
    rows = {word: np.flatnonzero(readable["word"] == word) for word in words}
    parts: Parts = {
        USES_FILE: uses[["word", "position", "last", "label"]].assign(
            form=[context[start:end] for context, start, end in uses[_SENTENCE].to_numpy()]
        ),
        SENTENCES_FILE: uses[_SENTENCE],
        SOURCES_FILE: sources.loc[uses.index],
        **_clustered(corpus, readable, vectors, rows, settings.seed, run.progress),
    }
    model = {"name": checkpoint.name, "revision": checkpoint.revision, **found.model_facts}
    device = model.pop("device")
    facts: Facts = {
        "model": model,
        "layer": layer,
        "depth": len(vectors),
        "frequencies": {word: sample.frequencies[word] for word in words},
    }
    named = ", ".join(words[:3]) + (f" and {len(words) - 3} more" if len(words) > 3 else "")
    subject = f"{len(words)} tagged nouns" if settings.is_check else named
    return run.save(
        replace(settings, **recorded_paths(source), model=checkpoint.name),
        subject=f"{subject} in {corpus.name}, by {checkpoints.short_name(checkpoint.name)}",
        source=source,
        facts=facts,
        notes=[*notes, *on_model(found, extraction)],
        parts=parts,
        device=device,
    )


def _clustered(
    corpus: Corpus,
    uses: pd.DataFrame,
    vectors: Floats,
    rows: dict[str, np.ndarray],
    seed: int,
    progress: Progress,
) -> Parts:
    """Cluster each word's `rows`. Uses are an array's last axis, or else words its first."""
    arrays: list[Arrays] = []
    neighbours = []
    for done, (word, own) in enumerate(rows.items()):
        progress("Clustering the uses", done, len(rows))
        found = cluster_uses(vectors[:, own], seed)
        axes = projections([directions(layer) for layer in vectors[:, own]], standardise=False)
        places = axes["coordinates"][..., :2].transpose(0, 2, 1).astype(np.float16)
        arrays.append(found | {"places": places, "explained": axes["explained"][:, :2]})
        hits = uses[["position", "last"]].to_numpy()[own]
        neighbours.append(collocates(corpus, hits, found["clusters"]).assign(word=word))
    joined = {
        name: np.concatenate(own, axis=-1) if name in _BY_USE else np.array(own)
        for name in arrays[0]
        for own in [[one[name] for one in arrays]]
    }
    return {CLUSTERS_FILE: joined, NEIGHBOURS_FILE: pd.concat(neighbours)}
