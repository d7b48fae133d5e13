"""What a comparison of parts shows, in sentences computed from it."""

import pandas as pd

from ...measures.partitions import LEVEL, Difference, p_value
from ...measures.specificity import NOTABLE
from .pairs import MEASURE_NAMES
from .parts import StoredParts


def _against_shuffles(difference: Difference) -> str:
    return f"{difference.ratio:.1f} times as much ({p_value(difference.p)})"


def no_baseline(parts: StoredParts) -> list[str]:
    if parts.partition.can_test:
        return []
    return [
        f"With {parts.table['documents'].sum():,} documents in {len(parts.names)} parts, there are "
        "too few ways to shuffle them, so there is no baseline. A difference may belong to one "
        "document, and not to its kind."
    ]


def vocabularies(parts: StoredParts, words: tuple[int, ...]) -> str:
    subject = f"In their use of these {len(words):,} words, the {len(parts.names)} parts"
    if not parts.partition.can_test:
        return f"{subject} cannot be set against shuffled documents."
    difference = parts.difference(words)
    verdict = "" if difference.p <= LEVEL else " That is within chance."
    return (
        f"{subject} differ {difference.ratio:.1f} times as much as shuffled documents do "
        f"({p_value(difference.p)}).{verdict}"
    )


def specific_words(table: pd.DataFrame, part: str) -> str:
    """`table` has the specificities, in this part, of the words that are kept."""
    notable = table[table["specificity"].abs() >= NOTABLE]
    if notable.empty:
        return f"No word is over-used or under-used in {part} (specificity beyond ±{NOTABLE})."
    top = notable.loc[[notable["specificity"].idxmax()]].to_dict("records")[0]
    sentence = (
        f"“{top['word']}” is the most {'specific to' if top['specificity'] > 0 else 'usual in'} "
        f"{part}: {top['count']:,} uses, against {top['expected']:,.1f} expected."
    )
    if table["low"].isna().all():
        return f"{sentence} {len(notable):,} of {len(table):,} words score beyond ±{NOTABLE}."
    return (
        f"{sentence} Of {len(table):,} words, {table['beyond_shuffles'].sum():,} score "
        f"beyond 95% of shuffles of the documents; chance would give "
        f"{LEVEL * len(table):,.0f} or fewer."
    )


def partners(parts: StoredParts, word: int) -> str:
    subject = f"the partners of “{parts.compared[word]}”"
    if not parts.partition.can_test:
        return f"These are {subject} in each part. A tick is the share in the whole corpus."
    found = {one: parts.partner_difference(word, one) for one in parts.measures}
    if not any(difference.ratio for difference in found.values()):
        return f"Too few documents have {subject} for the parts to be compared."
    each = " and ".join(f"{_against_shuffles(d)} by {MEASURE_NAMES[m]}" for m, d in found.items())
    verdict = "" if min(d.p for d in found.values()) <= LEVEL else " That is within chance."
    return f"Next to shuffled documents, {subject} vary between the parts {each}.{verdict}"


def differing_words(parts: StoredParts) -> list[str]:
    if not parts.partition.can_test:
        return []
    found = {one: (parts.differing_words(one)["p"] <= LEVEL).sum() for one in parts.measures}
    each = " and ".join(f"{count} by {MEASURE_NAMES[one]}" for one, count in found.items())
    return [
        f"Of the {len(parts.compared)} words compared, those whose partners differ between the "
        f"parts beyond shuffles (p ≤ {LEVEL}) number {each}. Chance would give "
        f"{LEVEL * len(parts.compared):.0f}, or fewer if the words are rare."
    ]


def summary(parts: StoredParts, words: tuple[int, ...]) -> list[str]:
    lines = [vocabularies(parts, words), *no_baseline(parts), *differing_words(parts)]
    for name, size in zip(parts.names, parts.sizes, strict=True):
        top = parts.scores[name].iloc[list(words)].nlargest(8)
        listed = ", ".join(f"{word} {score:.1f}" for word, score in top[top >= NOTABLE].items())
        lines.append(f"{name} ({size:,} tokens) over-uses: {listed or 'nothing'}")
    return lines
