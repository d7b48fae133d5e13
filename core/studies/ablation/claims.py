"""A question that Li and Luo leave open, answered from layer ablations."""

from collections.abc import Iterator, Sequence

from ..claim import ANSWERED, Claim
from . import sentences
from .result import AblationResult


def claims(results: Sequence[AblationResult]) -> Iterator[Claim]:
    for result in sorted(results, key=lambda result: result.title):
        yield Claim(
            "Are the extra layers redundant, or did they fail to train? "
            "(The {encoder}+{decoder} {norm}-norm model.)".format(**result.facts["cell"]),
            ANSWERED,
            sentences.redundant_layers(result),
            sentences.adjacent_similarity(result),
            "depth-inside",
            {"result": result.id},
        )
