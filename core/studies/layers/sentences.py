"""What a Layers result shows, in sentences computed from it."""

from collections.abc import Sequence

import numpy as np

from ...figures import captions
from ...measures.effort import MAX_LABELS
from ...measures.pca import top_dimensions
from ...wording import counted
from ..items.result import scored_items
from ..phrases import listed
from .result import LayersResult
from .traits import PHRASES

_VISIBLE_GAP = 0.01  # NMI is given to two decimals.


def ranks(result: LayersResult, layers: Sequence[int], top: int) -> str:
    if result.stack.is_constant:
        return f"The {result.unit}s' vectors are identical, so they cannot be ranked."
    if len(layers) < 2:
        return "Choose a second layer to see how the ranking changes."
    at = [result.layers.index(layer) for layer in layers]
    rhos = np.nan_to_num(result.stack.similarity["spearman"][at[:-1], at[1:]])
    step = int(rhos.argmin())
    before, after = (set(result.top_words(layer, top)) for layer in layers[step : step + 2])
    return (
        f"Each layer ranks the {result.unit}s by how close they are to its average vector. The "
        f"biggest change shown is from layer {layers[step]} to layer {layers[step + 1]}, where "
        f"{len(after - before)} of the top {len(after)} are new (Spearman ρ = {rhos[step]:.2f}; "
        f"chance gives {captions.chance(result.stack, 'spearman')})."
    )


def _even_share(result: LayersResult) -> str:
    axes = min(len(result.words) - 1, result.projections["correlations"].shape[1])
    return f"If it were spread evenly, two would explain {min(1, 2 / axes):.1%}."


def projections(result: LayersResult, axes: tuple[int, int]) -> str:
    shown = result.projections["explained"][:, list(axes)].sum(axis=1)
    low, high = (f"{shown[n]:.1%} (layer {result.layers[n]})" for n in shown.argsort()[[0, -1]])
    return (
        f"Principal components {axes[0] + 1} and {axes[1] + 1} explain from {low} to {high} of the "
        f"variance. {_even_share(result)}"
    )


def projection(result: LayersResult, layer: int, axes: tuple[int, int]) -> tuple[str, list[str]]:
    """The variance on these axes; and notes on the dimensions that enter and leave the top 20."""
    at = result.layers.index(layer)
    shown = result.projections["explained"][at, list(axes)].sum()
    sentence = (
        f"Principal components {axes[0] + 1} and {axes[1] + 1} explain {shown:.1%} of layer "
        f"{layer}'s variance. {_even_share(result)}"
    )
    if at == 0:
        return sentence, []
    correlations = result.projections["correlations"]
    now, before = (set(top_dimensions(correlations[n], axes)) for n in (at, at - 1))
    new, gone = (", ".join(map(str, sorted(own))) or "none" for own in (now - before, before - now))
    return sentence, [
        f"The circle has the {len(now)} hidden dimensions that these components show best.",
        f"New among them since layer {result.layers[at - 1]}: {new}.",
        f"No longer among them: {gone}.",
    ]


def best_layer(result: LayersResult) -> str:
    """Answer which layer to use."""
    if not result.best_layers:
        return why_unscored(result)
    if not (scores := result.neighbours):
        return best_by_nmi(result)
    best, *tied = result.best_layers
    at = result.layers.index(best)
    agreement, chance = scores["agreement"][at], scores["chance"][at]
    shuffled = _shuffled(result)
    if agreement <= scores["best_by_chance"]:
        return (
            f"No layer separates the labels: at best, {agreement:.0%} of a {result.unit}'s "
            f"nearest neighbours share its label. With {shuffled} it is {chance:.0%}, and the best "
            f"layer can reach {scores['best_by_chance']:.0%} by luck."
        )
    return (
        f"Layer {best} separates the labels best: {agreement:.0%} of a {result.unit}'s nearest "
        f"neighbours share its label, against {chance:.0%} with {shuffled}.{_ties(tied)}"
    )


def _shuffled(result: LayersResult) -> str:
    return "labels shuffled within each word" if result.labels_are_senses else "shuffled labels"


