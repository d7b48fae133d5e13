"""How many k-means seeds and starts to run. It depends on the data's size, never on the machine."""

from dataclasses import dataclass

SEEDS, STARTS = 10, 10
MAX_LABELS = 1000
NEIGHBOURS = 10  # For each item, in neighbour agreement.
MAX_QUERIES = 5000  # Items whose neighbours are sought.
_MIN_SEEDS = 3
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
    return 1 < labels < items and labels <= MAX_LABELS


def effort_for(items: int, labels: int) -> Effort:
    """As the work grows, use fewer starts, then fewer seeds, then fit to a sample of the items."""
    fits = _WORK_PER_LAYER // (items * labels)
    return Effort(
        seeds=min(SEEDS, max(_MIN_SEEDS, fits)),
        starts=min(STARTS, max(1, fits // SEEDS)),
        fitted_items=min(items, _WORK_PER_FIT // labels),
    )
