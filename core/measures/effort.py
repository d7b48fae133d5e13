"""How much work a score may take. It depends on the sizes alone, so any machine does the same."""

from dataclasses import dataclass

SEEDS, STARTS = 10, 10
MOST_LABELS = 1000
NEIGHBOURS, MOST_QUERIES = 10, 5000
"""Each item is scored on so many neighbours, and at most so many items are scored."""
_LEAST_SEEDS = 3
# One fit takes time in proportion to items x labels. These bound that product, summed over all the
# fits of a layer, and for one fit.
_WORK_PER_LAYER, _WORK_PER_FIT = 5_000_000, 2_000_000


@dataclass(frozen=True)
class Effort:
    seeds: int
    starts: int
    fitted_items: int

    @property
    def is_cut_short(self) -> bool:
        return self.seeds < SEEDS or self.starts < STARTS


def can_score(items: int, labels: int) -> bool:
    """One label, or one for every item, would give the same score whatever the vectors."""
    return 1 < labels < items and labels <= MOST_LABELS


def effort_for(items: int, labels: int) -> Effort:
    """As the work grows, use fewer starts, then fewer seeds, then fit to a sample of the items."""
    fits = _WORK_PER_LAYER // (items * labels)
    return Effort(
        seeds=min(SEEDS, max(_LEAST_SEEDS, fits)),
        starts=min(STARTS, max(1, fits // SEEDS)),
        fitted_items=min(items, _WORK_PER_FIT // labels),
    )
