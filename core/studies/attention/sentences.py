"""What an Attention result shows, in sentences computed from it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...measures.association import MEASURES, residuals
from ...measures.correspondence import AXES
from . import part_sentences
from .analysis.paired_maps import PairedMaps, WordMap
from .analysis.word_classes import ClassAgreement, class_agreement
from .part_views import kept_words
from .result import AttentionResult

_NEAR_TIE = 0.85
_AGREEMENTS = ((0.95, "nearly the same"), (0.8, "similar"), (0.5, "partly alike"), (0, "different"))


def maps(paired: PairedMaps) -> str:
    if np.isnan(paired.agreement):
        return "The map of these words does not have that many axes. Choose axes 1 and 2."
    agreement = next(phrase for least, phrase in _AGREEMENTS if paired.agreement >= least)
    sentence = (
        f"The attention map and the co-occurrence map are {agreement} (Procrustes r = "
        f"{paired.agreement:.2f}). An untrained model's map gives r = "
        f"{paired.untrained_agreement:.2f}, and a shuffled one {paired.shuffled_agreement:.2f}."
    )
    classes = class_agreement(paired)
    return f"{sentence} {word_classes(classes)}" if classes else sentence


def near_ties(paired: PairedMaps) -> list[str]:
    """Warn if an axis that is shown could easily change places with one that is not."""
    for name, found in (("attention", paired.attention), ("co-occurrence", paired.counts)):
        shares = found.analysis.shares
        for axis in range(max(paired.axes) + 1):
            is_edge = (axis in paired.axes) != (axis + 1 in paired.axes)
            if is_edge and shares[axis + 1] > _NEAR_TIE * shares[axis]:
                trained, untrained = paired.wide_agreements
                return [
                    f"Axes {axis + 1} and {axis + 2} of the {name} map hold nearly the same "
                    "inertia, so one word more or less can change this plane, and r. On the first "
                    f"{AXES} axes together, r is {trained:.2f} (untrained: {untrained:.2f})."
                ]
    return []


def counts_map(counts: Integers, found: WordMap, axes: tuple[int, int]) -> str:
    """Under independence, a cell's residual has a mean square of about 1."""
    squares = np.square(residuals(counts)).sum()
    cells = len(found.points) * max(1, len(found.points) - 3)
    return (
        f"These two axes hold {found.analysis.shares[list(axes)].sum():.0%} of the inertia of "
        f"{len(found.points)} words. Their counts depart from independence {squares / cells:.1f} "
        "times as much as words in a random order would."
    )


def strongest_pair(pairs: pd.DataFrame, least_count: int) -> str:
    if pairs.empty:
        return f"No pair is seen {least_count} times or more, and more than frequency predicts."
    top = pairs.iloc[0]
    return (
        f"Of the pairs seen {least_count} times or more, the strongest is “{top['word']}” with "
        f"“{top['partner']}”: {top['count']:,} times, where frequency alone gives "
        f"{top['expected']:,.1f}."
    )


def no_partner(result: AttentionResult, word: int) -> str:
    if not result.frequencies[word]:
        return (
            f"“{result.words[word]}” is in the corpus, but not in the sample that the model read."
        )
    return f"“{result.words[word]}” has no partner among these words, within this window."


def word_classes(classes: ClassAgreement) -> str:
    mean = classes.shares.mean()
    return (
        f"By attention, {mean['attention']:.0%} of a word's nearest neighbours share its part of "
        f"speech; by counts {mean['counts']:.0%} (in their best window, {classes.window}), "
        f"untrained {mean['untrained']:.0%}, and by chance {mean['chance']:.0%}."
    )


def correlation(table: pd.DataFrame, measure: str) -> str:
    """`table` is from `AttentionResult.correlations`."""
    if table["attention"].isna().all():
        return f"{MEASURES[measure]} is undefined here: the pairs of words do not differ."

    def peak(source: str) -> str:
        if table[source].isna().all():
            return "nowhere"
        return f"at window {table[source].idxmax()} ({table[source].max():.3f})"

    sentence = (
        f"{MEASURES[measure]} between attention and counts peaks {peak('attention')}; for an "
        f"untrained model it peaks {peak('untrained')}"
    )
    if measure == "residual":
        return f"{sentence}. Word frequency alone has no residual."
    sentence += f", and for word frequency alone {peak('frequency')}."
    if table[["untrained", "frequency"]].max().max() >= table["attention"].max():
        sentence += " So a high value is no sign of learning."
    return sentence


def variance_explained(tables: Mapping[str, pd.DataFrame]) -> str:
    """`tables` has each corpus's `correlations`, by residual r."""
    shares = (f"{table['attention'].max() ** 2:.0%} ({name})" for name, table in tables.items())
    return f"Attention's variance that the best window accounts for (r²): {', '.join(shares)}."


def pairs(favoured: pd.DataFrame, least_count: int) -> str:
    if favoured.empty:
        return (
            f"No pair seen {least_count} times or more gets more attention than its count predicts."
        )
    top = favoured.iloc[0]
    return (
        f"Of the pairs seen {least_count} times or more, attention most favours “{top['word']}” "
        f"with “{top['partner']}”: {top['ratio']:.1f} times its share of the counts, against "
        f"{top['untrained_ratio']:.1f} for an untrained model."
    )


def quality(result: AttentionResult) -> str:
    scores = result.facts["held_out"]
    sentence = (
        f"On held-out text the model has perplexity {scores['perplexity']:,.1f} and predicts "
        f"{scores['accuracy']:.1%} of next words; word frequencies alone give "
        f"{scores['unigram_perplexity']:,.1f} and {scores['unigram_accuracy']:.1%}."
    )
    if scores["perplexity"] >= scores["unigram_perplexity"]:
        sentence += " It does not beat that baseline, so its attention means little."
    return sentence


def sample(result: AttentionResult) -> str:
    """Describe the sample that a pretrained model read."""
    special, first = result.aside.mean(axis=0)
    return (
        f"The model read {result.facts['sample_tokens']:,} tokens, in "
        f"{result.facts['passages']:,} evenly spaced passages. Attention on special tokens "
        f"({special:.1%}) and on the first position ({first:.1%}) is set aside. In an untrained "
        f"model, the two together get {result.facts['untrained_aside']:.1%}."
    )


def heads(table: pd.DataFrame, baselines: pd.Series, measure: str, window: int) -> str:
    """`table` is from `head_table`, and `baselines` is the same window's row of `correlations`."""
    if table["r"].isna().all():
        return f"{MEASURES[measure]} is undefined here: the pairs of words do not differ."
    best = table.nlargest(1, "r").to_dict("records")[0]
    return (
        f"{MEASURES[measure]} in window {window} runs from {table['r'].min():.2f} to "
        f"{best['r']:.2f} (the highest is layer {best['layer']}, head {best['head']}). "
        "Together the heads give "
        f"{baselines['attention']:.2f}, and an untrained model {baselines['untrained']:.2f}; heads "
        "above that: "
        f"{(table['r'] > baselines['untrained']).sum()} of {len(table)}."
    )


def summary(result: AttentionResult) -> list[str]:
    lines = [f"{result.manifest['input']['tokens']:,} tokens; {result.top} words compared."]
    if result.has_attention:
        table = result.correlations(result.top_words, "pearson")
        lines += (
            [sample(result)] if result.model else [quality(result), *result.settings.softmax_notes]
        )
        lines.append(correlation(table, "pearson"))
        lines += table.T.to_string(float_format="{:.3f}".format).splitlines()
    if parts := result.parts:
        words = kept_words(parts)[: result.top]
        lines += part_sentences.summary(parts, words)
    return lines
