"""What a look inside a cell shows, in sentences computed from it."""

from ..depth.result import LEAST_GAIN
from .result import HALVES, InsideResult

IDLE = 0.01
"""In nats a piece, about 1% of perplexity. A layer that costs less to leave out is idle."""


def idle_layers(result: InsideResult) -> str:
    table = result.layers()
    idle = (table["cost"] < IDLE).groupby(table["half"])
    counts = " and ".join(f"{idle.sum()[h]} of {idle.count()[h]} {h} layers" for h in HALVES)
    if result.source_cost < LEAST_GAIN:
        return (
            "This cell failed to train: the wrong source sentence costs it only "
            f"{result.source_cost:.2f} nats a piece. {counts} are idle."
        )
    return (
        f"{counts} can each be left out for under {IDLE} nats a piece. The costliest to lose adds "
        f"{table['cost'].max():.2f}, and the wrong source sentence {result.source_cost:.2f}."
    )


def likeness(result: InsideResult) -> str:
    medians = result.layers().groupby("half")[["likeness", "untrained_likeness"]].median()
    now, before = (" and ".join(f"{medians[c][half]:.2f}" for half in HALVES) for c in medians)
    return (
        f"The median layer is like the one before at {now}, in encoder and decoder; before "
        f"training, at {before}."
    )


def summary(result: InsideResult) -> list[str]:
    return [idle_layers(result), likeness(result)]
