"""What a Layers result shows, in sentences computed from it."""

from collections.abc import Sequence

import numpy as np

from ...figures import captions
from ...measures.effort import MOST_LABELS
from ...measures.groups import name_layers
from ...measures.pca import top_dimensions
from .result import TRAITS, LayersResult


def _layers(layers: Sequence[int]) -> str:
    return f"{'layers' if len(layers) > 1 else 'layer'} {name_layers(layers)}"


def ranks(result: LayersResult, layers: Sequence[int], top: int) -> str:
    if result.stack.is_constant:
        return "The words' vectors are identical, so they cannot be ranked."
    if len(layers) < 2:
        return "Choose a second layer to see how the ranking changes."
    at = [result.layers.index(layer) for layer in layers]
    rhos = np.nan_to_num(result.stack.similarity["spearman"][at[:-1], at[1:]])
    step = int(rhos.argmin())
    before, after = (set(result.top_words(layer, top)) for layer in layers[step : step + 2])
    return (
        f"The ranking changes most from layer {layers[step]} to layer {layers[step + 1]}: "
        f"Spearman ρ = {rhos[step]:.2f} over all {len(result.words):,} words (chance: "
        f"{captions.chance(result.stack, 'spearman')}), and {len(after - before)} of the top "
        f"{len(after)} are new."
    )


def _even_share(result: LayersResult) -> str:
    axes = min(len(result.words) - 1, result.projections["correlations"].shape[1])
    return f"if variance were spread evenly, two axes would hold {min(1, 2 / axes):.1%}"


def projections(result: LayersResult, axes: tuple[int, int]) -> str:
    shown = result.projections["explained"][:, list(axes)].sum(axis=1)
    low, high = (f"{shown[n]:.1%} (layer {result.layers[n]})" for n in shown.argsort()[[0, -1]])
    return (
        f"Axes {axes[0] + 1} and {axes[1] + 1} hold from {low} to {high} of the variance; "
        f"{_even_share(result)}."
    )


def projection(result: LayersResult, layer: int, axes: tuple[int, int]) -> str:
    at = result.layers.index(layer)
    correlations = result.projections["correlations"]
    shown = result.projections["explained"][at, list(axes)].sum()
    sentence = (
        f"Axes {axes[0] + 1} and {axes[1] + 1} hold {shown:.1%} of layer {layer}'s variance; "
        f"{_even_share(result)}."
    )
    if at > 0:
        now, before = (set(top_dimensions(correlations[n], axes)) for n in (at, at - 1))
        sentence += (
            f" {len(now - before)} of the top {len(now)} dimensions are new since layer "
            f"{result.layers[at - 1]}."
        )
    return sentence


def turnover(result: LayersResult, layer: int, axes: tuple[int, int]) -> list[str]:
    """The dimensions that enter and leave the top 20 at this layer."""
    at, correlations = result.layers.index(layer), result.projections["correlations"]
    if at == 0:
        return []
    now, before = (set(top_dimensions(correlations[n], axes)) for n in (at, at - 1))
    changes = {
        "New among the top 20 dimensions": now - before,
        "No longer among them": before - now,
    }
    return [f"{k}: {', '.join(map(str, sorted(v))) or 'none'}." for k, v in changes.items()]


def best_layer(result: LayersResult) -> str:
    best, *tied = result.best_layers
    at, scores = result.layers.index(best), result.clustering
    sentence = (
        f"Layer {best} separates the labels best: normalised mutual information (NMI) "
        f"{scores['nmi'][at].mean():.2f}, against {scores['chance'][at]:.2f} with shuffled labels."
    )
    if tied:
        verb = "are" if len(tied) > 1 else "is"
        sentence += f" {_layers(tied).capitalize()} {verb} tied with it, within resampling noise."
    return sentence


def confounds(result: LayersResult) -> list[str]:
    """A warning for each trait that some layer's clusters follow more than the labels."""
    scores = result.clustering
    labels = scores["nmi"].mean(axis=1)
    warnings = []
    for trait, phrase in TRAITS.items():
        follows = scores[f"follows_{trait}"].mean(axis=1)
        if len(beaten := np.flatnonzero(follows > labels + 1e-9)):
            worst = beaten[(follows - labels)[beaten].argmax()]
            warnings.append(
                f"In {_layers([result.layers[at] for at in beaten])}, the clusters follow "
                f"{phrase} more than the labels (layer {result.layers[worst]}: NMI "
                f"{follows[worst]:.2f} against {labels[worst]:.2f})."
            )
    return warnings


def overlap(result: LayersResult) -> str:
    """Say how far clusters that matched the labels perfectly would follow each trait."""
    scores = (f"{name} {result.clustering[f'topic_and_{t}']:.2f}" for t, name in TRAITS.items())
    return f"NMI between the labels themselves and these traits: {', '.join(scores)}."


def why_unscored(result: LayersResult) -> str:
    if not result.labels:
        return 'The words have no labels, so clusters cannot be scored. Add a "label" column.'
    if len(result.labels) == 1:
        return "The words have only one label, so clusters cannot be scored. That needs two."
    if len(result.labels) == (result.words["label"] != "").sum():
        return "No two words share a label, so clusters cannot be scored. Labels must name classes."
    if len(result.labels) > MOST_LABELS:
        return f"The words have over {MOST_LABELS:,} labels, which is too many to cluster."
    return "The labelled words' vectors are identical in every layer, so no layer is best."


def summary(result: LayersResult) -> list[str]:
    scores = [best_layer(result), *confounds(result)] if result.clustering else []
    return [
        f"{len(result.words):,} words, {len(result.layers)} layers.",
        captions.similarity(result.stack, "rv"),
        captions.groups(result.stack, result.stack.cut("ward")),
        *(scores or [why_unscored(result)]),
    ]
