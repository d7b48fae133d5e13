"""Whether the clusters of a word's uses are its senses, answered on SemCor's sense tags."""

from collections.abc import Iterator, Sequence

from ...models.loading.checkpoints import short_name
from ..claim import ANSWERED, Claim
from . import sentences
from .result import SensesResult


def claims(results: Sequence[SensesResult]) -> Iterator[Claim]:
    for result in (result for result in results if result.settings.is_check):
        layer = result.facts["layer"]
        model = short_name(result.facts["model"]["name"])
        yield Claim(
            f"Are the clusters of a word's uses its dictionary senses? (SemCor, {model})",
            ANSWERED,
            sentences.against_tags(result, layer),
            f"{sentences.tag_score(result, layer)} {sentences.tag_baselines(result, layer)}",
            "senses-check",
            {"result": result.id},
        )
