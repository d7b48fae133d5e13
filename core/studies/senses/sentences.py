"""What the clusters of a word's uses show, in sentences computed from them."""

from ...measures.partitions import LEVEL, p_value
from ...measures.uses import COUNTS
from ...wording import counted
from . import agreement
from .result import Clustering, SensesResult
from .spread import Spread

_BARELY = 1.1  # Times the best silhouette of random points.
_MOSTLY = 0.65  # An adjusted Rand index under this is usually read as poor recovery.
NOT_SENSES = (
    "These are clusters of uses, and often not a dictionary's senses: grammar, a fixed phrase or a "
    "topic can make one too."
)


def separation(result: SensesResult, found: Clustering) -> str:
    frequency, by_chance = result.facts["frequencies"][found.word], found.clouds.max()
    whole = f" (a sample of its {frequency:,})" if len(found.rows) < frequency else ""
    outcome = f"do not fall into {found.count} distinct clusters"
    if found.is_clear:
        doubt = ", barely above chance" if found.silhouette < _BARELY * by_chance else ""
        outcome = f"fall into {len(found.numbers)} clusters{doubt}"
    return (
        f"In layer {found.layer}, {len(found.rows):,} uses of “{found.word}”{whole} {outcome}. "
        f"Their separation (silhouette) is {found.silhouette:.3f}, where random points reach "
        f"{by_chance:.3f}."
    )


def caution(result: SensesResult, found: Clustering) -> list[str]:
    if found.is_clear:
        return []
    cuts = (result.clustering(found.word, found.layer, count) for count in COUNTS)
    advice = "Read it as just one way to sort the uses."
    if clear := next((cut for cut in cuts if cut.is_clear), None):
        advice = f"Try {clear.count} clusters, which do beat random points."
    return [f"Random points with no clusters can be divided as sharply as this. {advice}"]


def neighbours(result: SensesResult, found: Clustering, cluster: int) -> str:
    table = result.neighbours(found)
    own = table[table["cluster"] == cluster][["neighbour", "here", "overall"]].to_numpy()
    if not len(own):
        return "No nearby word is typical of this cluster."
    (word, here, overall), *others = own
    first = f"“{word}” (this cluster has {here} of the {counted(overall, 'use')} near it)"
    rest = (f"“{word}” ({here} of {overall})" for word, here, overall in others)
    return f"Typical words nearby: {', '.join([first, *rest])}."


def spread(found: Spread) -> str:
    if (difference := found.difference) is None:
        return (
            f"There are too few documents to test whether the clusters differ by {found.variable}."
        )
    verdict = "differ" if difference.p <= LEVEL else "do not clearly differ"
    return (
        f"The clusters' shares {verdict} by {found.variable} ({p_value(difference.p)}). They vary "
        f"{difference.ratio:.1f} times as much as between random groups of documents."
    )


def against_tags(result: SensesResult, layer: int) -> str:
    own = agreement.by_layer(result).iloc[layer - 1]
    verdict = "mostly match" if own["low"] > _MOSTLY else "only partly match"
    if own["low"] <= max(own[name] for name in agreement.BASELINES):
        verdict = "do not match"
    return (
        f"In layer {layer}, the clusters {verdict} the senses that people tagged. They score "
        f"{own['agreement']:.2f} on {counted(len(result.words), 'noun')}, where 0 is chance and 1 "
        "is a perfect match."
    )


def tag_score(result: SensesResult, layer: int) -> str:
    table = agreement.by_layer(result)
    own = table.iloc[layer - 1]
    return (
        f"The score is the adjusted Rand index, with a 95% interval of {own['low']:.2f} to "
        f"{own['high']:.2f}. Layer 1 scores {table['agreement'].iloc[0]:.2f}."
    )


def tag_baselines(result: SensesResult, layer: int) -> str:
    table = agreement.by_word(result)
    own = table[table["layer"] == layer]
    sentence = (
        f"Shuffled tags give {own['shuffled'].mean():z.2f}, and grouping by word form alone "
        f"{own['form'].mean():z.2f}."
    )
    if 0 < own["clear"].sum() < len(own):
        means = own.groupby("clear")["agreement"].mean()
        sentence += (
            f" The score is {means[True]:.2f} for the {counted(own['clear'].sum(), 'noun')} whose "
            f"clusters are well separated, and {means[False]:.2f} for the rest."
        )
    return sentence


def summary(result: SensesResult) -> list[str]:
    if result.settings.is_check:
        says = (against_tags, tag_score, tag_baselines)
        return [say(result, result.facts["layer"]) for say in says]
    lines = []
    for found in map(result.clustering, result.words):
        lines.append(separation(result, found))
        lines += [
            f"  {n}: {counted((found.clusters == n).sum(), 'use')}. {neighbours(result, found, n)}"
            for n in found.numbers
        ]
    return [*lines, NOT_SENSES]
