"""What a layer ablation shows, in sentences computed from it."""

from ...wording import counted
from ..depth.analysis.failures import MIN_GAIN
from .result import STACKS, AblationResult

REDUNDANT = 0.01
"""A layer is redundant if removing it adds fewer nats per token than this: 1% of perplexity."""


def redundant_layers(result: AblationResult) -> str:
    if result.wrong_source_increase < MIN_GAIN:
        return (
            "This model failed to train: it does as well with the wrong source sentence as with "
            "the right one. So removing its layers says nothing about their worth."
        )
    return (
        f"{_removable(result)} The worst removal adds {result.layers()['cost'].max():.2f} to the "
        f"loss, where feeding in the wrong source sentence adds {result.wrong_source_increase:.2f}."
    )


def _removable(result: AblationResult) -> str:
    table = result.layers()
    redundant = (table["cost"] < REDUNDANT).groupby(table["half"])
    counts, depths = redundant.sum(), redundant.count()
    some = [f"{counts[n]} of {counted(depths[n], f'{n} layer')}" for n in STACKS if counts[n]]
    if not some:
        return "Every layer is needed."
    needed = "".join(f" Every {name} layer is needed." for name in STACKS if not counts[name])
    return f"{' and '.join(some)} can be removed, one at a time, with almost no effect.{needed}"


def threshold(result: AblationResult) -> str:
    """The note that goes with `redundant_layers`."""
    return (
        f"“Almost no effect” means that the loss rises by under {REDUNDANT} nats per token, which "
        "is 1% of perplexity. Removing several such layers together may do more harm."
    )


def adjacent_similarity(result: AblationResult) -> str:
    medians = result.layers().groupby("half")[["likeness", "untrained_likeness"]].median()
    trained, untrained = medians["likeness"], medians["untrained_likeness"]
    return (
        f"A typical layer's similarity to the one before (median CKA) is {trained['encoder']:.2f} "
        f"in the encoder and {trained['decoder']:.2f} in the decoder. Before training, it was "
        f"{untrained['encoder']:.2f} and {untrained['decoder']:.2f}."
    )


def summary(result: AblationResult) -> list[str]:
    return [redundant_layers(result), threshold(result), adjacent_similarity(result)]
