"""Continuing a prompt with a trained miniature GPT. Importing this module imports torch."""

from dataclasses import dataclass

import numpy as np
import torch

from ....arrays import Arrays, Floats
from ....errors import LayerscopeError
from ....inputs.text.tokens import normalise, tokenise
from ...result import cached_per_result
from ..counts.text import UNKNOWN
from ..result import AttentionResult
from .model import MiniatureGpt
from .plan import Architecture

TOP_K = 10


@dataclass(frozen=True)
class Generated:
    """`attention` is (heads, query, key), over the last tokens that fit the model's window."""

    prompt: list[str]
    continuation: list[str]
    unknown: list[str]
    attention: Floats


def load_model(shape: Architecture, weights: Arrays) -> MiniatureGpt:
    """Rebuild a model from its stored weights. Only an adaptive softmax has a tail."""
    softmax = "adaptive" if "output.tail.0.0.weight" in weights else "full"
    model = MiniatureGpt(shape, softmax, fixed=None)
    model.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return model.eval()


@cached_per_result
def generate(result: AttentionResult, prompt: str, count: int, seed: int) -> Generated:
    """Add `count` words to the prompt by top-k sampling. The unknown word is never drawn."""
    corpus, shape = result.corpus(), Architecture(**result.facts["architecture"])
    if corpus is None or not result.weights:
        raise LayerscopeError(
            "This stored result has no weights. Compute it again.", recompute=True
        )
    word_ids = {word: at + 1 for at, word in enumerate(corpus.types[: shape.vocabulary - 1])}
    typed = normalise(prompt.lower() if result.settings.fold_case else prompt)
    # An annotated corpus has tokens of its own, such as classe_ouvrière, which stay whole.
    parts = ([part] if part in word_ids else tokenise(part, "_" in part) for part in typed.split())
    if not (tokens := [token for part in parts for token in part]):
        raise LayerscopeError("The prompt has no word. Type one or two from the corpus.")
    ids = [word_ids.get(token, UNKNOWN) for token in tokens]
    model, generator = load_model(shape, result.weights), np.random.default_rng(seed)
    with torch.inference_mode():
        for _ in range(count):
            states, _ = model(torch.tensor([ids[-shape.window :]]))
            known = model.output.log_prob(states[:, -1])[0, 1:].double().exp().numpy()
            best = np.argsort(-known)[:TOP_K]
            ids.append(1 + int(generator.choice(best, p=known[best] / known[best].sum())))
        _, attention = model(torch.tensor([ids[-shape.window :]]))
    continuation = [corpus.types[n - 1] for n in ids[len(tokens) :]]
    unknown = [token for token in tokens if token not in word_ids]
    return Generated(tokens, continuation, unknown, attention[0].numpy())
