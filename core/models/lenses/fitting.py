"""The fitted lens, and how reliable it and the logit lens are on held-out text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

import numpy as np
import torch
from torch import Tensor

from ...arrays import Floats
from ...errors import LayerscopeError
from ...progress import Progress
from ..editing.ridge import ridge_with_bias
from .probes import Probe
from .reader import Reader

HELD_OUT_EVERY = 6
FIT_TOKENS = {
    "decoder": 8000,
    "token classifier": 8000,
    "masked": 20_000,
    "classifier": 16_000,
    "embedder": 16_000,
}
_MOST_SCORED, _FEWEST_PASSAGES, _ROWS_AT_ONCE = 600, 12, 200


@dataclass(frozen=True)
class Lenses:
    """The fitted lens adds `states @ weight.T + bias` to each layer but the last.

    `kl` and `same_top` are (fitted and logit, layers), against the model's own output. The best
    `constant` guess has the divergence `baseline`. `counts` are the fitted and scored predictions.
    `sample` has the last states over which the constant guess is the mean output.
    """

    weight: Floats
    bias: Floats
    kl: Floats
    same_top: Floats
    constant: Floats
    baseline: Floats
    counts: Floats
    sample: Floats = field(default_factory=lambda: np.empty(0))


def mapped(states: Tensor, weight: Floats, bias: Floats) -> Tensor:
    """The fitted lens's guess of the last state, from (layers, rows, width)."""
    change = states[:-1] @ torch.from_numpy(weight).mT + torch.from_numpy(bias)[:, None]
    return torch.cat([states[:-1] + change, states[-1:]])


def divergence(own: Tensor, other: Tensor) -> Tensor:
    """KL(own || other), in nats, for each row of log probabilities."""
    return (own.exp() * (own - other).nan_to_num()).sum(dim=-1).clamp(min=0)


def mean_output(reader: Reader, states: Tensor) -> Tensor:
    """The log of the mean probabilities, from (rows, width)."""
    totals = (reader.log_probabilities(rows).exp().sum(0) for rows in states.split(_ROWS_AT_ONCE))
    return (torch.stack(list(totals)).sum(0) / len(states)).clamp(min=1e-30).log()


def _probes(reader: Reader, passages: Sequence[list[int]], tokens: int) -> list[Probe]:
    """The passages take turns, until so many tokens are read."""
    generator = np.random.default_rng(0)
    turns = zip_longest(*(reader.prober.to_fit(ids, generator) for ids in passages))
    probes = []
    for probe in filter(None, chain.from_iterable(turns)):
        probes.append(probe)
        if (tokens := tokens - len(probe)) <= 0:
            break
    return probes


def _regression(states: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
    """It shrinks toward the logit lens. Each dimension is scaled, or the largest would decide."""
    scale = states.std(dim=0).clamp(min=1e-6)
    weight, bias = ridge_with_bias(states / scale, last - states)
    return weight / scale, bias


def fit(reader: Reader, texts: Sequence[str], progress: Progress) -> Lenses:
    model, budget = reader.model, FIT_TOKENS[reader.model.kind]
    passages = [ids for ids in reader.encode(texts) if (~reader.prober.is_added(ids)).sum() > 1]
    if len(passages) < _FEWEST_PASSAGES:
        raise LayerscopeError(
            f"A lens needs {_FEWEST_PASSAGES} passages of text or more, and this has "
            f"{len(passages)}. Give a longer corpus, or none."
        )
    held_out = passages[::HELD_OUT_EVERY]
    others = [ids for at, ids in enumerate(passages) if at % HELD_OUT_EVERY]
    progress("Fitting the lens, which takes a minute or two, once for each model", 0, 0)
    states = reader.states(_probes(reader, others, budget))
    width = states.shape[-1]
    weight = np.empty((model.depth - 1, width, width), np.float32)
    bias = np.empty(weight.shape[:2], np.float32)
    for at, own in enumerate(states[:-1]):
        weight[at], bias[at] = _regression(own, states[-1])
    some = states[-1, :: max(1, states.shape[1] // (2 * _MOST_SCORED))]
    constant = mean_output(reader, some)

    scored = reader.states(_probes(reader, held_out, budget // 4))
    scored = scored[:, np.random.default_rng(0).permutation(scored.shape[1])[:_MOST_SCORED]]
    sums, baseline = torch.zeros(2, 2, model.depth), 0.0
    for done, rows in enumerate(parts := scored.split(_ROWS_AT_ONCE, dim=1)):
        progress("Testing the lens on other text", done, len(parts))
        own = reader.log_probabilities(rows[-1])
        baseline += float(divergence(own, constant).sum())
        for lens, guesses in enumerate((mapped(rows, weight, bias), rows)):
            for at, guess in enumerate(guesses):
                found = reader.log_probabilities(guess) if at < model.depth - 1 else own
                sums[0, lens, at] += divergence(own, found).sum()
                sums[1, lens, at] += (found.argmax(dim=1) == own.argmax(dim=1)).sum()
    kl, same_top = (sums / scored.shape[1]).numpy()
    counts = np.array([states.shape[1], scored.shape[1]])
    mean = np.array(baseline / counts[1])
    return Lenses(weight, bias, kl, same_top, constant.numpy(), mean, counts, some.numpy())
