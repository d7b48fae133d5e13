"""The two kinds of noise in a BLEU score: which sentences were tested, and the training seed."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from ....arrays import Arrays, Floats, Integers
from ....measures.comparison import Interval, compare, seed_margin

RESAMPLES = 1000
BLEU_ORDER = 4
"""BLEU counts n-grams up to this length, and is 0 if no reference has one."""
DESIGN = ["pair", "encoder", "decoder", "norm"]
"""A design is a configuration of these four. Its models differ only in their seed."""
_AVERAGED = ["bleu", "dev_bleu", "chrf", "parameters", "speed", "training_seconds", "dev_chrf"]


def bleu_from_counts(counts: Floats | Integers) -> Floats:
    """sacreBLEU's default BLEU, for each row of summed counts (..., 10)."""
    length, reference_length, matched, total = np.split(counts.astype(float), [1, 2, 6], axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
        brevity = np.minimum(0, 1 - reference_length / length)[..., 0]
        bleu = 100 * np.exp(np.log(smoothed / total).mean(axis=-1) + brevity)
    possible = (total > 0).all(axis=-1) & (matched[..., 0] > 0)
    return np.where(possible, bleu, 0.0)


def _weighted_bleu(counts: Floats, weights: Floats) -> Floats:
    return bleu_from_counts(weights @ counts)


@dataclass(frozen=True)
class SeedNoise:
    """The standard deviation of BLEU between seeds, pooled over the designs that have several."""

    deviation: float
    freedom: int


def seed_noise(scored: pd.DataFrame) -> SeedNoise | None:
    groups = scored.groupby(DESIGN)["bleu"]
    if not (freedom := int((groups.count() - 1).sum())):
        return None
    squares = np.square(scored["bleu"] - groups.transform("mean")).sum()
    return SeedNoise(float(np.sqrt(squares / freedom)), freedom)


@dataclass(frozen=True)
class Difference:
    """Mean BLEU of one set of models minus another's, with 95% margins.

    `low`, `high` and `p` are the paired bootstrap's. `seed_margin` is None without repeated seeds.
    """

    value: float
    low: float
    high: float
    p: float
    seed_margin: float | None

    @property
    def margin(self) -> float:
        """Both kinds of noise together."""
        return float(np.hypot((self.high - self.low) / 2, self.seed_margin or 0))


class Scores:
    """The scored models of a sweep, with their BLEU on each resample of the test set.

    A model that failed to train counts only in a design that has no other.
    """

    def __init__(self, table: pd.DataFrame, counts: Arrays) -> None:
        self.cells = table.dropna(subset="bleu")
        self.noise = seed_noise(_without_failures(self.cells))
        self._seeds = dict(list(self.cells.groupby(DESIGN)))
        self._counted = {
            design: seeds if (trained := _without_failures(seeds)).empty else trained
            for design, seeds in self._seeds.items()
        }
        self._keys = list(self._seeds)
        self.lead = cache(self._lead)  # Of one row of `designs` over another, by their numbers.
        self._resampled: dict[str, Floats] = {}
        for _, keys in self.cells.groupby("pair")["key"]:
            found = compare([counts[key] for key in keys], _weighted_bleu, resamples=RESAMPLES)
            self._resampled |= zip(keys, found.resampled, strict=True)

    def of(self, design: pd.Series) -> pd.DataFrame:
        """Find the models, one for each seed, of a row of `designs`."""
        return self._counted[tuple(design[name] for name in DESIGN)]

    def resampled(self, cells: pd.DataFrame) -> Floats:
        return _shares(cells) @ self._draws(cells)

    def _draws(self, *tables: pd.DataFrame) -> Floats:
        return np.array([self._resampled[key] for cells in tables for key in cells["key"].tolist()])

    def difference(self, one: pd.DataFrame, other: pd.DataFrame) -> Difference:
        """Compare two sets of rows of `cells`, of one language pair, with none in common."""
        shares = np.concatenate([_shares(one), -_shares(other)])
        value = float(shares @ [*one["bleu"].tolist(), *other["bleu"].tolist()])
        draws = shares @ self._draws(one, other)
        p = (1 + (np.abs(draws - draws.mean()) >= abs(value) - 1e-9).sum()) / (1 + len(draws))
        found, margin = Interval.around(value, draws), None
        if noise := self.noise:
            margin = seed_margin(noise.deviation * float(np.linalg.norm(shares)), noise.freedom)
        return Difference(value, found.low, found.high, float(p), margin)

    @cached_property
    def designs(self) -> pd.DataFrame:
        """A row for each pair, depths and norm: means over its seeds, and `low` to `high`."""
        rows, averaged = [], [name for name in _AVERAGED if name in self.cells]
        for design, cells in self._seeds.items():
            counted = self.of(cells.iloc[0])
            means, failed = counted[averaged].mean(), int((cells["status"] == "failed").sum())
            bleu = Interval.around(means["bleu"], self.resampled(counted))
            rows.append([*design, *means, len(cells), failed, bleu.low, bleu.high])
        return pd.DataFrame(rows, columns=[*DESIGN, *averaged, "seeds", "failed", "low", "high"])

    def _lead(self, one: int, other: int) -> Difference:
        return self.difference(*(self._counted[self._keys[row]] for row in (one, other)))

    def designs_of(self, pair: str) -> pd.DataFrame:
        return self.designs[self.designs["pair"] == pair]


def _without_failures(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells["status"] != "failed"]


def _shares(cells: pd.DataFrame) -> Floats:
    """Weight the models so that each design counts equally, however many seeds it has."""
    designs = list(zip(*(cells[name].tolist() for name in DESIGN), strict=True))
    seeds = np.array([designs.count(design) for design in designs])
    return (1 / seeds) / (1 / seeds).sum()
