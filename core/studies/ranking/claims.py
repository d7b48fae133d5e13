"""Questions that Ait Saada et al. leave open, answered from rankings on public data."""

from collections.abc import Iterator, Sequence

from ..claim import ANSWERED, Claim
from . import sentences
from .result import RankingResult

_QUESTIONS = {
    "banking77": "a bank's customer questions, by intent",
    "xquad": "questions and the paragraphs that answer them",
    "stsb": "sentences, to tell how alike they are",
    "yahoo-questions": "Yahoo questions, by topic",
}


def claims(results: Sequence[RankingResult]) -> Iterator[Claim]:
    for name, texts in _QUESTIONS.items():
        found = [result for result in results if result.settings.words == name]
        if result := min(found, key=lambda one: (-len(one.names), one.id), default=None):
            yield Claim(
                f"Which of {len(result.names)} models, and which layer, should embed {texts}?",
                ANSWERED,
                sentences.advice(result),
                sentences.baselines(result),
                "ranking-models",
                {"result": result.id},
            )
            if name == "yahoo-questions":
                yield _earlier_against_last(result)


def _half_way_shortfall(result: RankingResult, model: int) -> float:
    own = result.candidates.query("model == @model and form == 'standardised'")
    by_layer = own.groupby("layer")["uncorrected"].max().to_numpy()
    return 100 * (by_layer[-1] - by_layer[(len(by_layer) - 1) // 2])


def _earlier_against_last(result: RankingResult) -> Claim:
    half_way = [_half_way_shortfall(result, at) for at in range(len(result.names))]
    return Claim(
        "Do middle layers beat the last, on whole texts?",
        ANSWERED,
        " ".join(sentences.earlier_against_last(result)),
        "Each layer has its best pooling, chosen on other rows. The layer half way up is "
        f"{min(half_way):.1f} to {max(half_way):.1f} "
        "points below the last.",
        "ranking-models",
        {"result": result.id, "details": "True", "see": "layers"},
    )
