"""Li and Luo's four findings, checked against the largest sweep on public data."""

from collections.abc import Iterator, Sequence

from ..claim import UNTESTED, Claim, untested
from . import sentences
from .cells import EXPERIMENTS
from .noise import Scores
from .result import DepthResult
from .verdicts import FINDINGS, overall, verdicts


def claims(results: Sequence[DepthResult]) -> Iterator[Claim]:
    statements = {
        number: f"{name}: {'; '.join(test.statement for test in FINDINGS[number])}."
        for number, (name, _) in EXPERIMENTS.items()
    }
    if not (public := [result for result in results if result.catalogue_entry]):
        yield from (untested(one, "a sweep of their experiments") for one in statements.values())
        return
    result = max(public, key=lambda result: len(result.records) - result.pending)
    scores = result.scores
    judged = verdicts(scores, result.first_pair)
    for number, sentence in statements.items():
        tests = judged[judged["experiment"] == number]
        lines = [
            f"{test['finding'].capitalize()}: {test['comparison']} is {test['difference']:+.1f} ± "
            f"{test['margin']:.1f} BLEU ({test['verdict']})."
            for test in tests[tests["verdict"] != UNTESTED].to_dict("records")
        ]
        yield Claim(
            sentence,
            overall(tests["verdict"].tolist()),
            " ".join(lines) or "Its models are not all scored.",
            " ".join(filter(None, [_pre_norm(scores, number), sentences.seeds(scores.noise)])),
            "depth-sweeps",
            {"result": result.id},
        )


def _pre_norm(scores: Scores, experiment: int) -> str:
    """Compare post-norm with pre-norm on the deepest model that was trained in both."""
    designs = scores.designs.set_index(["encoder", "decoder"])
    charted = designs[designs.index.isin(EXPERIMENTS[experiment][1])].reset_index()
    both = charted.pivot(index=["encoder", "decoder", "pair"], columns="norm", values="bleu")
    if experiment != 1 or len(both.columns) < 2 or (both := both.dropna()).empty:
        return ""
    (encoder, decoder, _), row = both.index[-1], both.iloc[-1]
    return f"{encoder}+{decoder} scores {row['post']:.1f}, and {row['pre']:.1f} in pre-norm."