def _ties(tied: Sequence[int]) -> str:
    if not tied:
        return ""
    named, verb = captions.layers_named(tied).capitalize(), "are" if len(tied) > 1 else "is"
    return f" {named} {verb} statistically tied with it."


def best_by_nmi(result: LayersResult) -> str:
    best, *tied = result.best_by_nmi
    at, scores = result.layers.index(best), result.clustering
    sentence = (
        f"The k-means test of Ait Saada et al. picks layer {best}: its clusters match the labels "
        f"with NMI {scores['nmi'][at].mean():.2f} (normalised mutual information), against "
        f"{scores['chance'][at]:.2f} with {_shuffled(result)}.{_ties(tied)}"
    )
    if residuals := result.residuals:
        top = int(residuals["nmi"].mean(axis=1).argmax())
        how = "standardising" if result.unit == "text" else "correcting for subword splitting"
        sentence += (
            f" After {how}, it picks layer {result.layers[top]} "
            f"({residuals['nmi'][top].mean():.2f}, against {residuals['chance'][top]:.2f})."
        )
    return sentence


def dominance(result: LayersResult, dimensions: bool = True) -> list[str]:
    """Warn of the layers that a few rows dominate, and optionally a few dimensions."""
    if not (found := result.outliers):
        return []
    by_rows = captions.dominated_by_items(found, result.layers, result.words["word"].tolist())
    return by_rows + (captions.dominated_by_dimensions(found, result.layers) if dimensions else [])


def confounds(result: LayersResult) -> list[str]:
    """A warning for each trait that some layer's clusters follow more than the labels."""
    scores = result.clustering
    labels = scores["nmi"].mean(axis=1)
    warnings = []
    for trait in result.traits:
        follows = scores[f"follows_{trait}"].mean(axis=1)
        if len(beaten := np.flatnonzero(follows > labels + _VISIBLE_GAP)):
            worst = beaten[(follows - labels)[beaten].argmax()]
            named = captions.layers_named([result.layers[at] for at in beaten])
            warnings.append(
                f"The k-means clusters track {PHRASES[trait]} more than the labels in {named} (NMI "
                f"{follows[worst]:.2f} against {labels[worst]:.2f} in layer "
                f"{result.layers[worst]})."
            )
    return warnings


def overlap(result: LayersResult) -> str:
    """Say how far clusters that matched the labels perfectly would follow each trait."""
    scores = (
        f"{result.clustering[f'label_and_{one}']:.2f} for {PHRASES[one]}" for one in result.traits
    )
    return (
        "The labels may themselves follow these traits. Clusters that matched the labels "
        f"perfectly would score NMI {listed(scores)}."
    )


def why_unscored(result: LayersResult) -> str:
    items = f"{result.unit}s"
    if not result.labels and result.unit == "token":
        return "The tokens have no labels, so no layer can be scored. That needs a tagged corpus."
    if not result.labels:
        return f'The {items} have no labels, so no layer can be scored. Add a "label" column.'
    if len(result.labels) == 1:
        return f"The {items} have only one label, so no layer can be scored. That needs two."
    if scored_items(result.words)["label"].is_unique:
        return f"No two {items} share a label, so no layer can be scored. Labels must name classes."
    if result.labels_are_senses and not result.stack.is_constant:
        return "Each label belongs to one word, and no word has two senses to tell apart."
    if len(result.labels) > MAX_LABELS and not result.has_tried_neighbours:
        return f"The words have over {MAX_LABELS:,} labels, which is too many to cluster."
    return f"The labelled {items}' vectors are identical in every layer, so no layer is best."


def summary(result: LayersResult) -> list[str]:
    stack, cut = result.stack, result.stack.cut()
    by_nmi = [best_by_nmi(result)] if result.neighbours and result.clustering else []
    return [
        f"{len(result.words):,} {result.unit}s, {counted(len(result.layers), 'layer')}.",
        captions.similarity(stack, "unbiased"),
        " ".join([captions.groups(stack, cut), *captions.agreement_of_trees(stack, cut)]),
        best_layer(result),
        *by_nmi,
        *(confounds(result) if result.clustering else []),
    ]
