"""What an Attention result shows, in sentences computed from it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...measures.association import MEASURES, residuals
from ...measures.correspondence import AXES
from ...wording import counted
from . import part_sentences
from .analysis.paired_maps import PairedMaps, WordMap
from .analysis.word_classes import ClassAgreement, class_agreement
from .part_views import kept_words
from .result import AttentionResult

_NEAR_TIE = 0.85
_AGREEMENTS = (
    (0.95, "in nearly the same way"),
    (0.8, "in a similar way"),
    (0.5, "partly alike"),
    (0, "differently"),
)
_CLEARLY_CLOSER = 0.05
_BASELINES = {"untrained": "an untrained model", "frequency": "word frequency alone"}


def maps(paired: PairedMaps) -> str:
    if np.isnan(paired.agreement):
        return "The map of these words does not have that many axes. Choose axes 1 and 2."
    how = next(phrase for least, phrase in _AGREEMENTS if paired.agreement >= least)
    gain = paired.agreement - paired.untrained_agreement
    untrained = "about as close to"
    if abs(gain) > _CLEARLY_CLOSER:
        untrained = "further from" if gain > 0 else "closer to"
    return (
        f"Attention and co-occurrence lay the words out {how}: the maps' similarity is "
        f"{paired.agreement:.2f}, where 1 is identical. An untrained model's attention is "
        f"{untrained} co-occurrence ({paired.untrained_agreement:.2f})."
    )


def about_maps(paired: PairedMaps) -> list[str]:
    """The notes that go with `maps`."""
    if np.isnan(paired.agreement):
        return []
    notes = [
        f"The similarity is Procrustes r. Shuffled words give {paired.shuffled_agreement:.2f}."
    ]
    if classes := class_agreement(paired):
        notes.insert(0, f"{word_classes(classes)} {word_class_baselines(classes)}")
    return notes


def near_ties(paired: PairedMaps) -> list[str]:
    """Warn if an axis that is shown could easily change places with one that is not."""
    for name, found in (("attention", paired.attention), ("co-occurrence", paired.counts)):
        shares = found.analysis.shares
        for axis in range(max(paired.axes) + 1):
            is_edge = (axis in paired.axes) != (axis + 1 in paired.axes)
            if is_edge and shares[axis + 1] > _NEAR_TIE * shares[axis]:
                trained, untrained = paired.wide_agreements
                return [
                    "This view is unstable: adding or removing one word can change it. Axes "
                    f"{axis + 1} and {axis + 2} of the {name} map are almost equally strong, and "
                    f"only one is shown. Over {AXES} axes, the maps' similarity is {trained:.2f} "
                    f"(untrained: {untrained:.2f})."
                ]
    return []


def counts_map(counts: Integers, found: WordMap, axes: tuple[int, int]) -> str:
    """Under independence, a cell's residual has a mean square of about 1."""
    squares = np.square(residuals(counts)).sum()
    cells = len(found.points) * max(1, len(found.points) - 3)
    return (
        f"This map shows {found.analysis.shares[list(axes)].sum():.0%} of how these "
        f"{len(found.points)} words differ in the words around them (their inertia). They differ "
        f"{squares / cells:.1f} times as much as they would in a text of random word order."
    )


def _seen(least_count: int) -> str:
    return f"seen at least {counted(least_count, 'time')}"


def strongest_pair(pairs: pd.DataFrame, least_count: int) -> str:
    if pairs.empty:
        return f"No pair {_seen(least_count)} is more common than its words' frequencies predict."
    top = pairs.iloc[0]
    return (
        f"“{top['word']}” with “{top['partner']}” is the strongest pair {_seen(least_count)}. It "
        f"occurs {counted(top['count'], 'time')}, where the words' frequencies predict "
        f"{top['expected']:,.1f}."
    )


def no_partner(result: AttentionResult, word: int) -> str:
    if not result.frequencies[word]:
        return (
            f"“{result.words[word]}” is in the corpus, but not in the sample that the model read."
        )
    return f"“{result.words[word]}” has no collocate among these words, within this window."


def word_classes(classes: ClassAgreement) -> str:
    mean = classes.shares.mean()
    return (
        f"On the attention map, {mean['attention']:.0%} of a word's nearest neighbours share its "
        f"part of speech, against {mean['chance']:.0%} by chance."
    )


def word_class_baselines(classes: ClassAgreement) -> str:
    mean = classes.shares.mean()
    return (
        f"Plain co-occurrence gives {mean['counts']:.0%}, in its best window "
        f"({counted(classes.window, 'token')}), and an untrained model {mean['untrained']:.0%}."
    )


