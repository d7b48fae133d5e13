"""Translating by beam search, of which greedy decoding is a beam of one."""

import torch
from torch import Tensor

from ...models.batching import by_tokens
from .model import Translator
from .vocabulary import END, PAD, START, UNKNOWN, Sentences
from .writer import Writer

# A batch's source pieces, padding included, times the beam and the model's width. The caches take
# about 12 bytes for each, in each layer. A sentence counts as a little longer than it is, since
# even the shortest needs room for its output.
_BATCH_VALUES, _GPU_BATCH_VALUES, _SPARE_PIECES = 2_100_000, 20_000_000, 8
_LENGTH_PENALTY = 0.6


def translate(model: Translator, sources: Sentences, beam: int, parts: int = 1) -> list[list[int]]:
    device = model.pieces.weight.device
    budget = _BATCH_VALUES if device.type == "cpu" else _GPU_BATCH_VALUES
    outputs: list[list[int]] = [[] for _ in sources.lengths]
    budget //= model.pieces.embedding_dim * beam * parts
    for batch in by_tokens(sources.lengths + _SPARE_PIECES, budget):
        source = torch.from_numpy(sources.padded(batch)).to(device)
        limits = (source != PAD).sum(1) * 3 // 2 + 10
        for at, output in zip(batch, search(model, source, limits, beam), strict=True):
            outputs[at] = output
    return outputs


def search(
    model: Translator, source: Tensor, limits: Tensor, beam: int, may_end: bool = True
) -> list[list[int]]:
    """Each sentence's best output of at most its limit, without the end piece.

    An output that has ended stays in the beam, at no further cost. A sentence leaves the batch once
    all its outputs have ended, and the best of them after the length penalty is taken.
    """
    device, count = source.device, len(source)
    writer = Writer(model, source, beam, int(limits.max()))
    waiting = torch.arange(count, device=device)
    ids = torch.full((count * beam, 1), START, device=device)
    scores = torch.full((count, beam), -torch.inf, device=device)
    scores[:, 0] = 0
    banned = torch.tensor([PAD, UNKNOWN, START] + ([] if may_end else [END]), device=device)
    found: list[list[int]] = [[] for _ in range(count)]
    while len(waiting):
        logits = writer.scores_after(ids[:, -1])
        scores, best = _extended(scores, logits, banned, ids)
        rows = best // logits.shape[1] + beam * torch.arange(len(waiting), device=device)[:, None]
        ids = torch.cat([ids[rows], best[..., None] % logits.shape[1]], dim=2)  # (waiting, beam, n)
        over = (_has_ended(ids) | scores.isinf()).all(1) | (ids.shape[2] > limits[waiting])
        if beam > 1 or over.any():
            winners = _winners(ids[over, :, 1:], scores[over])
            for at, output in zip(waiting[over].tolist(), winners, strict=True):
                found[at] = output
            staying = _closing_gaps(over)
            writer.keep(staying, rows[staying].flatten())
            waiting, scores, ids = waiting[staying], scores[staying], ids[staying]
        ids = ids.flatten(0, 1)
    return found


def _extended(scores: Tensor, logits: Tensor, banned: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
    """Each sentence's best scores, and their places among its beam's outputs times the pieces."""
    sentences, beam = scores.shape
    if beam == 1:  # No output is compared with another, and a softmax costs as much as the model.
        logits.index_fill_(1, banned, -torch.inf)
        if logits.is_cpu:  # NumPy's takes a tenth of the time.
            return scores, torch.from_numpy(logits.numpy().argmax(1, keepdims=True))
        return scores, logits.argmax(1, keepdim=True)
    logs, ended = logits.log_softmax(-1).index_fill_(1, banned, -torch.inf), _has_ended(ids)
    logs[ended] = -torch.inf
    logs[ended, PAD] = 0
    return logs.add_(scores.view(-1, 1)).view(sentences, -1).topk(beam)


def _has_ended(ids: Tensor) -> Tensor:
    return (ids[..., -1] == END) | (ids[..., -1] == PAD)


def _winners(ids: Tensor, scores: Tensor) -> list[list[int]]:
    best = (scores / ((5 + (ids != PAD).sum(2)) / 6) ** _LENGTH_PENALTY).argmax(1)
    outputs = ids[torch.arange(len(ids), device=ids.device), best].tolist()
    return [[piece for piece in output if piece not in (END, PAD)] for output in outputs]


def _closing_gaps(over: Tensor) -> Tensor:
    """The sentences that stay. The last fill the gaps, so that the others' caches lie still."""
    staying = (~over).nonzero()[:, 0]
    order, count = torch.arange(len(staying), device=over.device), len(staying)
    order[over[:count]] = staying[staying >= count]
    return order
