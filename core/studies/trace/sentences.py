"""What a trace shows, in sentences computed from it."""

from math import floor, log10

from ...figures.captions import layers_named
from ...models.options import BLANK
from .result import TOP, TraceResult
from .settings import LENSES


def percent(probability: float) -> str:
    if probability < 1e-8:
        return "almost 0%"
    return f"{100 * probability:.{max(0, 1 - floor(log10(100.5 * probability)))}f}%"


def place(result: TraceResult, position: int) -> str:
    token = f"“{result.tokens['label'][position]}”"
    if result.tokens["is_blank"][position]:
        return "For the hidden word"
    if result.kind in ("classifier", "embedder") and position == result.positions[-1]:
        return "For the whole text"
    return {
        "decoder": f"After {token}",
        "masked": f"With {token} hidden",
        "classifier": f"For the text up to {token}",
        "embedder": f"For the text up to {token}",
        "token classifier": f"For {token}",
    }[result.kind]


def _verb(result: TraceResult) -> str:
    return "gives a vector nearest to" if result.is_embedder else "predicts"


def _said(result: TraceResult, position: int) -> str:
    own = result.answer(position)
    share = "" if result.is_embedder else f" ({percent(own['probability'])})"
    return f"“{own['label']}”{share}"


def answer(result: TraceResult, lens: str, position: int) -> str:
    opening, said = f"{place(result, position)}, {result.model_name}", _said(result, position)
    if (layer := result.settles(lens, position)) is None:
        cause = "no word stands out" if result.is_embedder else "is unsure"
        return f"{opening} {_verb(result)} {said}, but {cause}."
    since = f"from layer {layer} of {result.depth} onward"
    if layer == result.depth:
        since = f"only in the last of its {layer} layers" if layer > 1 else "in its one layer"
    return f"{opening} {_verb(result)} {said}, its top answer {since}."


def _top_labels(result: TraceResult, position: int) -> set[str]:
    top = result.likeliest("logit")
    return set(top["label"][(top["position"] == position) & (top["layer"] == result.depth)])


def _agreement(first: TraceResult, second: TraceResult) -> list[str]:
    """One token's answer does not speak for the others."""
    if len(first.positions) < 2 or not first.tokens["text"].equals(second.tokens["text"]):
        return []
    same = sum(first.answer(at)["label"] == second.answer(at)["label"] for at in first.positions)
    return [f"They agree at {same} of {len(first.positions)} tokens."]


def comparison(first: TraceResult, second: TraceResult, here: int, there: int) -> str:
    """Whether two traces end on the same answer, at these positions."""
    is_same = first.answer(here)["label"].casefold() == second.answer(there)["label"].casefold()
    verdict, where = "Same answer." if is_same else "Different answers.", place(first, here)
    one, other = f"{_verb(first)} {_said(first, here)}", f"{_verb(second)} {_said(second, there)}"
    if first.settings.text != second.settings.text or where != place(second, there):
        return (
            f"{verdict} First: {where}, {first.model_name} {one}. "
            f"Second: {place(second, there)}, {second.model_name} {other}."
        )
    names = ["the first model", "the second"]
    if first.depth != second.depth:
        names = [f"the {result.depth}-layer model" for result in (first, second)]
    said = f"{names[0]} {one}, and {names[1]} {other}"
    if not (first.is_embedder and second.is_embedder):
        return " ".join([f"{verdict} {where}, {said}.", *_agreement(first, second)])
    if is_same:
        said = f"both models give a vector nearest to {_said(first, here)}"
    shared = len(_top_labels(first, here) & _top_labels(second, there))
    return f"{verdict} {where}, {said}. They have {shared} of their {TOP} nearest words in common."


def on_nearest_words(result: TraceResult) -> list[str]:
    if not result.is_embedder:
        return []
    count, name = result.facts["predictions"]["words"], result.manifest["input"]["name"]
    return [
        f"An embedder predicts no words: these are the nearest to its vector, of {count:,} common "
        f"words in {name}. A word's share says how far it stands out. The shares add up to 100%."
    ]


def greyed(result: TraceResult, lens: str) -> list[str]:
    shares = result.reliability(lens)["share"][:-1]
    if not (layers := shares.index[shares <= 0].tolist()):
        return []
    return [
        f"Do not rely on the grey answers in {layers_named(layers)}. "
        f"There, the {LENSES[lens].lower()} does no better than ignoring the text."
    ]


def cautions(result: TraceResult) -> list[str]:
    text, found = result.settings.text, []
    letters = [one for one in text if one.isalpha()]
    if not result.settings.corpus and sum(map(str.isascii, letters)) < len(letters) / 2:
        found.append(
            "The lens was fitted and tested on English, so it may be less reliable here. The trace "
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
        return f"Skipping any one layer does not lower “{whole['label']}”."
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
    heading = "nearest words" if result.is_embedder else "likeliest"
    lines = [answer(result, lens, position), f"layer  reliable  {heading}, by the {lens} lens"]
    for layer, own in top[top["position"] == position].groupby("layer"):
        words = own["label"] + " " + own["probability"].map(percent)
        lines.append(f"{layer:>5}  {max(0, shares[layer]):>8.0%}  {'   '.join(words)}")
    return [
        *lines,
        "Reliable: at 100% the lens gives the model's output, and at 0% it does no better than "
        "ignoring the text.",
        *on_nearest_words(result),
        *greyed(result, lens),
        *cautions(result),
        *followed(result, lens, position),
        skipping(result, position, result.answer(position)["id"]),
    ]
