"""What the clusters of a word's uses show, in sentences computed from them."""

from ...measures.partitions import LEVEL, p_value
from ...measures.uses import COUNTS
from . import agreement
from .result import Clustering, SensesResult
from .spread import Spread

NOT_SENSES = (
    "These are clusters of uses, and often not a dictionary's senses: grammar, a fixed phrase or a "
    "topic can make one too."
)


def separation(result: SensesResult, found: Clustering) -> str:
    frequency = result.facts["frequencies"][found.word]
    whole = f" (a sample of its {frequency:,})" if len(found.rows) < frequency else ""
    subject = f"In layer {found.layer}, these {len(found.rows):,} uses of “{found.word}”{whole}"
    scores = f"{found.silhouette:.3f}, against up to {found.clouds.max():.3f} for random points"
    if found.is_clear:
        return f"{subject} fall into {len(found.numbers)} clusters (silhouette {scores})."
    return f"{subject} do not fall into {found.count} clear clusters (silhouette {scores})."


def caution(result: SensesResult, found: Clustering) -> list[str]:
    if found.is_clear:
        return []
    cuts = (result.clustering(found.word, found.layer, count) for count in COUNTS)
    advice = "Read it as just one way to sort the uses."
    if clear := next((cut for cut in cuts if cut.is_clear), None):
        advice = f"With {clear.count} clusters, they are clear."
    return [f"Random points with no clusters can be divided as sharply as this. {advice}"]


def neighbours(result: SensesResult, found: Clustering, cluster: int) -> str:
    table = result.neighbours(found)
    own = table[table["cluster"] == cluster][["neighbour", "here", "overall"]].to_numpy()
    listed = ", ".join(f"{word} ({here} of {overall})" for word, here, overall in own)
    return f"Characteristic neighbours: {listed or 'none'}."


def spread(found: Spread) -> str:
    if (difference := found.difference) is None:
        return f"There are too few documents for each {found.variable} to give a shuffled baseline."
    verdict = "" if difference.p <= LEVEL else " That is within chance."
    return (
        f"By {found.variable}, the clusters' shares differ {difference.ratio:.1f} times as much as "
        f"between shuffled documents ({p_value(difference.p)}).{verdict}"
    )


def against_tags(result: SensesResult, layer: int) -> str:
    table = agreement.by_layer(result).set_index("layer")
    own = table.loc[[layer]].to_dict("records")[0]
    return (
        f"On {len(result.words)} nouns, the clusters agree with the tagged senses at an adjusted "
        f"Rand index of {own['agreement']:.2f} in layer {layer} (95%: {own['low']:.2f} to "
        f"{own['high']:.2f}), and {table['agreement'][1]:.2f} in layer 1. Full agreement is 1."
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
            f" The {own['clear'].sum()} nouns with clear clusters score {means[True]:.2f}, and the "
            f"others {means[False]:.2f}."
        )
    return sentence


def summary(result: SensesResult) -> list[str]:
    if result.settings.is_check:
        return [say(result, result.facts["layer"]) for say in (against_tags, tag_baselines)]
    lines = []
    for found in map(result.clustering, result.words):
        lines.append(separation(result, found))
        lines += [
            f"  {n}: {(found.clusters == n).sum()} uses. {neighbours(result, found, n)}"
            for n in found.numbers
        ]
    return [*lines, NOT_SENSES]
