"""The methods paragraph of a study of some words' uses."""

from collections.abc import Iterator

from ...inputs.catalogue import tagged_nouns
from ...measures.partitions import SHUFFLES
from ...measures.resampling import RESAMPLES
from ...measures.specificity import NOTABLE
from ...measures.uses import CLOUDS, COUNTS
from ...models.loading.checkpoints import short_name
from ...references import Citations
from ...wording import counted
from .. import phrases
from .collocates import SPAN
from .result import Clustering, SensesResult


def data(result: SensesResult) -> str:
    model = short_name(result.facts["model"]["name"])
    return f"Data: {phrases.corpus(result.manifest)}, read by {model}."


def _reported(result: SensesResult, shown: Clustering | int | None) -> str:
    if not isinstance(shown, Clustering):
        layer = result.facts["layer"] if shown is None else shown
        return f"Layer {layer} is reported, with each word's suggested number of clusters."
    suggested = result.suggested_count(shown.word, shown.layer)
    why = "as suggested" if shown.count == suggested else f"by choice; {suggested} were suggested"
    return (
        f"We report the {counted(len(shown.rows), 'use')} of “{shown.word}” in layer "
        f"{shown.layer}, cut into {counted(shown.count, 'cluster')}, {why}."
    )


def paragraph(
    result: SensesResult, cite: Citations, shown: Clustering | int | None = None
) -> Iterator[str]:
    """A screen shows one word's clustering, or every word in one layer."""
    manifest, settings, facts = result.manifest, result.settings, result.facts
    words = phrases.listed(f"“{word}”" for word in result.words)
    subject = counted(len(result.words), "noun") if settings.is_check else words
    yield f"We clustered the uses of {subject} in the corpus {phrases.corpus(manifest)}."
    yield from phrases.credit(result.catalogue_entry, cite)
    yield from phrases.preparation(result.repeat_settings, cite)
    if settings.is_check:
        yield (
            "The nouns were all those with two or more WordNet lexicographer classes of at least "
            f"{tagged_nouns.FEWEST} tagged uses. Up to {tagged_nouns.MOST} uses of each class were "
            f"taken, evenly through the corpus: {len(result.stored_uses):,} in all."
        )
    else:
        yield (
            f"Up to {settings.uses:,} uses of each word were taken, evenly through the corpus: "
            f"{len(result.stored_uses):,} of {sum(facts['frequencies'].values()):,}."
        )
    yield from manifest["input"].get("copies", [])
    yield "A use in copies or near copies of a sentence or a document was taken once."
    yield from (note for note in manifest["notes"] if note.startswith('Left out: "'))
    yield (
        f"A use's vector was the mean of its subwords' in {phrases.model(facts['model'])}, which "
        f"read its sentence in {phrases.precision(manifest)}."
    )
    yield (
        f"In each of the {facts['depth']} layers, a word's vectors were centred, scaled to unit "
        f"length and clustered by Ward's method {cite('ward1963')}. The suggested number of "
        f"clusters, from {COUNTS[0]} to {COUNTS[-1]}, was the fewest whose silhouette "
        f"{cite('rousseeuw1987')} matched the best in over 2.5% of {RESAMPLES} paired resamples "
        "of the uses."
    )
    yield _reported(result, shown)
    yield (
        f"The baseline was the best silhouette in each of {CLOUDS} Gaussian clouds with the same "
        f"covariance (seed {settings.seed}), and clusters were called clear if they beat them all."
    )
    yield (
        f"A cluster's characteristic neighbours were the words within {SPAN} tokens whose "
        f"specificity {cite('lafon1980')} among the word's uses was {NOTABLE} or more."
    )
    if manifest["input"]["documents"] > 1:
        yield f"Its spread over a variable was set against {SHUFFLES} shuffles of whole documents."
    if settings.is_check:
        yield (
            f"Agreement with the tags was the adjusted Rand index {cite('hubert1985')}, averaged "
            "over the nouns, against shuffled tags and a grouping by word form."
        )
