"""What a comparison of parts shows, in sentences computed from it."""

import pandas as pd

from ...measures.partitions import LEVEL, Difference, p_value
from ...wording import counted
from .analysis.pairs import MEASURE_NAMES
from .counts.parts import StoredParts


def _against_shuffles(difference: Difference) -> str:
    return f"{difference.ratio:.1f} times as much ({p_value(difference.p)})"


def no_baseline(parts: StoredParts) -> list[str]:
    if parts.partition.can_test:
        return []
    return [
        f"With {counted(len(parts.partition.parts), 'document')} to shuffle between "
        f"{len(parts.names)} parts, there are too few ways to do so, and no baseline. A difference "
        "may belong to one document, and not to its kind."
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


def no_test(parts: StoredParts, part: int) -> list[str]:
    if parts.has_test[part].any():
        return []
    why = (
        f"There are too few documents to test {parts.names[part]} against the rest"
        if parts.was_tested
        else "This result has no test across documents"
    )
    return [f"{why}, so no word is marked. A high score may come from one document."]


def specific_words(table: pd.DataFrame, named: int) -> str:
    """`table` has one part's specificities, and `named` is the index of the word to name."""
    is_over = table["count"] > table["expected"]
    over, under = table[table["marked"] & is_over], table[table["marked"] & ~is_over]
    best, part = table.loc[[named]].to_dict("records")[0], table["part"].iloc[0]
    uses = f"{counted(best['count'], 'use')}, against {best['expected']:,.1f} expected"
    if pd.notna(best["documents"]):
        uses += f", in {best['documents']:,.0f} of {counted(best['part_documents'], 'document')}"
    among = "of the marked words" if len(over) else f"in {part}"
    highest = f"“{best['word']}” scores highest {among}: {uses}."
    if table["p"].isna().all():
        return highest
    return (
        f"Of {counted(len(table), 'word')}, a test across documents marks {len(over) or 'none'} as "
        f"over-used in {part}, and {len(under) or 'none'} as under-used. {highest}"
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
    selected = parts.words["word"][parts.is_selected]
    for part, (name, size) in enumerate(zip(parts.names, parts.sizes, strict=True)):
        is_tested = parts.has_test[part].any()
        scores = parts.over_used(part) if is_tested else parts.scores[name]
        scores = scores[scores.index.isin(selected) & (scores > 0)]
        listed = ", ".join(f"{word} {score:.1f}" for word, score in scores.nlargest(8).items())
        verdict = f"over-uses {counted(len(scores), 'word')}, by a test across documents"
        verdict = verdict if is_tested else "has too few documents to test. Its highest scores"
        lines.append(f"{name} ({size:,} tokens) {verdict}{f': {listed}' if listed else '.'}")
    return lines
