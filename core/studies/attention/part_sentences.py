"""What a comparison of parts shows, in sentences computed from it."""

import pandas as pd

from ...measures.partitions import LEVEL, p_value
from ...wording import counted
from .analysis.pairs import MEASURE_NAMES
from .counts.parts import StoredParts


def _named(parts: StoredParts) -> str:
    if len(parts.names) > 2:
        return f"the {len(parts.names)} sub-corpora"
    return "the sub-corpora “{}” and “{}”".format(*parts.names)


def no_baseline(parts: StoredParts) -> list[str]:
    if parts.partition.can_test:
        return []
    return [
        f"With only {counted(len(parts.partition.parts), 'document')} in {len(parts.names)} "
        "sub-corpora, there is no baseline to test against. A difference may belong to one "
        "document, and not to its kind."
    ]


def vocabularies(parts: StoredParts, words: tuple[int, ...]) -> str:
    subject = f"these {len(words):,} words"
    if not parts.partition.can_test:
        return f"This map shows how {_named(parts)} use {subject}."
    difference = parts.difference(words)
    verdict = "differs" if difference.p <= LEVEL else "does not clearly differ"
    return (
        f"The use of {subject} {verdict} between {_named(parts)} ({p_value(difference.p)}). It "
        f"varies {difference.ratio:.1f} times as much as between random groups of documents."
    )


def no_test(parts: StoredParts, part: int) -> list[str]:
    if parts.has_test[part].any():
        return []
    why = (
        f"“{parts.names[part]}” has too few documents for a significance test"
        if parts.was_tested
        else "This result has no test across documents"
    )
    return [f"{why}, so a high score may come from one document."]


def specific_words(table: pd.DataFrame, named: int) -> str:
    """`table` has one part's specificities, and `named` is the index of the word to name."""
    is_over = table["count"] > table["expected"]
    over, under = table[table["marked"] & is_over], table[table["marked"] & ~is_over]
    best, part = table.loc[[named]].to_dict("records")[0], table["part"].iloc[0]
    uses = f"{counted(best['count'], 'use')}, where {best['expected']:,.1f} were expected"
    among = "The most over-used" if len(over) else f"The most specific word of “{part}”"
    highest = f"{among} is “{best['word']}”, with {uses}."
    if table["p"].isna().all():
        return highest
    return (
        f"Compared with the others, the sub-corpus “{part}” over-uses {len(over):,} of "
        f"{counted(len(table), 'word')}, and under-uses {len(under):,}. {highest}"
    )


def partners(parts: StoredParts, word: int) -> str:
    subject = f"collocates of “{parts.compared[word]}”"
    if not parts.partition.can_test:
        return f"These are the {subject} in each sub-corpus. A tick is the whole corpus's share."
    found = {one: parts.partner_difference(word, one) for one in parts.measures}
    if not any(difference.ratio for difference in found.values()):
        return f"Too few documents have {subject} for the sub-corpora to be compared."
    verdict = "differ" if min(d.p for d in found.values()) <= LEVEL else "do not clearly differ"
    each = (
        f"{difference.ratio:.1f} times as large by {MEASURE_NAMES[measure]} "
        f"({p_value(difference.p)})"
        for measure, difference in found.items()
    )
    return (
        f"The {subject} {verdict} between {_named(parts)}. Compared with random groups of "
        f"documents, the gap is {', and '.join(each)}."
    )


def differing_words(parts: StoredParts) -> list[str]:
    if not parts.partition.can_test:
        return []
    found = {one: (parts.differing_words(one)["p"] <= LEVEL).sum() for one in parts.measures}
    each = " and ".join(f"{count} by {MEASURE_NAMES[one]}" for one, count in found.items())
    return [
        f"How many of the {len(parts.compared)} words have clearly different collocates in each "
        f"sub-corpus (p ≤ {LEVEL})? {each}. Chance would give about "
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
        tokens = counted(size, "token")
        lines.append(f"{name} ({tokens}) {verdict}{f': {listed}' if listed else '.'}")
    return lines
