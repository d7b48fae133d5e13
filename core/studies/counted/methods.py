"""The methods paragraph of a trial of counted attention."""

from collections.abc import Iterator

from ...inputs.catalogue.entries import recorded_entry
from ...references import Citations
from ...wording import counted
from .. import phrases
from ..attention import methods as of_attention
from .result import CountedResult

_VARIANTS = {
    "learned": "learned, as usual",
    "started": "learned, with the logarithm of the association weights added to its scores",
    "association": "fixed to the association weights",
    "distance": "fixed to 1 / (1 + distance)",
    "uniform": "uniform",
    "counted": "fixed to 1 + the pair's count within the model's context",
}


def data(result: CountedResult) -> str:
    steps = counted(result.settings.steps or 0, "step")
    return f"Data: {phrases.corpus(result.manifest)}; a miniature GPT trained for {steps}."


def paragraph(result: CountedResult, cite: Citations) -> Iterator[str]:
    manifest, settings, source = result.manifest, result.settings, result.manifest["input"]
    yield (
        f"To test the proposal of {cite.in_text('vanni')} that counts can stand in for attention, "
        f"we trained one language model with {len(result.variants)} kinds of attention on the "
        f"corpus {phrases.corpus(manifest)}."
    )
    entry = recorded_entry(source)
    yield from phrases.credit(entry, cite)
    yield from phrases.preparation(result.repeat_settings, cite)
    vocabulary = f"a vocabulary of {min(settings.vocabulary - 1, source['types']):,} words"
    yield from of_attention.training(manifest, settings, vocabulary, cite)
    yield f"Attention was: {'; '.join(_VARIANTS[name] for name in result.variants)}."
    if result.has_association:
        yield (
            "An association weight was (observed + 5) / (expected + 5), from counts over the 5 "
            "preceding positions, times 1 / (1 + distance)."
        )
    yield (
        "Counts came from the training text alone, and fixed weights were scaled to sum to 1 over "
        "a token and those before it."
    )
    yield (
        f"Each kind was trained with seeds {phrases.listed(result.by_seed('perplexity').index)}, "
        "and a seed gave all of them the same initial weights and batches. Differences in held-out "
        "perplexity had 95% Student intervals, paired by seed; learned and uniform attention were "
        "the baselines."
    )
