"""Li and Luo's findings, checked against the largest sweep on public data and longer ones."""

from collections.abc import Iterator, Sequence

from ..claim import ANSWERED, NOISE, Claim, Link, untested
from . import sentences, training_budgets
from .analysis.choosing import trained
from .analysis.noise import Scores
from .analysis.verdicts import FINDINGS, SMALL, overall, verdict, verdicts
from .cells import EXPERIMENTS
from .result import DepthResult

_DEEP_DECODER = "Decoder layers are worth more than encoder layers."
_DEEP_ENCODER = "Does a deep encoder need only a shallow decoder, as Kasai et al. find?"
_RIVALS = {"2x6-pre": "2+6", "6x2-pre": "6+2"}


def claims(results: Sequence[DepthResult]) -> Iterator[Claim]:
    statements = {
        number: f"{name}: {'; '.join(test.statement for test in FINDINGS[number])}."
        for number, (name, _) in EXPERIMENTS.items()
    }
    if not (public := [result for result in results if result.catalogue_entry]):
        yield from (untested(one, "a sweep of their experiments") for one in statements.values())
        yield untested(_DEEP_DECODER, "a sweep")
        return
    result = max(public, key=lambda result: len(result.records) - result.pending)
    scores = result.scores
    judged = verdicts(scores, result.first_pair)
    for number, sentence in statements.items():
        tests = judged[judged["experiment"] == number]
        lines = [
            f"{test['finding'].capitalize()}: {test['comparison']} is {test['difference']:+z.1f} ± "
            f"{test['margin']:.1f} BLEU ({test['verdict']})."
            for test in tests.dropna(subset="difference").to_dict("records")
        ]
        baselines = [_pre_norm(scores, number, result.first_pair), sentences.seeds(scores.noise)]
        if lines and any(test.relation == "sharply higher" for test in FINDINGS[number]):
            lines.append(f"A sharp or quick change must be over {SMALL:g} BLEU.")
        yield Claim(
            sentence,
            overall(tests["verdict"].tolist()),
            " ".join(lines) or "Its models are not all scored.",
            " ".join(filter(None, baselines)),
            "depth-sweeps",
            {"result": result.id},
        )
    sweeps = training_budgets.related(result, result.first_pair, [one.stored for one in public])
    yield from _encoder_or_decoder(sweeps, result.first_pair)


def _encoder_or_decoder(sweeps: Sequence[DepthResult], pair: str) -> Iterator[Claim]:
    """Set 2+6 against 6+2 in pre-norm, where both train well, at the longest budget."""
    trend = training_budgets.trend(sweeps, pair, *_RIVALS)
    if not trend.differences:
        yield untested(_DEEP_DECODER, "a sweep with 2+6 and 6+2 in pre-norm")
        return
    steps, longest = list(trend.differences.items())[-1]
    first, second = _RIVALS
    link: Link = {"result": sweeps[0].id, "first": first, "second": second}
    table = training_budgets.by_budget(sweeps, pair)
    last = table[(table["steps"] == steps) & (table["norm"] == "pre")].set_index("design")
    scores = (f"{d['encoder']}+{d['decoder']} scores {d['bleu']:.1f}" for _, d in last.iterrows())
    yield Claim(
        _DEEP_DECODER,
        NOISE if trend.is_moving else verdict(longest, "higher"),
        sentences.trend(trend, *_RIVALS.values()),
        "All are pre-norm. Margins cover test sentences and seeds.",
        "depth-budget",
        link,
    )
    yield Claim(
        _DEEP_ENCODER,
        ANSWERED,
        f"After {steps:,} steps 6+2 scores {-longest.value:+z.1f} ± {longest.margin:.1f} BLEU "
        f"against 2+6, and decodes {sentences.speed_up(table, second, first)} times as fast.",
        f"At that budget: {', '.join(list(scores)[:6])}.",
        "depth-budget",
        link,
    )


def _pre_norm(scores: Scores, experiment: int, pair: str) -> str:
    """List the scores of the experiment's models that were also trained in pre-norm."""
    designs = trained(scores.designs_of(pair))
    pre = designs[designs["norm"] == "pre"].set_index(["encoder", "decoder"])["bleu"]
    found = [f"{e}+{d} {pre[e, d]:.1f}" for e, d in EXPERIMENTS[experiment][1] if (e, d) in pre]
    return f"In pre-norm: {', '.join(found)}." if found else ""
