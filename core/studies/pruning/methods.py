"""The methods paragraph of a search for a smaller model."""

from collections.abc import Iterator

from ...measures.resampling import RESAMPLES
from ...models.loading.checkpoints import short_name
from ...models.options import DISTILLING
from ...models.tokenising.passages import MASKED_SHARE
from ...references import Citations
from .. import phrases
from . import sentences
from .result import PruningResult
from .search import FEW_SETS, RANDOM_DRAWS, SWAPS


def data(result: PruningResult) -> str:
    test = result.facts["test"]
    tested = f", tested on {test['rows']:,} rows of {test['name']}" if test else ""
    name = short_name(result.facts["model"]["name"])
    return f"Data: {name} on {result.manifest['input']['name']}{tested}."


def _texts(result: PruningResult) -> Iterator[str]:
    texts, predicted = result.facts["texts"], result.facts["predictions"]
    if texts:
        repair = f", {texts['repair']:,} to repair the model" if result.settings.repair else ""
        yield (
            f"Slices of the text as written, of up to {texts['length']} tokens, were drawn at "
            f"random (seed {result.settings.seed}), without copies. The model read "
            f"{texts['calibration']:,} inputs to choose the layers{repair}, and "
            f"{texts['held_out']:,} that were held out."
        )
    if texts.get("has_chat_template"):
        yield "Conversations went through the model's chat template."
    if result.kind == "embedder":
        yield "Short spans of any long text stood beside it, as queries."
    if result.kind == "reranker":
        yield "Each query was paired with its document, and with the nearest other one by TF-IDF."
    if predicted:
        task = (
            "each next token"
            if result.kind == "decoder"
            else f"a fixed, masked {MASKED_SHARE:.0%} of tokens"
        )
        yield (
            f"The loss was the cross-entropy of {task}, over {predicted['calibration']:,} "
            f"calibration and {predicted['held_out']:,} held-out subwords."
        )
    else:
        yield f"The loss was the {sentences.LOSSES[result.facts['metric']][0]}."


def _search(result: PruningResult, cite: Citations) -> Iterator[str]:
    yield (
        "For each number of layers, sets to drop were proposed by the lowest block influence "
        f"{cite('men2024')}; by the run with the least angular distance {cite('gromov2024')}; by "
        "the highest unbiased centred kernel alignment between input and output "
        f"{cite('kornblith2019', 'song2012')}; and by a greedy search. Similarities were read "
        "before the final normalisation, without special tokens."
    )
    if result.facts["texts"]:
        yield (
            "The best of those was tried beside evenly spaced layers and extensions of the last "
            f"set, and then up to {SWAPS} swaps of a dropped layer for a kept one. Where there "
            f"were at most {FEW_SETS} sets, all were tried."
        )
    once = " once refitted" if result.settings.repair else ""
    yield f"The set with the lowest calibration loss{once} was chosen."


def _repair(result: PruningResult) -> Iterator[str]:
    settings = result.settings
    if settings.repair:
        dense = ", and a linear layer mapped its vectors to the original model's"
        dense = dense if result.kind == "embedder" else ""
        yield (
            "The last matrix of each kept block beside a gap was refitted by ridge regression "
            f"toward the original's state after the layers that it stood for{dense}. A repair "
            "was kept only if it lowered the calibration loss."
        )
    if settings.distil:
        yield (
            f"The model without {settings.distil} layers was then trained to match the original's "
            f"outputs, by AdamW at {DISTILLING.learning_rate(result.kind):g}, for "
            f"{result.facts['texts']['steps']} steps of {DISTILLING.batch_tokens} tokens, and its "
            "weights with the lowest calibration loss were kept."
        )
    if not settings.repair and not settings.distil:
        yield "No weight was changed."


def paragraph(result: PruningResult, cite: Citations) -> Iterator[str]:
    manifest, test = result.manifest, result.facts["test"]
    yield (
        f"We dropped up to {result.most} of the {result.depth} layers of "
        f"{phrases.model(result.facts['model'])}, in {phrases.precision(manifest)}, using the text "
        f"of {phrases.corpus(manifest)}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield from _texts(result)
    yield from _search(result, cite)
    yield from _repair(result)
    metric = result.metric("held-out")
    yield f"Held-out text was scored by {metric.name} ({metric.meaning})."
    if test:
        reranked = (
            ", in reranking BM25's top ten"
            if (result.kind, test["task"]) == ("reranker", "retrieval")
            else ""
        )
        yield (
            f"The test was {result.metric('test').name} on {test['rows']:,} rows of {test['name']} "
            f"({test['task']}{reranked}), which had no part in choosing or repairing."
        )
        if result.test_entry != result.catalogue_entry:
            yield from phrases.credit(result.test_entry, cite)
    yield f"Intervals came from {RESAMPLES} resamples of the rows, paired with the original model."
    if result.facts["texts"]:
        yield (
            "General text was 200 model-written English sentences. Speed was that of reading "
            "held-out text, timed in turns with the original model, on one thread if on a CPU."
        )
    if stock := [phrases.model(one) for one in result.facts["against"]]:
        yield f"Off-the-shelf models were measured in the same way: {phrases.listed(stock)}."
    if result.is_language_model:
        yield (
            f"Further baselines, with no repair, were the median of {RANDOM_DRAWS} random sets of "
            "inner layers, and the deepest layers but the last."
        )
