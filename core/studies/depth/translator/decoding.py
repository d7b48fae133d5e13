"""Translating by beam search. Greedy decoding is a beam of one."""

from collections.abc import Iterator
from typing import cast

import torch
from torch import Tensor

from ....models.running.batching import by_tokens
from .cache import KeyValueCache
from .model import Layer, Translator, padding_mask
from .vocabulary import END, PAD, START, UNKNOWN, Sentences

# A batch's budget: its source tokens, padding included, times the beam and the model's width. The
# cache takes up to 20 bytes for each, in each layer. A sentence counts as a few tokens longer than
# it is, since even the shortest needs room for its translation.
_CPU_BUDGET, _GPU_BUDGET, _EXTRA_TOKENS = 2_100_000, 20_000_000, 8
_CPU_CHUNK_SENTENCES = 100
_LENGTH_PENALTY = 0.6


def translate(model: Translator, sources: Sentences, beam: int, parts: int = 1) -> list[list[int]]:
    """Translate in batches of similar length. `parts` divides the batch size, to save memory."""
    budget = _CPU_BUDGET if model.device.type == "cpu" else _GPU_BUDGET
    budget //= model.recipe.width * beam * parts
    outputs: list[list[int]] = [[] for _ in sources.lengths]
    for batch in by_tokens(sources.lengths + _EXTRA_TOKENS, budget):
        source = torch.from_numpy(sources.padded(batch)).to(model.device)
        limits = (source != PAD).sum(1) * 3 // 2 + 10
        for at, output in zip(batch, beam_search(model, source, limits, beam), strict=True):
            outputs[at] = output
    return outputs


def encode_in_chunks(model: Translator, source: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """Yield rows and their encoder states. A chunk fits a CPU's cache, and needs less padding."""
    size = _CPU_CHUNK_SENTENCES if source.is_cpu else len(source)
    for first in range(0, len(source), size):
        rows = slice(first, first + size)
        longest = int((source[rows] != PAD).sum(1).max())
        yield rows, model.encode(source[rows, :longest])


def start_cache(model: Translator, source: Tensor, beam: int, max_length: int) -> KeyValueCache:
    """Encode the source, and cache its keys and values for each decoder layer."""
    heads, size = model.recipe.heads, model.recipe.width // model.recipe.heads
    shape = (len(model.decoder), 2, len(source), heads, source.shape[1], size)
    cached = torch.zeros(shape, device=model.device)
    for rows, encoded in encode_in_chunks(model, source):
        for layer, (keys, values) in zip(model.decoder, cached[:, :, rows], strict=True):
            k, v = cast(Layer, layer).cross_attn.kv_proj.by_head(encoded)
            keys[:, :, : k.shape[2]], values[:, :, : k.shape[2]] = k, v
    return KeyValueCache(cached, padding_mask(source), model.positions(max_length), beam)


def beam_search(
    model: Translator, source: Tensor, limits: Tensor, beam: int, may_end: bool = True
) -> list[list[int]]:
    """Find each sentence's best translation of at most its limit in tokens, without END.

    A finished hypothesis stays in the beam with its score unchanged. A sentence leaves the batch
    once all its hypotheses have finished, and the best of them after the length penalty is taken.
    """
    device, count = source.device, len(source)
    cache = start_cache(model, source, beam, int(limits.max()))
    to_logits = model.embedding.weight.T.contiguous()  # A much faster matmul when rows are few.
    active = torch.arange(count, device=device)
    ids = torch.full((count * beam, 1), START, device=device)  # (hypotheses, tokens)
    scores = torch.full((count, beam), -torch.inf, device=device)
    scores[:, 0] = 0
    banned = torch.tensor([PAD, UNKNOWN, START] + ([] if may_end else [END]), device=device)
    outputs: list[list[int]] = [[] for _ in range(count)]
    while len(active):
        logits = model.decode_step(ids[:, -1:], cache) @ to_logits  # (hypotheses, subwords)
        scores, best = _extend(scores, logits, banned, ids)  # (active, beam) each
        parents = best // logits.shape[1] + beam * torch.arange(len(active), device=device)[:, None]
        ids = torch.cat([ids[parents], best[..., None] % logits.shape[1]], dim=2)
        done = (_has_ended(ids) | scores.isinf()).all(1) | (ids.shape[2] > limits[active])
        if beam > 1 or done.any():
            winners = _best_hypotheses(ids[done, :, 1:], scores[done])
            for at, output in zip(active[done].tolist(), winners, strict=True):
                outputs[at] = output
            remaining = _remaining(done)
            cache.select(remaining, parents[remaining].flatten())
            active, scores, ids = active[remaining], scores[remaining], ids[remaining]
        ids = ids.flatten(0, 1)
    return outputs


def _extend(scores: Tensor, logits: Tensor, banned: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
    """Find each sentence's best extensions: their scores, and indices into (beam x subwords)."""
    sentences, beam = scores.shape
    if beam == 1:  # Greedy decoding needs no scores, and a softmax costs as much as the model.
        logits.index_fill_(1, banned, -torch.inf)
        if logits.is_cpu:  # NumPy's argmax takes a tenth of the time.
            return scores, torch.from_numpy(logits.numpy().argmax(1, keepdims=True))
        return scores, logits.argmax(1, keepdim=True)
    log_probs, ended = logits.log_softmax(-1).index_fill_(1, banned, -torch.inf), _has_ended(ids)
    log_probs[ended] = -torch.inf
    log_probs[ended, PAD] = 0
    return log_probs.add_(scores.view(-1, 1)).view(sentences, -1).topk(beam)


def _has_ended(ids: Tensor) -> Tensor:
    return (ids[..., -1] == END) | (ids[..., -1] == PAD)


def _best_hypotheses(ids: Tensor, scores: Tensor) -> list[list[int]]:
    best = (scores / ((5 + (ids != PAD).sum(2)) / 6) ** _LENGTH_PENALTY).argmax(1)
    outputs = ids[torch.arange(len(ids), device=ids.device), best].tolist()
    return [[token for token in output if token not in (END, PAD)] for output in outputs]


def _remaining(done: Tensor) -> Tensor:
    """List the unfinished sentences. The last fill the gaps, so that few cache rows move."""
    remaining = (~done).nonzero()[:, 0]
    order, count = torch.arange(len(remaining), device=done.device), len(remaining)
    order[done[:count]] = remaining[remaining >= count]
    return order
