"""What a trace shows, in sentences computed from it."""

from ...figures.captions import layers_named
from .result import TraceResult
from .settings import LENSES


def percent(probability: float) -> str:
    if probability < 0.00005:
        return "under 0.01%"
    return f"{probability:.{0 if probability >= 0.095 else 1 if probability >= 0.0095 else 2}%}"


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
        "token classifier": f"For {token}",
    }[result.kind]


def answer(result: TraceResult, lens: str, position: int) -> str:
    own, opening = result.answer(position), f"{place(result, position)}, {result.model_name}"
    said = f"“{own['label']}” ({percent(own['probability'])}"
    if (layer := result.settles(lens, position)) is None:
        return (
            f"{opening} has no clear answer, so none settles. Its likeliest is {said}; a constant "
            f"guess gives it {percent(own['baseline'])})."
        )
    return f"{opening} predicts {said}). That answer settles at layer {layer} of {result.depth}."


def greyed(result: TraceResult, lens: str) -> list[str]:
    shares = result.faithfulness(lens)["share"][:-1]
    if not (layers := shares.index[shares <= 0].tolist()):
        return []
    return [
        f"In {layers_named(layers)}, the {LENSES[lens].lower()} is no closer to the output of "
        f"{result.model_name} than a constant guess. Those readings are grey: do not rely on them."
    ]


def skipping(result: TraceResult, position: int, word: int) -> str:
    whole = result.course("logit", position, word).iloc[-1]
    without = result.course("skipped", position, word)["probability"]
    lowest = without[without < whole["probability"]].nsmallest(2).items()
    if not (falls := [f"to {percent(own)} without layer {layer}" for layer, own in lowest]):
        return f"No layer's absence makes “{whole['label']}” less likely."
    return (
        f"The layers that “{whole['label']}” needs most: from {percent(whole['probability'])}, its "
        f"probability falls {', and '.join(falls)}."
    )


def followed(result: TraceResult, lens: str, position: int) -> list[str]:
    """A word of several tokens is followed by its first."""
    lines = []
    for word, token in result.facts["followed"].items():
        course = result.course(lens, position, token)
        last, best = (
            course.iloc[-1],
            course["rank"][result.is_faithful(lens, position)].nsmallest(1),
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
    top, shares = result.likeliest(lens, 3), result.faithfulness(lens)["share"]
    lines = [answer(result, lens, position), f"layer  faithful  likeliest, by the {lens} lens"]
    for layer, own in top[top["position"] == position].groupby("layer"):
        words = own["label"] + " " + own["probability"].map(percent)
        lines.append(f"{layer:>5}  {max(0, shares[layer]):>8.0%}  {'   '.join(words)}")
    return [
        *lines,
        "Faithful: 100% is the model's own output on other text, and 0% is a constant guess.",
        *greyed(result, lens),
        *followed(result, lens, position),
        skipping(result, position, result.answer(position)["id"]),
    ]
