"""Questions that Ait Saada et al. leave open, answered from comparisons of models."""

from collections.abc import Iterator, Sequence

from ...models.loading.checkpoints import PRESETS, UNTRAINED
from ..claim import ANSWERED, Claim, Link
from .result import ComparisonResult

_BERT, _, _, _ROBERTA_LARGE = PRESETS[:4]
_RANDOM = UNTRAINED + _BERT
_DISTILBERT = "distilbert/distilbert-base-uncased"
_TUNED = f"{_DISTILBERT}-finetuned-sst-2-english"


def _largest_with(results: Sequence[ComparisonResult], *models: str) -> ComparisonResult | None:
    """Find the comparison with the most models among those that include these."""
    found = [result for result in results if {*models} <= {*result.models}]
    return min(found, key=lambda result: (-len(result.models), result.id), default=None)


def _link(result: ComparisonResult, *models: str) -> tuple[str, Link]:
    first, second = (str(result.models.index(model) + 1) for model in models)
    return "layers-compare", {"result": result.id, "first": first, "second": second}


def claims(results: Sequence[ComparisonResult]) -> Iterator[Claim]:
    if result := _largest_with(results, _BERT, _ROBERTA_LARGE, _RANDOM):
        sixth = result.similarity(_BERT, _ROBERTA_LARGE).T[6]
        random = result.similarity(_BERT, _RANDOM).max(axis=1)
        trained = result.similarity(_BERT, _ROBERTA_LARGE).max(axis=1)
        yield Claim(
            "Which layer of roberta-large corresponds to layer 6 of bert-base-cased?",
            ANSWERED,
            f"Layer {sixth.idxmax()}, with unbiased CKA {sixth.max():.2f}.",
            f"Of its other layers, {(sixth >= sixth.max() - 0.02).sum() - 1} come within 0.02. "
            f"The best layer of an untrained BERT reaches {random[6]:.2f}.",
            *_link(result, _BERT, _ROBERTA_LARGE),
        )
        yield Claim(
            "How much of BERT's structure is learned?",
            ANSWERED,
            "The same architecture with random weights matches its first layer with unbiased CKA "
            f"{random.iloc[0]:.2f}, and its last with {random.iloc[-1]:.2f}.",
            f"roberta-large matches them with {trained.iloc[0]:.2f} and {trained.iloc[-1]:.2f}; "
            "shuffled words give 0.",
            *_link(result, _BERT, _RANDOM),
        )
    if result := _largest_with(results, _DISTILBERT, _TUNED, _BERT):
        same = result.similarity(_DISTILBERT, _TUNED).to_numpy().diagonal()
        other = result.similarity(_DISTILBERT, _BERT).max(axis=1)
        yield Claim(
            "What did fine-tuning on SST-2 change in DistilBERT?",
            ANSWERED,
            f"Unbiased CKA of each layer, before and after: {', '.join(f'{v:.2f}' for v in same)}.",
            f"Another model, bert-base-cased, matches those layers with {other.min():.2f} to "
            f"{other.max():.2f}.",
            *_link(result, _DISTILBERT, _TUNED),
        )
