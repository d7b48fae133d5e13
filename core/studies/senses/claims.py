"""Whether the clusters of a word's uses are its senses, answered on SemCor's sense tags."""

from collections.abc import Iterator, Sequence

from ...models.loading.checkpoints import short_name
from ..claim import ANSWERED, Claim
from . import agreement, sentences
from .result import SensesResult

_MOSTLY = 0.65  # An adjusted Rand index under this is usually read as poor recovery.


def claims(results: Sequence[SensesResult]) -> Iterator[Claim]:
    for result in (result for result in results if result.settings.is_check):
        layer = result.facts["layer"]
        own = agreement.by_layer(result).iloc[layer - 1]
        answer = "Mostly" if own["low"] > _MOSTLY else "In part"
        if own["low"] <= max(own[name] for name in agreement.BASELINES):
            answer = "No"
        model = short_name(result.facts["model"]["name"])
        yield Claim(
            f"Are the clusters of a word's uses its dictionary senses? (SemCor, {model})",
            ANSWERED,
            f"{answer}. {sentences.against_tags(result, layer)}",
            sentences.tag_baselines(result, layer),
            "senses-check",
            {"result": result.id},
        )
