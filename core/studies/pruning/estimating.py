"""What a search will read and try, worked out before any weights are downloaded."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import LayerscopeError
from ...inputs.items.item_set import ItemSet
from ...models import estimates
from ...models.loading import networks
from ...models.loading.checkpoints import Checkpoint
from ...models.options import DISTILLING
from ...tasks.accuracy import label_numbers
from .drawing import size_of
from .reading import Reading
from .search import RANDOM_DRAWS, RETRIED, SEARCH_SHARE, count_tries
from .settings import LANGUAGE_MODELS, PruningSettings

_SHARE_RUN_AGAIN = 0.6  # Of a whole pass, by a try that starts at the first dropped layer.
_TOKENS_TO_A_WORD = 1.15
_PASSES_TO_A_STEP = 1.5  # The original's, and the small one's forward and backward, in bfloat16.


def depth_of(checkpoint: Checkpoint) -> int:
    return networks.build_skeleton(checkpoint).config.get_text_config().num_hidden_layers


def require_known_labels(checkpoint: Checkpoint, kind: str, test: ItemSet) -> None:
    """Refuse a classifier's test that has labels which it never gives."""
    if "classifier" in kind:
        known = networks.build_skeleton(checkpoint).config.id2label
        label_numbers(test, [known[number] for number in sorted(known)])


def estimate(
    settings: PruningSettings,
    checkpoint: Checkpoint,
    stock: Sequence[Checkpoint],
    reading: Reading,
) -> list[estimates.Estimate]:
    """Also refuses stock models of another kind."""
    kind, texts = networks.kind_of(checkpoint), reading.texts
    for other in stock:
        if (other_kind := networks.kind_of(other)) != kind:
            raise LayerscopeError(
                f'"{other.name}" is of another kind than the model ({other_kind}, and not {kind}), '
                "so the two cannot be compared.",
                against=None,
            )
    depth = depth_of(checkpoint)
    most, is_language_model = settings.most_of(depth, kind), kind in LANGUAGE_MODELS
    calibration, repair = size_of(texts.calibration), size_of(texts.repair) * settings.repair
    scored = size_of([*texts.held_out, *reading.general])
    if test := reading.test:
        require_known_labels(checkpoint, kind, test)
        readings = 10 if kind == "reranker" and test.task == "retrieval" else 1
        by_item = sum(max(1, len(getattr(item, "choices", ()))) for item in test.items)
        scored += estimates.count_tokens(test.items) * readings * by_item // len(test.items)
    tries = (
        calibration * (depth + (RETRIED + 3) * most)
        + (calibration + SEARCH_SHARE * repair) * count_tries(depth, most)
        + (repair + 2 * scored + is_language_model * calibration * (4 + RANDOM_DRAWS)) * most
    )
    steps = min(
        DISTILLING.steps * DISTILLING.batch_tokens, DISTILLING.epochs * size_of(texts.training)
    )
    tokens = _SHARE_RUN_AGAIN * tries + scored + _PASSES_TO_A_STEP * steps * bool(settings.distil)
    found = estimates.estimate(
        checkpoint, round(_TOKENS_TO_A_WORD * tokens), with_head=is_language_model
    )
    # A trained weight has a gradient, two moments and a best copy.
    found = replace(found, model=found.model * (5 if settings.distil else 1))
    return [found, *(estimates.estimate(one, scored, with_head=is_language_model) for one in stock)]
