"""Which models a sweep trains. Each is a cell of its grid: two depths, a pair, a norm, a seed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ...errors import LayerscopeError

NORMS = ("post", "pre")
MAX_LAYERS, MAX_CELLS = 48, 2000
Depths = tuple[int, int]
"""Encoder layers and decoder layers."""
# The four experiments of Li and Luo.
EXPERIMENTS: dict[int, tuple[str, list[Depths]]] = {
    1: ("Equal depths", [(n, n) for n in range(1, 13)]),
    2: ("Decoder fixed at 6", [(n, 6) for n in range(1, 13)]),
    3: ("Encoder fixed at 6", [(6, n) for n in range(1, 13)]),
    4: ("Encoder fixed at 3", [(3, n) for n in range(7, 13)]),
}
_PAIR = re.compile(r"(\w+)-(\w+)")
_RANGE = r"(\d{1,3})(?:-(\d{1,3}))?"


@dataclass(frozen=True, order=True)
class Cell:
    pair: str
    encoder: int
    decoder: int
    norm: str
    seed: int

    def __str__(self) -> str:
        return f"{self.encoder}x{self.decoder}:{self.norm}:{self.pair}:seed{self.seed}"

    @property
    def name(self) -> str:
        """For people to read. `str` gives what they type in a command."""
        return f"{self.encoder}+{self.decoder} {self.norm}-norm, {self.pair}, seed {self.seed}"


def languages(pair: str) -> tuple[str, str]:
    if not (match := _PAIR.fullmatch(pair)) or match[1] == match[2]:
        raise LayerscopeError(
            f'"{pair}" is not a pair of languages. Give two different codes, such as de and en, '
            "each without a hyphen."
        )
    return match[1], match[2]


def _seed(written: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", written):
        raise LayerscopeError(f'The seed "{written}" is not a whole number from 0 up.')
    return int(written)


def _experiment(written: str) -> list[str]:
    if written not in map(str, EXPERIMENTS):
        raise LayerscopeError(f'There is no experiment "{written}". Choose from 1, 2, 3, 4.')
    return [f"{encoder}x{decoder}" for encoder, decoder in EXPERIMENTS[int(written)][1]]


def _expand(written: str, pairs: list[str], norms: list[str], seeds: list[int]) -> list[Cell]:
    """Expand 1-3x6 into three cells. A suffix like :pre, :en-fr or :seed1 fixes that choice."""
    depths, *fixed = written.split(":")
    match = re.fullmatch(f"{_RANGE}[x+]{_RANGE}", depths.lower())
    ends = [(int(match[n]), int(match[n + 1] or match[n])) for n in (1, 3)] if match else [(0, 0)]
    if not all(1 <= low <= high <= MAX_LAYERS for low, high in ends):
        raise LayerscopeError(
            f'The model "{written}" is not understood. Write encoder x decoder layers, each from '
            f"1 to {MAX_LAYERS}, such as 6x2 or 6+2, or 1-4x2 for a range."
        )
    for part in fixed:
        if part in NORMS:
            norms = [part]
        elif part.startswith("seed"):
            seeds = [_seed(part.removeprefix("seed"))]
        elif _PAIR.fullmatch(part):
            pairs = [part]
        else:
            raise LayerscopeError(f'In "{written}", "{part}" is not pre, post, seedN or a pair.')
    encoders, decoders = (range(low, high + 1) for low, high in ends)
    return [Cell(*values) for values in product(pairs, encoders, decoders, norms, seeds)]


def grid(
    written: Sequence[str],
    experiments: Sequence[str],
    pairs: Sequence[str],
    norms: Sequence[str],
    seeds: Sequence[str],
) -> list[Cell]:
    """List every cell that the settings ask for, each once, in order."""
    if wrong := [norm for norm in norms if norm not in NORMS]:
        raise LayerscopeError(f'The norm "{wrong[0]}" is unknown. Choose post, pre or both.')
    every = [*written, *(cell for number in experiments for cell in _experiment(number))]
    varied = list(pairs), list(norms), list(map(_seed, seeds))
    cells = sorted({cell for one in every for cell in _expand(one, *varied)})
    if not 0 < len(cells) <= MAX_CELLS:
        raise LayerscopeError(
            f"The sweep has {len(cells):,} models, and needs from 1 to {MAX_CELLS:,}. Change its "
            "depths, norms or seeds."
        )
    for cell in cells:
        languages(cell.pair)
    return cells
