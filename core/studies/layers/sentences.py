"""What a Layers result shows, in sentences computed from it."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...measures.groups import name_layers
from ...measures.pca import top_dimensions
from ...measures.ranks import spearman_noise
from ...measures.similarity import average_similarity
from .result import MEASURES, TRAITS, Cut, LayersResult, LayerStack

_SATURATED = 0.95


def _layers(layers: Sequence[int]) -> str:
    return f"layer{'s' * (len(layers) > 1)} {name_layers(layers)}"


def _between_layers(matrix: Floats) -> Floats:
    return matrix[np.triu_indices(len(matrix), 1)]


def decimals_for(values: Floats) -> int:
    """Enough decimals to tell these values apart, however narrow their range."""
    spread = float(np.nanmax(values) - np.nanmin(values)) if np.isfinite(values).any() else 0
    return int(np.clip(1 - np.floor(np.log10(spread)), 2, 6)) if spread > 0 else 2


def _range(values: Floats, decimals: int) -> str:
    low, high = (f"{value:.{decimals}f}" for value in (values.min(), values.max()))
    return low if low == high else f"{low} to {high}"


def chance(result: LayerStack, measure: str) -> str:
    if measure == "spearman":
        return f"0 ± {spearman_noise(result.item_count):.2f}"
    levels = _between_layers(result.similarity[f"{measure}_chance"])
    if np.isnan(levels).any():
        return "undefined"
    return _range(levels, decimals_for(_between_layers(result.similarity[measure])))


def similarity(result: LayerStack, measure: str) -> str:
    pairs = _between_layers(result.similarity[measure])
    if np.isnan(pairs).any():
        return f"{MEASURES[measure]} is undefined here: it needs more words that differ."
    decimals = decimals_for(pairs)
    average = average_similarity(result.similarity[measure])
    sentence = (
        f"{MEASURES[measure]} between layers runs from {_range(pairs, decimals)}; with the words "
        f"shuffled, chance gives {chance(result, measure)}."
    )
    if len(result.layers) > 2:
        sentence += f" Layer {result.layers[average.argmin()]} is the least like the others."
    if measure == "rv" and pairs.min() > _SATURATED:
        sentence += " This form is saturated here, so read the centred ones."
    return sentence


def cut(result: LayerStack, chosen: Cut) -> str:
    shares = result.stability(chosen)
    listed = " ".join(f"{{{name}}}" for name in chosen.names)
    if len(chosen.groups) in (1, len(result.layers)):
        return f"This cut gives {listed}, as it would on any words."
    weakest = int(np.argmin(shares))
    if shares[weakest] == 1:
        held = "Every group came back in every resample of the words."
    else:
        held = (
            f"The least stable, {{{chosen.names[weakest]}}}, came back in "
            f"{shares[weakest]:.0%} of resamples of the words."
        )
    return f"The cut gives {len(chosen.groups)} groups: {listed}. {held}"


def ranks(result: LayersResult, layers: Sequence[int], top: int) -> str:
    if len(layers) < 2:
        return "Choose a second layer to see how the ranking changes."
    at = [result.layers.index(layer) for layer in layers]
    rhos = np.nan_to_num(result.similarity["spearman"][at[:-1], at[1:]])
    step = int(rhos.argmin())
    before, after = (set(result.top_words(layer, top)) for layer in layers[step : step + 2])
    return (
        f"The ranking changes most from layer {layers[step]} to layer {layers[step + 1]}: "
        f"ρ = {rhos[step]:.2f} over all {len(result.words):,} words (chance: "
        f"{chance(result, 'spearman')}), and {len(after - before)} of the top "
        f"{len(after)} are new."
    )


def _even_share(result: LayersResult) -> str:
    axes = min(len(result.words) - 1, result.projections["correlations"].shape[1])
    return f"two axes would hold {min(1, 2 / axes):.1%} if it were spread evenly"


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
    changes = {"Enter the top 20": now - before, "Leave it": before - now}
    return [f"{k}: {', '.join(map(str, sorted(v))) or 'none'}." for k, v in changes.items()]


def best_layer(result: LayersResult) -> str:
    best, *tied = result.best_layers
    at, scores = result.layers.index(best), result.clustering
    sentence = (
        f"Layer {best} separates the topics best: NMI {scores['nmi'][at].mean():.2f}, against "
        f"{scores['chance'][at]:.2f} with shuffled labels."
    )
    if tied:
        verb = "are" if len(tied) > 1 else "is"
        sentence += f" {_layers(tied).capitalize()} {verb} tied with it, within resampling noise."
    return sentence


def confounds(result: LayersResult) -> list[str]:
    """A warning for each trait that some layer's clusters follow more than the topic."""
    scores = result.clustering
    topic = scores["nmi"].mean(axis=1)
    warnings = []
    for trait, phrase in TRAITS.items():
        follows = scores[f"follows_{trait}"].mean(axis=1)
        if len(beaten := np.flatnonzero(follows > topic + 1e-9)):
            worst = beaten[(follows - topic)[beaten].argmax()]
            warnings.append(
                f"In {_layers([result.layers[at] for at in beaten])}, the clusters follow "
                f"{phrase} more than topic (layer {result.layers[worst]}: NMI "
                f"{follows[worst]:.2f} against {topic[worst]:.2f})."
            )
    return warnings


def overlap(result: LayersResult) -> str:
    """Clusters that match the topics perfectly would still follow each trait this much."""
    scores = (f"{name} {result.clustering[f'topic_and_{t}']:.2f}" for t, name in TRAITS.items())
    return f"The topics themselves go with these traits (NMI): {', '.join(scores)}."


def why_unscored(result: LayersResult) -> str:
    if not result.topics:
        return 'The words have no labels, so there is no NMI. Add a "label" column to get one.'
    if len(result.topics) == 1:
        return "The words have only one label, so there is no NMI. It needs two or more."
    return "Every word has a label of its own, so there is no NMI. Labels must name shared topics."


def summary(result: LayersResult) -> list[str]:
    scores = [best_layer(result), *confounds(result)] if result.clustering else []
    return [
        f"{len(result.words):,} words, {len(result.layers)} layers.",
        similarity(result, "rv"),
        cut(result, result.cut("ward")),
        *(scores or [why_unscored(result)]),
    ]
