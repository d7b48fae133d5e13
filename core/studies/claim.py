"""One line of the Findings screen: a paper's claim or a question of ours, with its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field

HOLDS, PARTLY, FAILS = "holds", "holds in part", "does not hold"
NOISE, UNTESTED, ANSWERED = "within noise", "not tested", "our own question"
VERDICTS = (HOLDS, PARTLY, NOISE, FAILS, UNTESTED, ANSWERED)
Link = dict[str, str | list[str]]
"""The URL parameters of a screen."""


@dataclass(frozen=True)
class Claim:
    """`screen` and `parameters` are the URL path and query of the view that shows the evidence.

    A claim about several results has a query for each of its `cases` too, by a name for it.
    """

    statement: str
    verdict: str
    finding: str
    baseline: str = ""
    screen: str = ""
    parameters: Link = field(default_factory=dict)
    cases: dict[str, Link] = field(default_factory=dict)


def untested(statement: str, needs: str) -> Claim:
    return Claim(statement, UNTESTED, f"It needs {needs}, which is not among these results.")


def verdict_of_cases(outcomes: Iterable[bool]) -> str:
    """Judge a claim about several cases: it holds if all do, and in part if at least half do."""
    cases = list(outcomes)
    if all(cases):
        return HOLDS
    return PARTLY if 2 * sum(cases) >= len(cases) else FAILS
