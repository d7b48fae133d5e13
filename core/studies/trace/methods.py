"""The methods paragraph of a trace."""

from collections.abc import Iterator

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
        f"{phrases.precision(manifest)}. For each token, it predicted {_PREDICTED[result.kind]}."
    )
    yield (
        "The logit lens passed each layer's state through the model's final normalisation and its "
        f"head. The fitted lens, a closed-form relative of the tuned lens {cite('belrose2023')}, "
        "first mapped the normalised state to the last layer's, by a ridge regression for each "
        f"layer, fitted to {counts['fitted']:,} predictions on {text}."
    )
    yield (
        "A lens's faithfulness was the KL divergence from the model's own output, over "
        f"{counts['scored']:,} predictions on held-out passages. Its baseline was a constant "
        "guess: the model's mean output on the fitted text."
    )
    if result.kind == "decoder":
        yield "The first position had no part in the fit or the test."
    yield (
        "An answer settled at the first layer from which it always led, under a lens that beat "
        f"the baseline, if its final probability was at least {MARGIN:.2f} above the constant "
        "guess's. Each layer was also skipped in turn, for every token, with no other change."
    )
