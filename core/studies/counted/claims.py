"""The suggestion of Vanni et al. that counts could replace attention, checked on our trials."""

from collections.abc import Iterator, Sequence

from ..claim import FAILS, HOLDS, NOISE, Claim, untested
from . import sentences
from .result import CountedResult

_STATEMENT = "Co-occurrence counts could replace learned attention (suggested, but not tried)."


def claims(results: Sequence[CountedResult]) -> Iterator[Claim]:
    if not results:
        yield untested(_STATEMENT, "a trial of counted attention")
        return
    trial = max(results, key=lambda result: result.manifest["input"]["tokens"])
    gap, margin = trial.difference("counted", "learned")
    yield Claim(
        _STATEMENT,
        NOISE if abs(gap) <= margin else FAILS if gap > 0 else HOLDS,
        sentences.against_learned(trial),
        sentences.against_baselines(trial),
        "attention-counted",
        {"result": trial.id},
    )
