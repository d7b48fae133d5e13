"""What a layer ablation shows, in sentences computed from it."""

from ..depth.analysis.failures import MIN_GAIN
from .result import STACKS, AblationResult

REDUNDANT = 0.01
"""A layer is redundant if removing it adds fewer nats per token than this: 1% of perplexity."""


def redundant_layers(result: AblationResult) -> str:
    table = result.layers()
    redundant = (table["cost"] < REDUNDANT).groupby(table["half"])
    counts = " and ".join(
        f"{redundant.sum()[name]} of {redundant.count()[name]} {name} layers" for name in STACKS
    )
    if result.wrong_source_increase < MIN_GAIN:
        return (
            "This model failed to train: giving it the wrong source sentence raises its loss by "
            f"only {result.wrong_source_increase:.2f} nats per token. {counts} are redundant."
        )
    return (
        f"{counts} are redundant: removing one raises the loss by under {REDUNDANT} nats per "
        f"token. The largest loss increase is {table['cost'].max():.2f}; the wrong source sentence "
        f"gives {result.wrong_source_increase:.2f}."
    )


def adjacent_similarity(result: AblationResult) -> str:
    medians = result.layers().groupby("half")[["likeness", "untrained_likeness"]].median()
    trained, untrained = medians["likeness"], medians["untrained_likeness"]
    return (
        f"The median CKA with the previous layer is {trained['encoder']:.2f} in the encoder and "
        f"{trained['decoder']:.2f} in the decoder; before training, it is "
        f"{untrained['encoder']:.2f} and {untrained['decoder']:.2f}."
    )


def summary(result: AblationResult) -> list[str]:
    return [redundant_layers(result), adjacent_similarity(result)]
