"""One line of the Findings screen."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .depth.verdicts import FAILS, HOLDS, NOISE, UNTESTED

PARTLY, ANSWERED = "holds in part", "our own question"
VERDICTS = (HOLDS, PARTLY, NOISE, FAILS, UNTESTED, ANSWERED)


@dataclass(frozen=True)
class Claim:
    """`screen` and `view` are the path and URL parameters of the view that shows it."""

    says: str
    verdict: str
    ours: str
    control: str = ""
    screen: str = ""
    view: dict[str, str | list[str]] = field(default_factory=dict)


def untested(says: str, needs: str) -> Claim:
    return Claim(says, UNTESTED, f"It needs {needs}, which is not among these results.")


def by_share(outcomes: Iterable[bool]) -> str:
    """The verdict on a claim made of several cases."""
    cases = list(outcomes)
    if all(cases):
        return HOLDS
    return PARTLY if 2 * sum(cases) >= len(cases) else FAILS