def _correlates(measure: str, subject: str) -> str:
    if measure == "residual":
        return f"Allowing for word frequency, {subject} correlates with co-occurrence"
    return f"{subject.capitalize()} correlates with co-occurrence"


def _best_window(correlations: pd.Series) -> int:
    return int(correlations.index[int(correlations.argmax())])


def correlation(table: pd.DataFrame, measure: str) -> str:
    """`table` is from `AttentionResult.correlations`."""
    if table["attention"].isna().all():
        return f"{MEASURES[measure]} is undefined here: the pairs of words do not differ."
    peaks, window = table.max(), _best_window(table["attention"])
    sentence = (
        f"{_correlates(measure, 'attention')} at up to {peaks['attention']:.3f}, for words within "
        f"{counted(window, 'token')} of each other."
    )
    if not (baselines := [name for name in _BASELINES if pd.notna(peaks[name])]):
        return sentence
    reached = " and ".join(f"{_BASELINES[name]} reaches {peaks[name]:.3f}" for name in baselines)
    if peaks[baselines].max() >= peaks["attention"]:
        return f"{sentence} But {reached}, so a high value is no sign of learning."
    return f"{sentence} That is above the baseline: {reached}."


def baseline_windows(table: pd.DataFrame) -> list[str]:
    """The note that goes with `correlation`."""
    peaks = [
        f"{counted(_best_window(table[name]), 'token')} for {phrase}"
        for name, phrase in _BASELINES.items()
        if table[name].notna().any()
    ]
    return [f"The window that fits best is {', and '.join(peaks)}."] if peaks else []


def variance_explained(tables: Mapping[str, pd.DataFrame]) -> str:
    """`tables` has each corpus's `correlations`, by residual r."""
    shares = (f"{table['attention'].max() ** 2:.0%} ({name})" for name, table in tables.items())
    return f"In the best window, counts explain this share of attention (r²): {', '.join(shares)}."


def pairs(favoured: pd.DataFrame, least_count: int) -> str:
    if favoured.empty:
        return f"No pair {_seen(least_count)} gets more attention than its count predicts."
    top = favoured.iloc[0]
    return (
        f"“{top['word']}” with “{top['partner']}” gets {top['ratio']:.1f} times the attention that "
        f"its count predicts, the most of any pair {_seen(least_count)}. An untrained model gives "
        f"it {top['untrained_ratio']:.1f} times."
    )


def quality(result: AttentionResult) -> str:
    scores = result.facts["held_out"]
    verdict = "has learned more than word frequencies"
    if scores["perplexity"] >= scores["unigram_perplexity"]:
        verdict = "does not beat word frequencies alone, so its attention means little"
    return (
        f"The model {verdict}. On held-out text it has perplexity {scores['perplexity']:,.1f} and "
        f"predicts {scores['accuracy']:.1%} of next words, where frequencies give "
        f"{scores['unigram_perplexity']:,.1f} and {scores['unigram_accuracy']:.1%}."
    )


def sample(result: AttentionResult) -> str:
    """Describe the sample that a pretrained model read."""
    special, first = result.aside.mean(axis=0)
    return (
        f"The model read {result.facts['sample_tokens']:,} tokens, in "
        f"{counted(result.facts['passages'], 'evenly spaced passage')}. "
        "Attention on special tokens "
        f"({special:.1%}) and on the first position ({first:.1%}) is set aside. In an untrained "
        f"model, the two together get {result.facts['untrained_aside']:.1%}."
    )


def heads(table: pd.DataFrame, baselines: pd.Series, measure: str) -> str:
    """`table` is from `head_table`, and `baselines` is the same window's row of `correlations`."""
    if table["r"].isna().all():
        return f"{MEASURES[measure]} is undefined here: the pairs of words do not differ."
    span = " to ".join(dict.fromkeys(f"{r:.2f}" for r in table["r"].agg(["min", "max"])))
    above = int((table["r"] > baselines["untrained"]).sum())
    winners = f"is beaten by {above} of {counted(len(table), 'head')}" if above else "no head beats"
    correlates = _correlates(measure, "each head's attention")
    return (
        f"{correlates} at {span}. An untrained model reaches "
        f"{baselines['untrained']:.2f}, which {winners}."
    )


def best_head(table: pd.DataFrame, baselines: pd.Series, window: int) -> list[str]:
    """The note that goes with `heads`."""
    return [
        f"The highest is head {best['head']} of layer {best['layer']}. All the heads together give "
        f"{baselines['attention']:.2f}. Words co-occur here if they are within "
        f"{counted(window, 'token')}."
        for best in table.dropna(subset="r").nlargest(1, "r").to_dict("records")
    ]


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
