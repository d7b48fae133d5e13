"""Li and Luo's four findings, put to the sweep that has the most of their cells."""

from collections.abc import Iterator, Sequence

from ..claim import Claim, untested
from . import sentences
from .cells import EXPERIMENTS
from .noise import Scores
from .result import DepthResult
from .verdicts import FINDINGS, UNTESTED, overall, verdicts


def claims(results: Sequence[DepthResult]) -> Iterator[Claim]:
    says = {
        number: f"{name}: {'; '.join(test.says for test in FINDINGS[number])}."
        for number, (name, _) in EXPERIMENTS.items()
    }
    if not (public := [result for result in results if result.catalogue_entry]):
        yield from (untested(one, "a sweep of the paper's experiments") for one in says.values())
        return
    result = max(public, key=lambda result: len(result.records) - result.pending)
    scores = Scores(result)
    judged = verdicts(scores, next(iter(result.pairs)))
    for number, sentence in says.items():
        tests = judged[judged["experiment"] == number]
        lines = [
            f"{test['finding'].capitalize()}: {test['comparison']} is {test['difference']:+.1f} ± "
            f"{test['margin']:.1f} BLEU ({test['verdict']})."
            for test in tests[tests["verdict"] != UNTESTED].to_dict("records")
        ]
        yield Claim(
            sentence,
            overall(tests["verdict"].tolist()),
            " ".join(lines) or "Its cells are not all scored.",
            " ".join(filter(None, [_pre_norm(scores, number), sentences.seeds(scores.noise)])),
            "depth-sweeps",
            {"result": result.id},
        )


def _pre_norm(scores: Scores, experiment: int) -> str:
    """The deepest cell that was trained in both norms."""
    designs = scores.designs.set_index(["encoder", "decoder"])
    charted = designs[designs.index.isin(EXPERIMENTS[experiment][1])].reset_index()
    both = charted.pivot(index=["encoder", "decoder", "pair"], columns="norm", values="bleu")
    if experiment != 1 or len(both.columns) < 2 or (both := both.dropna()).empty:
        return ""
    (encoder, decoder, _), row = both.index[-1], both.iloc[-1]
    return f"{encoder}+{decoder} scores {row['post']:.1f}, and {row['pre']:.1f} in pre-norm."
