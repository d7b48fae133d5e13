"""The methods paragraph of a sweep. A layer ablation uses its parts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ...references import Citations
from ...wording import counted
from .. import phrases
from ..phrases import listed
from .analysis.failures import MIN_GAIN
from .analysis.noise import DESIGN, RESAMPLES
from .recipes import EVALUATIONS, MAX_TOKENS, TIMED_LENGTH, TIMED_ROUNDS, TIMED_SENTENCES
from .result import DepthResult

_DECAYS = {"linear": "linearly to 0", "root": "with the inverse square root of the step"}


def data(result: DepthResult) -> str:
    tests = listed(f"{own['test']:,} for {pair}" for pair, own in result.pairs.items())
    width = result.facts["recipe"]["width"]
    return f"Data: {result.manifest['input']['name']} (test sentences: {tests}); width {width}."


def paragraph(result: DepthResult, cite: Citations) -> Iterator[str]:
    table = result.table
    yield (
        f"Following {cite.in_text('li2022')}, we varied the depth of a Transformer "
        f"{cite('vaswani2017')} for translation on {result.manifest['input']['name']}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield from (_text_of(result, pair) for pair in result.pairs)
    shapes = table[["encoder", "decoder"]].drop_duplicates()
    seeds = sorted(set(table["seed"]))
    repeated = int((table.groupby(DESIGN).size() > 1).sum())
    yield (
        f"The sweep had {counted(len(table), 'model')} in {counted(len(shapes), 'shape')}, with "
        f"{_span(shapes['encoder'])} encoder and {_span(shapes['decoder'])} decoder layers, in "
        f"{listed(f'{norm}-norm' for norm in sorted(set(table['norm'])))}, with "
        f"{'seeds' if len(seeds) > 1 else 'seed'} {listed(seeds)}; "
        f"{counted(repeated, 'configuration')} had more than one seed."
    )
    yield from training(result.facts["recipe"], cite)
    if ways := Counter(one["precision"] for one in result.records if "precision" in one):
        trained = (f"{precision} for {counted(n, 'model')}" for precision, n in ways.items())
        yield f"Training was in {listed(trained)}, on the same batches within a language pair."
    yield from _scoring(result, cite)
    yield from _left_out(result)
    yield from _noise(result)
    yield (
        f"Decoding speed was the best of {TIMED_ROUNDS} rounds on {TIMED_SENTENCES} sentences of "
        f"{TIMED_LENGTH} tokens, on {result.facts['timing']['device']}."
    )


def _span(depths: Any) -> str:
    return " to ".join(map(str, sorted({depths.min(), depths.max()})))


def _text_of(result: DepthResult, pair: str) -> str:
    own = result.pairs[pair]
    dropped = {
        "with an empty side": sum(own["dropped"].values()),
        f"in training with over {MAX_TOKENS} tokens": own["too_long"],
    }
    reasons = [f"{counted(count, 'pair')} {why}" for why, count in dropped.items() if count]
    return (
        f"For {pair} there were {own['train']:,} training, {own['dev']:,} dev and {own['test']:,} "
        f"test pairs, and {own['vocabulary']:,} subwords; we left out "
        f"{listed(reasons or ['no pair'])}, {own['test_in_training'] or 'none'} of the test pairs "
        f"also occurred in training, and copying the source scored {own['copy_bleu']:.1f} BLEU."
    )


def training(recipe: Mapping[str, Any], cite: Citations) -> Iterator[str]:
    yield (
        f"Models had width {recipe['width']}, feed-forward width {recipe['feed_forward']:,}, "
        f"{counted(recipe['heads'], 'head')}, dropout {recipe['dropout']:g}, Xavier initialisation "
        f"with gain {recipe['initial_gain']:g}, and tied embeddings over a joint SentencePiece BPE "
        f"vocabulary {cite('kudo2018')} of up to {recipe['vocabulary']:,}."
    )
    length = counted(recipe["steps"], "step") if recipe["steps"] else f"{recipe['epochs']} epochs"
    tokens = recipe.get("batch_tokens")
    batch = f"{tokens:,} tokens" if tokens else f"{recipe['batch_sentences']} sentences"
    yield (
        f"They were trained for {length} on batches of {batch}, with Adam, label smoothing "
        f"{recipe['label_smoothing']:g} and gradients clipped at 1. The learning rate was set to "
        f"rise to {recipe['peak_rate']:g} over {counted(recipe['warm_up'], 'step')}, and then "
        "to decay "
        f"{_DECAYS[recipe['decay']]}. Of up to {EVALUATIONS} checkpoints, the one with the lowest "
        "dev loss was kept."
    )


def _scoring(result: DepthResult, cite: Citations) -> Iterator[str]:
    beam = result.facts["recipe"]["beam"]
    decoding = "greedy" if beam == 1 else f"by beam search (width {beam}, length penalty 0.6)"

    def signatures(score: str) -> str:
        found = {one[key] for one in result.records if (key := f"{score}_signature") in one}
        return f", signature {listed(sorted(found))}" if found else ""

    yield (
        f"Decoding was {decoding}. With sacreBLEU {cite('post2018')} we computed BLEU "
        f"{cite('papineni2002')}{signatures('bleu')}, and chrF {cite('popovic2015')}"
        f"{signatures('chrf')}."
    )
    table = result.table
    short = table["pair"][table["dev_chrf"].notna()].unique() if "dev_chrf" in table else []
    by_chrf = f" (chrF for {listed(short)}, whose sentences were short)" if len(short) else ""
    yield f"Models were chosen on dev BLEU{by_chrf}; test scores were only reported."


def _left_out(result: DepthResult) -> Iterator[str]:
    counts = Counter(result.table["status"])
    if counts["failed"]:
        yield (
            f"We left out of the verdicts and choices {counted(counts['failed'], 'model')} that "
            f"failed to train: the right source lowered dev loss by under {MIN_GAIN} nats per "
            "token, or the dev score was under two thirds of, and over 5 points below, that of a "
            "model no deeper on either side."
        )
    for status, what in (("diverged", "diverged"), ("pending", "had not yet been trained")):
        if counts[status]:
            yield f"{counted(counts[status], 'model')} {what}, and had no score."
    if set(counts) == {"done"}:
        yield "No model diverged or failed to train."


def _noise(result: DepthResult) -> Iterator[str]:
    yield f"95% intervals came from {RESAMPLES:,} paired resamples of the test sentences."
    if noise := result.scores.noise:
        yield (
            "The margin of a difference added, in quadrature, a Student interval for seed noise "
            f"(pooled standard deviation {noise.deviation:.2f} BLEU, "
            f"{counted(noise.freedom, 'degree')} of freedom)."
        )
    else:
        yield "Seed noise was not measured, so no model was said to beat another."
