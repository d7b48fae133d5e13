"""What an Attention result shows, in sentences computed from it."""

import numpy as np
import pandas as pd

from ...measures.association import MEASURES
from .paired_maps import Atlas, same_tag_nearby
from .result import AttentionResult
from .settings import softmax_notes


def maps(atlas: Atlas) -> str:
    if np.isnan(atlas.agreement):
        return "These words give a map with fewer axes than that. Choose axes 1 and 2."
    sentence = (
        f"The two maps agree at {atlas.agreement:.2f}, where 1 is the same shape. An untrained "
        f"model's map agrees with the counts at {atlas.untrained_agreement:.2f}, and a shuffled "
        f"one at {atlas.shuffled_agreement:.2f}."
    )
    if "tag" in atlas.attention.points:
        (ours, chance), (counted, _) = (
            same_tag_nearby(one.points) for one in (atlas.attention, atlas.counts)
        )
        sentence += (
            f" By attention, {ours:.0%} of words lie next to one of their own part of speech; by "
            f"counts {counted:.0%}, and by chance {chance:.0%}."
        )
    return sentence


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
        return f"{sentence}. Frequency alone leaves no residual."
    sentence += f", and for word frequency alone {peak('frequency')}."
    if table[["untrained", "frequency"]].max().max() >= table["attention"].max():
        sentence += " So a high value is no sign of learning."
    return sentence


def pairs(favoured: pd.DataFrame, least_count: int) -> str:
    if favoured.empty:
        return f"No pair seen {least_count} times or more gets over its share of attention."
    top = favoured.iloc[0]
    return (
        f"Of the pairs seen {least_count} times or more, attention most favours “{top['word']}” "
        f"with “{top['partner']}”: {top['ratio']:.1f} times its share of the counts, against "
        f"{top['untrained_ratio']:.1f} for an untrained model."
    )


def quality(result: AttentionResult) -> str:
    scores = result.stored.manifest["held_out"]
    sentence = (
        f"On held-out text the model has perplexity {scores['perplexity']:,.1f} and guesses "
        f"{scores['accuracy']:.1%} of next words; word frequencies alone give "
        f"{scores['unigram_perplexity']:,.1f} and {scores['unigram_accuracy']:.1%}."
    )
    if scores["perplexity"] >= scores["unigram_perplexity"]:
        sentence += " It does not beat that baseline, so read nothing into its attention."
    return sentence


def sample(result: AttentionResult) -> str:
    """For a pretrained model."""
    manifest = result.stored.manifest
    special, first = result.aside.mean(axis=0)
    return (
        f"It read {manifest['sample_tokens']:,} tokens, in {manifest['passages']:,} evenly spaced "
        f"passages. Set aside: {special:.1%} of attention on special tokens, and "
        f"{first:.1%} on the first position. Untrained, the two get "
        f"{manifest['untrained_aside']:.1%}."
    )


def heads(table: pd.DataFrame, controls: pd.Series, measure: str) -> str:
    """`table` is from `head_table`, and `controls` is the same window's row of `correlations`."""
    if table["r"].isna().all():
        return f"{MEASURES[measure]} is undefined here: the pairs of words do not differ."
    best = table.nlargest(1, "r").to_dict("records")[0]
    return (
        f"{MEASURES[measure]} runs from {table['r'].min():.2f} to {best['r']:.2f}, in layer "
        f"{best['layer']}, head {best['head']}. An untrained model gives "
        f"{controls['untrained']:.2f}; heads above that: "
        f"{(table['r'] > controls['untrained']).sum()} of {len(table)}."
    )


def summary(result: AttentionResult) -> list[str]:
    table = result.correlations(range(result.top), "pearson")
    return [
        f"{result.stored.manifest['input']['tokens']:,} tokens; {result.top} words compared.",
        *(
            [sample(result)]
            if result.model
            else [quality(result), *softmax_notes(result.arguments)]
        ),
        correlation(table, "pearson"),
        *table.T.to_string(float_format="{:.3f}".format).splitlines(),
    ]
