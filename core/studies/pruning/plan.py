"""What a search will read and try, worked out before any weights are downloaded."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import LayerscopeError
from ...inputs.corpus import Corpus
from ...inputs.tokens import written
from ...models import estimates
from ...models.checkpoints import Checkpoint
from .search import RANDOM_DRAWS, RETRIED
from .settings import PASSAGE_TOKENS, PruningSettings

_FEWEST_PASSAGES, _SHORTEST_PASSAGE = 8, 8
_SHARE_RUN_AGAIN = 0.65  # Of a whole pass, by a try that starts at the first dropped layer.


@dataclass(frozen=True)
class Texts:
    """Passages of up to `length` words each. No word of the corpus is in more than one."""

    calibration: list[str]
    held_out: list[str]
    length: int


def draw_passages(corpus: Corpus, sample: int, seed: int) -> Texts:
    """Cut the corpus into equal passages, and draw two sets. A short one gets shorter passages."""
    tokens, bounds = corpus.in_content_order()
    length = min(PASSAGE_TOKENS, min(sample, len(tokens) // 2) // _FEWEST_PASSAGES)
    if length < _SHORTEST_PASSAGE:
        raise LayerscopeError(
            f"{corpus.name} has {len(tokens):,} tokens, and measuring a loss needs at least "
            f"{2 * _FEWEST_PASSAGES * _SHORTEST_PASSAGE}. Give more text."
        )

    def passage(start: int) -> str:
        ends = bounds[(bounds > start) & (bounds < start + length)] - start
        documents = np.split(tokens[start : start + length], ends)
        return "\n".join(written([corpus.types[n] for n in own])[0] for own in documents)

    # Copies of a passage are drawn once, so that none is both calibration and held-out text.
    found: dict[str, None] = {}
    for number in np.random.default_rng(seed).permutation(len(tokens) // length):
        if len(found) == 2 * (sample // length):
            break
        found[passage(number * length)] = None
    if len(found) < 4:
        raise LayerscopeError(f"{corpus.name} only repeats one passage. Give more varied text.")
    texts = list(found)
    return Texts(texts[0::2], texts[1::2], length)


def most_to_drop(settings: PruningSettings, depth: int) -> int:
    most = settings.most or max(1, depth // 4)
    if depth < 2:
        raise LayerscopeError("The model has one layer, so none can go. Choose a deeper one.")
    if most >= depth:
        raise LayerscopeError(f"The model has {depth} layers. Give --most from 1 to {depth - 1}.")
    return most


def count_tries(depth: int, most: int) -> int:
    """At most: each layer alone, then for each number dropped the search, and the held-out text."""
    return 2 + depth + (most - 1) * (RETRIED + 3) + most * (5 + RANDOM_DRAWS)


def estimate(settings: PruningSettings, checkpoint: Checkpoint, texts: Texts) -> estimates.Estimate:
    from ...models import loading

    depth = loading.build_skeleton(checkpoint, True).config.get_text_config().num_hidden_layers
    tokens = len(texts.calibration) * texts.length
    passes = _SHARE_RUN_AGAIN * count_tries(depth, most_to_drop(settings, depth))
    found = estimates.estimate(checkpoint, round(passes * tokens), tokens, with_head=True)
    return replace(found, rows=tokens, unit="token")
