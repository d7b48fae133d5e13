"""What a trace shows, in sentences computed from it."""

from math import floor, log10

from ...figures.captions import layers_named
from ...models.options import BLANK
from .result import MARGIN, TraceResult
from .settings import LENSES


def percent(probability: float) -> str:
    if probability < 1e-8:
        return "almost 0%"
    return f"{100 * probability:.{max(0, 1 - floor(log10(100.5 * probability)))}f}%"


def place(result: TraceResult, position: int) -> str:
    token = f"“{result.tokens['label'][position]}”"
    if result.tokens["is_blank"][position]:
        return "For the hidden word"
    if result.kind == "classifier" and position == result.positions[-1]:
        return "For the whole text"
    return {
        "decoder": f"After {token}",
        "masked": f"With {token} hidden",
        "classifier": f"For the text up to {token}",
        "embedder": f"For the text up to {token}",
        "token classifier": f"For {token}",
    }[result.kind]


def answer(result: TraceResult, lens: str, position: int) -> str:
    own, opening = result.answer(position), f"{place(result, position)}, {result.model_name}"
    said = f"“{own['label']}” ({percent(own['probability'])}"
    if (layer := result.settles(lens, position)) is None:
        return (
            f"{opening} is unsure, so no answer settles. Its likeliest, {said}), is less than "
            f"{100 * MARGIN:.0f} points above a blind guess ({percent(own['baseline'])})."
        )
    return f"{opening} predicts {said}). That answer settles at layer {layer} of {result.depth}."


def greyed(result: TraceResult, lens: str) -> list[str]:
    shares = result.reliability(lens)["share"][:-1]
    if not (layers := shares.index[shares <= 0].tolist()):
        return []
    return [
        f"In {layers_named(layers)}, the {LENSES[lens].lower()} is no closer to the output of "
        f"{result.model_name} than a blind guess, which ignores the text. Those readings are grey: "
        "do not rely on them."
    ]


def cautions(result: TraceResult) -> list[str]:
    text, found = result.settings.text, []
    letters = [one for one in text if one.isalpha()]
    if not result.settings.corpus and sum(map(str.isascii, letters)) < len(letters) / 2:
        found.append(
            "The lens was fitted and tested on English, so it may be less faithful here. The trace "
            "command can fit one on your own corpus."
        )
    if result.kind != "masked" and (BLANK in text or "[MASK]" in text):
        found.append(f"Only a masked model fills in a blank. {result.model_name} reads it as text.")
    return found


def skipping(result: TraceResult, position: int, word: int) -> str:
    whole = result.course("logit", position, word).iloc[-1]
    without = result.course("skipped", position, word)["probability"]
    lowest = without[without < whole["probability"]].nsmallest(2).items()
    if not (falls := [f"to {percent(own)} without layer {layer}" for layer, own in lowest]):
        return f"No layer's absence makes “{whole['label']}” less likely."
    return (
        f"Skipping a layer lowers “{whole['label']}” from {percent(whole['probability'])} "
        f"{', and '.join(falls)}. No other layer lowers it more."
    )


def followed(result: TraceResult, lens: str, position: int, only: int | None = None) -> list[str]:
    """On each word that was asked for, or `only` one. It is followed by its first token."""
    lines = []
    for word, token in result.facts["followed"].items():
        if only not in (None, token):
            continue
        course = result.course(lens, position, token)
        last, best = (
            course.iloc[-1],
            course["rank"][result.is_reliable(lens, position)].nsmallest(1),
        )
        part = (
            ""
            if last["label"].casefold() == word.strip().casefold()
            else f", as “{last['label']}”,"
        )
        lines.append(
            f"“{word}”{part} ends at rank {last['rank']:,} ({percent(last['probability'])}). Its "
            f"best rank is {best.iloc[0]:,}, in layer {best.index[0]}."
        )
    return lines


def summary(result: TraceResult) -> list[str]:
    lens, position = result.settings.lens, result.main_position
    top, shares = result.likeliest(lens, 3), result.reliability(lens)["share"]
    lines = [answer(result, lens, position), f"layer  faithful  likeliest, by the {lens} lens"]
    for layer, own in top[top["position"] == position].groupby("layer"):
        words = own["label"] + " " + own["probability"].map(percent)
        lines.append(f"{layer:>5}  {max(0, shares[layer]):>8.0%}  {'   '.join(words)}")
    return [
        *lines,
        "Faithful, on other text: 100% is the model's own output, and 0% is a blind guess.",
        *greyed(result, lens),
        *cautions(result),
        *followed(result, lens, position),
        skipping(result, position, result.answer(position)["id"]),
    ]
