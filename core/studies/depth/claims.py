"""Li and Luo's findings, checked against the largest sweep on public data and longer ones."""

from collections.abc import Iterator, Sequence

from ..claim import ANSWERED, FAILS, HOLDS, NOISE, UNTESTED, Claim, Link, untested
from . import sentences, training_budgets
from .analysis.choosing import trained
from .analysis.noise import Scores
from .analysis.verdicts import FINDINGS, overall, verdict, verdicts
from .cells import EXPERIMENTS
from .result import DepthResult

_STATEMENTS = {
    1: "With as many encoder as decoder layers, 3 or 4 of each is best, and BLEU falls sharply "
    "above 6.",
    2: "With 6 decoder layers, BLEU is flat up to 6 encoder layers, is best at 3, and falls "
    "sharply above 6.",
    3: "With 6 encoder layers, BLEU rises quickly up to 6 decoder layers, and then slightly.",
    4: "With 3 encoder layers, there is no further gain beyond 6 decoder layers.",
}
_ANSWERS = {HOLDS: "Yes", FAILS: "No", NOISE: "Too close to tell", UNTESTED: "Not tested"}
_DEEP_DECODER = "Decoder layers are worth more than encoder layers."
_DEEP_ENCODER = "Does a deep encoder need only a shallow decoder, as Kasai et al. find?"
_RIVALS = {"2x6-pre": "2+6", "6x2-pre": "6+2"}


def claims(results: Sequence[DepthResult]) -> Iterator[Claim]:
    if not (public := [result for result in results if result.catalogue_entry]):
        yield from (untested(one, "a sweep of their experiments") for one in _STATEMENTS.values())
        yield untested(_DEEP_DECODER, "a sweep")
        return
    result = max(public, key=lambda result: len(result.records) - result.pending)
    scores = result.scores
    judged = verdicts(scores, result.first_pair)
    for number, statement in _STATEMENTS.items():
        tests = judged[judged["experiment"] == number]
        lines = [
            f"{test['finding'].capitalize()}? {_ANSWERS[test['verdict']]}. "
            f"{sentences.evidence(test)}"
            for test in tests.dropna(subset="difference").to_dict("records")
        ]
        has_sharp = any(test.relation == "sharply higher" for test in FINDINGS[number])
        baselines = [
            sentences.SHARP if has_sharp else "",
            sentences.seeds(scores.noise),
            _pre_norm(scores, number, result.first_pair),
        ]
        yield Claim(
            statement,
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
        f"{sentences.gaps(trend, *_RIVALS.values())} Both are pre-norm.",
        "depth-budget",
        link,
    )
    yield Claim(
        _DEEP_ENCODER,
        ANSWERED,
        f"{sentences.standing(steps, longest, *_RIVALS.values())} The shallow decoder (6+2) "
        f"translates {sentences.speed_up(table, second, first)} times as fast.",
        f"After that training, in BLEU: {', '.join(list(scores)[:6])}.",
        "depth-budget",
        link,
    )


def _pre_norm(scores: Scores, experiment: int, pair: str) -> str:
    """Give the range of the experiment's models that were also trained in pre-norm."""
    designs = trained(scores.designs_of(pair))
    pre = designs[designs["norm"] == "pre"].set_index(["encoder", "decoder"])["bleu"]
    found = sorted((pre[e, d], f"{e}+{d}") for e, d in EXPERIMENTS[experiment][1] if (e, d) in pre)
    if len(found) < 2:
        return ""
    lowest, highest = ("{:.1f} ({})".format(*found[at]) for at in (0, -1))
    return f"In pre-norm, which trains more easily, BLEU runs from {lowest} to {highest}."
