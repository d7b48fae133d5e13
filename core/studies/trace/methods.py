"""The methods paragraph of a trace."""

from collections.abc import Iterator

from ...models.lenses import SHARPNESS
from ...references import Citations
from .. import phrases
from .result import MARGIN, TraceResult

_PREDICTED = {
    "decoder": "the next token",
    "masked": "that token, with it hidden",
    "classifier": "the label of the text up to that token",
    "token classifier": "its label",
}


def data(result: TraceResult) -> str:
    fitted_on = result.manifest["input"]["name"]
    return (
        f"Data: “{result.settings.text}” in {result.model_name}, with lenses tested on {fitted_on}."
    )


def paragraph(result: TraceResult, cite: Citations) -> Iterator[str]:
    manifest, counts = result.manifest, result.facts["predictions"]
    text = phrases.corpus(manifest) if result.settings.corpus else "model-written everyday English"
    yield (
        f"We gave “{result.settings.text}” to {phrases.model(result.facts['model'])}, in "
        f"{phrases.precision(manifest)}."
    )
    if result.is_embedder:
        yield (
            "It embedded the text up to each token, with its default prompt if it has one. Each "
            f"vector was compared with the model's vectors of the {counts['words']:,} commonest "
            f"words of {text}, without function words, and of any word that we followed. The "
            f"cosines were standardised and multiplied by {SHARPNESS}, and a softmax gave each "
            "word's share. We treated these shares as the model's output, though it predicts no "
            "words. The logit lens passed each layer's states through the model's final "
            "normalisation, its pooling and any later modules."
        )
    else:
        yield (
            f"For each token, it predicted {_PREDICTED[result.kind]}. The logit lens passed each "
            "layer's state through the model's final normalisation and its head."
        )
    state, rows = ("vector", "spans of") if result.is_embedder else ("state", "predictions on")
    yield (
        f"The fitted lens, a closed-form relative of the tuned lens {cite('belrose2023')}, "
        f"first mapped the normalised {state} to the last layer's, by a ridge regression for each "
        f"layer, fitted to {counts['fitted']:,} {rows} {text}."
    )
    yield (
        "A lens's error was the KL divergence from the model's own output, over "
        f"{counts['scored']:,} {rows} held-out passages. Its baseline was the model's average "
        "output on the fitted text, and it counted as reliable in a layer if it beat that baseline."
    )
    if result.kind == "decoder":
        yield "The first position had no part in the fit or the test."
    yield (
        "We report the first layer from which the model's answer always came first under a "
        f"reliable lens, if the answer ended at least {100 * MARGIN:.0f} percentage points above "
        "the baseline. Each layer was also skipped in turn, for every token, with no other change."
    )
