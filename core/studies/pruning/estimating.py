"""What a search will read and try, worked out before any weights are downloaded."""

from dataclasses import replace

from ...errors import LayerscopeError
from ...models import estimates
from ...models.loading.checkpoints import Checkpoint
from .passages import Texts
from .search import RANDOM_DRAWS, RETRIED
from .settings import PruningSettings

_SHARE_RUN_AGAIN = 0.65  # Of a whole pass, by a try that starts at the first dropped layer.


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
    from ...models.loading import networks

    depth = networks.build_skeleton(checkpoint, True).config.get_text_config().num_hidden_layers
    tokens = texts.size
    passes = _SHARE_RUN_AGAIN * count_tries(depth, most_to_drop(settings, depth))
    found = estimates.estimate(checkpoint, round(passes * tokens), tokens, with_head=True)
    return replace(found, rows=tokens, unit="token")
