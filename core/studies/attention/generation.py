"""Continuing a prompt with a trained model.

This repeats the forward pass of `model` in NumPy. A few words take milliseconds, so the screen
answers at once and the app never imports torch.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.tokens import tokenise
from .result import AttentionResult
from .text import UNKNOWN

CANDIDATES = 10


@dataclass(frozen=True)
class Generated:
    """`attention` is (heads, query, key), over the last tokens that fit the model's window."""

    prompt: list[str]
    continuation: list[str]
    unknown: list[str]
    attention: Floats


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def forward(weights: Arrays, blocks: int, heads: int, ids: list[int]) -> tuple[Floats, Floats]:
    """The probability of each next word, and the attention: (all heads, query, key)."""

    def linear(name: str, x: Floats) -> Floats:
        return x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)

    def norm(name: str, x: Floats) -> Floats:
        scaled = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return scaled * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    x = weights["words.weight"][ids] + weights["positions.weight"][: len(ids)]
    attentions = []
    for block in (f"blocks.{n}" for n in range(blocks)):
        projected = linear(f"{block}.project", x).reshape(len(ids), 3, heads, -1)
        queries, keys, values = projected.transpose(1, 2, 0, 3)  # (heads, tokens, size) each
        scores = queries @ keys.transpose(0, 2, 1) / queries.shape[-1] ** 0.5
        attentions.append(_softmax(np.where(np.tri(len(ids), dtype=bool), scores, -np.inf)))
        mixed = (attentions[-1] @ values).transpose(1, 0, 2).reshape(x.shape)
        x = norm(f"{block}.first_norm", x + linear(f"{block}.merge", mixed))
        hidden = np.maximum(linear(f"{block}.widen", x), 0)
        x = norm(f"{block}.second_norm", x + linear(f"{block}.narrow", hidden))
    # The head's last entries each stand for a cluster of rarer words.
    head = _softmax(linear("output.head", x[-1]))
    clusters = sum(name.startswith("output.tail") for name in weights) // 2
    tails = [
        head[n - clusters]
        * _softmax(linear(f"output.tail.{n}.1", linear(f"output.tail.{n}.0", x[-1])))
        for n in range(clusters)
    ]
    return np.concatenate([head[: len(head) - clusters], *tails]), np.concatenate(attentions)


def generate(result: AttentionResult, prompt: str, count: int, seed: int) -> Generated:
    """Each word is drawn from the ten likeliest. The result must have its weights."""
    corpus, shape = result.corpus(), result.stored.manifest["architecture"]
    if corpus is None or not result.weights:
        raise LayerscopeError("This copy of the result has no weights. Run it with --recompute.")
    if not (tokens := tokenise(prompt)):
        raise LayerscopeError("The prompt has no word. Type one or two from the corpus.")
    numbers = {word: at + 1 for at, word in enumerate(corpus.types[: shape["vocabulary"] - 1])}
    ids = [numbers.get(token, UNKNOWN) for token in tokens]
    generator = np.random.default_rng(seed)

    def run() -> tuple[Floats, Floats]:
        return forward(result.weights, shape["blocks"], shape["heads"], ids[-shape["window"] :])

    for _ in range(count):
        known = run()[0][1:].astype(np.float64)
        best = np.argsort(-known)[:CANDIDATES]
        ids.append(1 + int(generator.choice(best, p=known[best] / known[best].sum())))
    continuation = [corpus.types[n - 1] for n in ids[len(tokens) :]]
    return Generated(tokens, continuation, [t for t in tokens if t not in numbers], run()[1])
