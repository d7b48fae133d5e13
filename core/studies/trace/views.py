"""The views of a trace, for its screen and its export."""

from collections.abc import Iterator

import pandas as pd

from ..view import View
from . import charts, sentences
from .result import TraceResult
from .settings import LENSES


def layer_for(result: TraceResult, lens: str, position: int) -> int:
    return result.settles(lens, position) or result.depth


def word_for(result: TraceResult, position: int) -> int:
    """The word that was last asked for, or else the model's answer."""
    return [result.answer(position)["id"], *result.facts["followed"].values()][-1]


def predictions(
    result: TraceResult, lens: str, position: int, layer: int, width: int = charts.WIDE
) -> View:
    return View(
        "Each layer's answer",
        [sentences.answer(result, lens, position)],
        [charts.grid(result, lens, position, layer, width)],
        [*sentences.greyed(result, lens), *sentences.cautions(result)],
        sentences.on_nearest_words(result),
    )


def one_token(result: TraceResult, lens: str, position: int, layer: int, word: int) -> View:
    attention = charts.attention(result, position, layer)
    return View(
        "One token",
        figures=[
            charts.likeliest(result, lens, position, layer),
            charts.course(result, lens, position, word),
            charts.skipping(result, position, word),
            *([attention] if attention else []),
            charts.reliability(result),
        ],
        notes=[
            *sentences.followed(result, lens, position, word),
            sentences.skipping(result, position, word),
            *([] if attention else ["This model's attention cannot be shown."]),
        ],
    )


def overview(result: TraceResult) -> View:
    lead = sentences.answer(result, "fitted", result.main_position)
    return View(result.title, [lead], [charts.for_home(result)])


def report(result: TraceResult) -> Iterator[View]:
    lens, position = result.settings.lens, result.main_position
    layer = layer_for(result, lens, position)
    yield predictions(result, lens, position, layer)
    yield one_token(result, lens, position, layer, word_for(result, position))


def tables(result: TraceResult) -> dict[str, pd.DataFrame]:
    return {f"top-five-{lens}": result.predictions(lens) for lens in LENSES}
