"""The two uses of counts that Vanni et al. suggest, checked on our trials."""

from collections.abc import Iterator, Sequence

from ...wording import counted
from ..claim import FAILS, HOLDS, NOISE, Claim, Link, untested
from . import sentences
from .result import CountedResult

_SUGGESTED = "(They suggest this, and we tested it.)"
_REPLACE = f"Co-occurrence counts could replace learned attention. {_SUGGESTED}"
_START = f"Learned attention could gain by starting from counts. {_SUGGESTED}"


def claims(results: Sequence[CountedResult]) -> Iterator[Claim]:
    if not (complete := [result for result in results if result.has_association]):
        yield from (untested(one, "a trial of counted attention") for one in (_REPLACE, _START))
        return
    trial = max(complete, key=lambda result: result.manifest["input"]["tokens"])

    def no_worse_than_learned(variant: str) -> str:
        gap, margin = trial.difference(variant, "learned")
        return NOISE if abs(gap) <= margin else FAILS if gap > 0 else HOLDS

    link: tuple[str, Link] = "attention-counted", {"result": trial.id}
    yield Claim(
        _REPLACE,
        no_worse_than_learned("association"),
        sentences.against_learned(trial),
        sentences.against_baselines(trial),
        *link,
    )
    yield Claim(
        _START,
        no_worse_than_learned("started"),
        " ".join(sentences.started_from_counts(trial)),
        "Both have the same initial weights and batches, and train for "
        f"{counted(trial.settings.steps or 0, 'step')}.",
        *link,
    )
