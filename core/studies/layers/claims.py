"""The claims of Ait Saada, Role and Nadif, checked against the results on our rebuilt word sets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...figures import captions
from ...measures.comparison import compare
from ...measures.groups import name_layers
from ...models.loading.checkpoints import PRESETS, UNTRAINED, short_name
from ...papers import published
from ..claim import ANSWERED, FAILS, HOLDS, NOISE, PARTLY, Claim, Link, untested, verdict_of_cases
from . import group_scores, sentences
from .other_models import best_rows, on_common_rows
from .questions import questions
from .result import LayersResult
from .traits import PHRASES

_BERT, _, _ROBERTA, _, _ALBERT, _ALBERT_LARGE = PRESETS
_GPT2 = "openai-community/gpt2"
_WORDS = "wordnet4"
_WORD_SETS = ("wordnet3", _WORDS, "yahoo-topics")
_LINKAGES = ("ward", "average")  # The two of Ait Saada et al.
_NEAR_NMI = 0.1
ByModelAndWords = Mapping[tuple[str, str], LayersResult]


def claims(results: Sequence[LayersResult]) -> Iterator[Claim]:
    found = {
        (result.facts["model"]["name"], entry.name): result
        for result in results
        if (entry := result.catalogue_entry)
        and result.settings.non_default().keys() == {"words", "model"}
    }
    for check in (_groups, _peak_nmi, _best_layers):
        for model in published()["layers"]:
            yield check(model, found.get((model, _WORDS)))
    bert = found.get((_BERT, _WORDS))
    yield from (_end_layer(bert, "first"), _end_layer(bert, "last"), _groups_predict(bert))
    yield _ranking(found, "BERT clusters best, then RoBERTa, then ALBERT", _BERT, _ROBERTA, _ALBERT)
    yield _ranking(found, "ALBERT-base clusters better than ALBERT-large", _ALBERT, _ALBERT_LARGE)
    for model in (_BERT, _GPT2):
        if (result := found.get((model, _WORDS))) and result.neighbours:
            yield _layer_to_use(model, result)
    trained = (r for (name, words), r in found.items() if words == _WORDS and UNTRAINED not in name)
    yield from questions([result for result in trained if result.neighbours], _WORDS)


def _absent(statement: str, model: str) -> Claim:
    return untested(statement, f"{short_name(model)} on {_WORDS}")


def _published_groups(model: str) -> list[tuple[int, ...]]:
    return [tuple(range(first, last + 1)) for first, last in published()["layers"][model]["groups"]]


def _groups(model: str, result: LayersResult | None) -> Claim:
    wanted = _published_groups(model)
    listed = " ".join(f"{{{name_layers(group)}}}" for group in wanted)
    statement = f"The layers of {short_name(model)} form {len(wanted)} groups: {listed}."
    if result is None:
        return _absent(statement, model)
    cuts = [result.stack.cut(linkage, len(wanted)) for linkage in _LINKAGES]
    cuts.sort(key=lambda cut: -len(set(cut.groups) & set(wanted)))
    found = [[group in cut.groups for group in wanted] for cut in cuts]
    first, second = (captions.TREES[cut.linkage] for cut in cuts)
    verdicts = [verdict_of_cases(own) for own in found]
    adjacent = set(result.stack.cut(count=len(wanted)).groups) & set(wanted)
    return Claim(
        statement,
        PARTLY if verdicts[0] == HOLDS != verdicts[1] else verdicts[0],
        f"Of these {len(wanted)} groups, {first} reproduces {sum(found[0])}, and {second} "
        f"reproduces {sum(found[1])}.",
        f"Our own method, which joins only adjacent layers, reproduces {len(adjacent)}. It prefers "
        f"the groups {captions.listed(result.stack.cut())}.",
        "layers-dendrogram",
        {"result": result.id, "linkage": cuts[0].linkage, "groups": str(len(wanted))},
    )


def _nmi(result: LayersResult) -> Floats:
    return result.clustering["nmi"].mean(axis=1)


def _peak_nmi(model: str, result: LayersResult | None) -> Claim:
    printed = published()["layers"][model]["best_nmi"]
    statement = (
        f"The clusters of {short_name(model)} match the topic labels, with NMI up to {printed:.2f}."
    )
    if result is None:
        return _absent(statement, model)
    at, scores = int(_nmi(result).argmax()), result.clustering
    trait = max(result.traits, key=lambda name: scores[f"follows_{name}"][at].mean())
    return Claim(
        statement,
        HOLDS if _nmi(result)[at] >= printed - _NEAR_NMI else FAILS,
        f"NMI peaks at {_nmi(result)[at]:.2f}, in layer {result.layers[at]}, on our words.",
        f"Shuffled labels give {scores['chance'][at]:.2f}. The same clusters match "
        f"{PHRASES[trait]} with NMI {scores[f'follows_{trait}'][at].mean():.2f}.",
        "layers-quality",
        {"result": result.id},
    )


def _best_layers(model: str, result: LayersResult | None) -> Claim:
    first, last = published()["layers"][model]["best_layers"]
    statement = f"Layers {first} to {last} of {short_name(model)} cluster best."
    if result is None:
        return _absent(statement, model)
    best, *tied = result.best_by_nmi
    inside = [first <= layer <= last for layer in result.best_by_nmi]
    others = captions.layers_named(tied) if tied else "no other"
    theirs = _nmi(result)[first - 1 : last].max()
    return Claim(
        statement,
        HOLDS if all(inside) else NOISE if any(inside) else FAILS,
        f"Layer {best} is best, with NMI {_nmi(result).max():.2f}; "
        f"layers {first} to {last} reach {theirs:.2f}.",
        f"Layer {best} is statistically tied with {others}.",
        "layers-quality",
        {"result": result.id},
    )


def _layer_to_use(model: str, result: LayersResult) -> Claim:
    return Claim(
        f"Which layer of {short_name(model)} should I use, on {_WORDS}?",
        ANSWERED,
        sentences.best_layer(result),
        sentences.best_by_nmi(result),
        "layers-quality",
        {"result": result.id},
    )


def _end_layer(result: LayersResult | None, end: str) -> Claim:
    apart, usual = published()["layers"][_BERT][f"{end}_rhos"]
    statement = (
        f"The {end} layer of {short_name(_BERT)} stands apart: it and its neighbour rank the words "
        f"less alike (ρ = {apart}) than the next two layers do ({usual})."
    )
    if result is None:
        return _absent(statement, _BERT)
    at = [0, 1, 2] if end == "first" else [-1, -2, -3]
    ranks = result.ranks[at]

    def correlation(pair: Floats, weights: Floats) -> Floats:
        covariances = np.array([np.cov(pair.T, fweights=own) for own in weights])
        return covariances[:, 0, 1] / np.sqrt(covariances[:, 0, 0] * covariances[:, 1, 1])

    _, low, high = astuple(compare([ranks[1:].T, ranks[:2].T], correlation).difference())
    rhos = result.stack.similarity["spearman"][at[:-1], at[1:]]
    outer, middle, inner = (result.layers[n] for n in at)
    return Claim(
        statement,
        HOLDS if low > 0 else FAILS if high < 0 else NOISE,
        f"Layers {outer} and {middle} rank the words with ρ = {rhos[0]:.2f}, and layers {middle} "
        f"and {inner} with {rhos[1]:.2f}.",
        f"The difference is {low:.2f} to {high:.2f} (95% interval), where theirs is "
        f"{usual - apart:.2f}. The claim holds if it is above 0.",
        "layers-ranks",
        {"result": result.id, "layers": [str(n) for n in sorted(result.layers[n] for n in at)]},
    )


def _groups_predict(result: LayersResult | None) -> Claim:
    statement = "Groups found without labels tell which layers will cluster well."
    count = len(_published_groups(_BERT))
    if not result or not (
        found := group_scores.explained(result, result.stack.cut("average", count))
    ):
        return _absent(statement, _BERT)
    return Claim(
        statement,
        HOLDS if found.beaten >= group_scores.BEYOND_CHANCE else NOISE,
        group_scores.finding(found, count),
        f"{group_scores.baseline(found)} The model is {short_name(_BERT)}.",
        "layers-quality",
        {"result": result.id, "linkage": "average", "groups": str(count)},
    )


def _in_order(models: Sequence[str], scores: Sequence[float]) -> str:
    ranked = sorted(zip(scores, models, strict=True), reverse=True)
    return ", then ".join(f"{short_name(model)} ({score:.2f})" for score, model in ranked)


def _ranking(found: ByModelAndWords, statement: str, *models: str) -> Claim:
    """Check that the `models` come in this order by their best NMI, on the words that all read."""
    word_sets = [words for words in _WORD_SETS if all((m, words) in found for m in models)]
    if not word_sets:
        lacking = [short_name(model) for model in models if (model, _WORDS) not in found]
        return untested(f"{statement}.", " and ".join(lacking))
    rows = {words: [found[model, words] for model in models] for words in word_sets}
    peaks = {words: best_rows(on_common_rows(row, "nmi"), "nmi") for words, row in rows.items()}
    spread = max((table["highest"] - table["lowest"]).max() for table in peaks.values())
    scores = {words: table["nmi"].tolist() for words, table in peaks.items()}
    lines = (f"On {words}: {_in_order(models, row)}." for words, row in scores.items())
    links: dict[str, Link] = {
        words: {
            "result": first.id,
            "score": "nmi",
            "compare": [r.id for r in others],
            "see": "models",
        }
        for words, (first, *others) in rows.items()
    }
    return Claim(
        f"{statement}.",
        verdict_of_cases(one > other for row in scores.values() for one, other in pairwise(row)),
        " ".join(lines),
        f"These are the models' best NMI. The k-means seed alone moves one by up to {spread:.2f}.",
        "layers-quality",
        links.get(_WORDS, links[word_sets[0]]),
        links,
    )
