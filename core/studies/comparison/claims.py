"""Questions that Ait Saada et al. leave open, answered from comparisons of models."""

from collections.abc import Iterator, Sequence

from ...models.loading.checkpoints import PRESETS, UNTRAINED
from ...wording import counted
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
        as_close = int((sixth >= sixth.max() - 0.02).sum()) - 1
        answer = "Most of it" if random.max() < trained.min() / 2 else "Part of it"
        yield Claim(
            "Which layer of roberta-large corresponds to layer 6 of bert-base-cased?",
            ANSWERED,
            f"Layer {sixth.idxmax()}, with unbiased CKA {sixth.max():.2f}.",
            f"It is almost as close (within 0.02) to {counted(as_close, 'other layer')}. "
            f"The closest layer of an untrained BERT reaches {random[6]:.2f}.",
            *_link(result, _BERT, _ROBERTA_LARGE),
        )
        yield Claim(
            "How much of BERT's structure is learned?",
            ANSWERED,
            f"{answer}. BERT's similarity to an untrained BERT (unbiased CKA) is "
            f"{random.iloc[0]:.2f} in its first layer, and {random.iloc[-1]:.2f} in its last.",
            f"Its similarity to another trained model, roberta-large, is {trained.iloc[0]:.2f} and "
            f"{trained.iloc[-1]:.2f}. Shuffled words give 0.",
            *_link(result, _BERT, _RANDOM),
        )
    if result := _largest_with(results, _DISTILBERT, _TUNED, _BERT):
        same = result.similarity(_DISTILBERT, _TUNED).to_numpy().diagonal()
        other = result.similarity(_DISTILBERT, _BERT).max(axis=1)
        yield Claim(
            f"What did fine-tuning on SST-2 change in DistilBERT, on the {result.unit}s of "
            f"{result.manifest['input']['name']}?",
            ANSWERED,
            f"Layer {same.argmin() + 1} of {len(same)} changed most: its similarity to the "
            f"original (unbiased CKA) is {same.min():.2f}. The others stay at "
            f"{sorted(same)[1]:.2f} or more.",
            "The original's layers have a similarity of "
            f"{other.min():.2f} to {other.max():.2f} to another model, bert-base-cased.",
            *_link(result, _DISTILBERT, _TUNED),
        )
