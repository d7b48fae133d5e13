"""What the papers leave open, answered from our results. The keys of `ANSWERS` are the studies."""

from collections.abc import Iterator, Sequence

from ..export.contents import Result
from ..models.checkpoints import PRESETS, UNTRAINED
from .ablation import sentences as inside_findings
from .ablation.result import InsideResult
from .attention.result import AttentionResult
from .attention.settings import WINDOWS
from .claim import ANSWERED, Claim, untested
from .comparison.result import ComparisonResult
from .counted import sentences as counted_findings
from .counted.result import CountedResult
from .depth.verdicts import FAILS, HOLDS, NOISE

_BERT, _, _, _ROBERTA_LARGE = PRESETS[:4]
_RANDOM = UNTRAINED + _BERT
_DISTILBERT = "distilbert/distilbert-base-uncased"
_TUNED = f"{_DISTILBERT}-finetuned-sst-2-english"


def _holding(results: Sequence[Result], *models: str) -> list[ComparisonResult]:
    """The comparison with the most models among those that have these, if there is one."""
    found = [r for r in results if isinstance(r, ComparisonResult) and {*models} <= {*r.models}]
    return sorted(found, key=lambda result: (-len(result.models), result.id))[:1]


def _comparing(says: str, ours: str, control: str, result: ComparisonResult, *models: str) -> Claim:
    first, second = (str(result.models.index(model) + 1) for model in models)
    view: dict[str, str | list[str]] = {"result": result.id, "first": first, "second": second}
    return Claim(says, ANSWERED, ours, control, "layers-compare", view)


def _layers(results: Sequence[Result]) -> Iterator[Claim]:
    for result in _holding(results, _BERT, _ROBERTA_LARGE, _RANDOM):
        sixth = result.similarity(_BERT, _ROBERTA_LARGE).T[6]
        random = result.similarity(_BERT, _RANDOM).max(axis=1)
        trained = result.similarity(_BERT, _ROBERTA_LARGE).max(axis=1)
        yield _comparing(
            "Which layer of roberta-large corresponds to layer 6 of bert-base-cased?",
            f"Layer {sixth.idxmax()}, with unbiased CKA {sixth.max():.2f}. Other layers "
            f"that come within 0.02 of it: {(sixth >= sixth.max() - 0.02).sum() - 1}.",
            f"The best layer of an untrained BERT reaches {random[6]:.2f}.",
            *(result, _BERT, _ROBERTA_LARGE),
        )
        yield _comparing(
            "How much of BERT's structure is learned?",
            f"The same architecture with random weights matches its first layer at "
            f"{random.iloc[0]:.2f}, and its last at {random.iloc[-1]:.2f}.",
            f"roberta-large matches them at {trained.iloc[0]:.2f} and {trained.iloc[-1]:.2f}; "
            "shuffled words at 0.",
            *(result, _BERT, _RANDOM),
        )
    for result in _holding(results, _DISTILBERT, _TUNED, _BERT):
        same = result.similarity(_DISTILBERT, _TUNED).to_numpy().diagonal()
        other = result.similarity(_DISTILBERT, _BERT).max(axis=1)
        yield _comparing(
            "What did fine-tuning on SST-2 change in DistilBERT?",
            f"Each layer against its former self: {', '.join(f'{v:.2f}' for v in same)}.",
            f"Another model, bert-base-cased, matches them at {other.min():.2f} to "
            f"{other.max():.2f}.",
            *(result, _DISTILBERT, _TUNED),
        )


def _attention(results: Sequence[Result]) -> Iterator[Claim]:
    says = "Counts of co-occurrence could replace learned attention (suggested, and not tried)."
    trials = [result for result in results if isinstance(result, CountedResult)]
    if trials:
        trial = max(trials, key=lambda result: result.stored.manifest["input"]["tokens"])
        gap, margin = trial.difference("counted", "learned")
        yield Claim(
            says,
            NOISE if abs(gap) <= margin else FAILS if gap > 0 else HOLDS,
            counted_findings.against_learned(trial),
            counted_findings.against_controls(trial),
            "attention-counted",
            {"result": trial.id},
        )
    else:
        yield untested(says, "a trial of counted attention")
    for result in results:
        if isinstance(result, AttentionResult) and result.model:
            words = range(result.top)
            table = result.correlations(words, "residual")
            window = WINDOWS[table["attention"].fillna(-1).to_numpy().argmax()]
            heads = result.head_table(words, "residual", window)["r"]
            yield Claim(
                f"Does a pretrained model's attention follow co-occurrence? ({result.title})",
                ANSWERED,
                f"With frequency removed, all heads together reach r = "
                f"{table['attention'].max():.2f}, at window {window}. Single heads run from "
                f"{heads.min():.2f} to {heads.max():.2f}.",
                f"Untrained, it gives {table['untrained'][window]:.2f} there, and at best "
                f"{table['untrained'].max():.2f}.",
                "attention-heads",
                {"result": result.id, "window": str(window)},
            )


def _depth(results: Sequence[Result]) -> Iterator[Claim]:
    looks = [result for result in results if isinstance(result, InsideResult)]
    for result in sorted(looks, key=lambda result: result.title):
        yield Claim(
            f"Are the extra layers redundant, or did they fail to train? ({result.title})",
            ANSWERED,
            inside_findings.idle_layers(result),
            inside_findings.likeness(result),
            "depth-inside",
            {"result": result.id},
        )


ANSWERS = {"layers": _layers, "attention": _attention, "depth": _depth}
