"""What is exported of a look inside a cell."""

from collections.abc import Iterator

import pandas as pd

from ..layers.sentences import similarity
from ..view import Section
from . import sentences
from .charts import SCORES, by_layer, stack
from .result import InsideResult


def sections(result: InsideResult) -> Iterator[Section]:
    yield Section(
        "Layer by layer", sentences.summary(result), [by_layer(result, s) for s in SCORES]
    )
    for name, half in result.halves.items():
        figures = stack(result, name, "unbiased", "average")
        yield Section(name.capitalize(), [similarity(half, "unbiased")], figures)


def tables(result: InsideResult) -> dict[str, pd.DataFrame]:
    return {"layers": result.layers()}
