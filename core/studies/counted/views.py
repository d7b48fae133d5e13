"""What is exported of a trial of counted attention."""

from collections.abc import Iterator

import pandas as pd

from ..view import Section
from . import sentences
from .charts import learning_curves, spread
from .result import CountedResult


def sections(result: CountedResult) -> Iterator[Section]:
    yield Section(
        "Counted attention",
        [sentences.against_learned(result), sentences.against_controls(result)],
        [spread(result, "perplexity"), spread(result, "seconds"), learning_curves(result)],
        sentences.table(result),
    )


def tables(result: CountedResult) -> dict[str, pd.DataFrame]:
    return {"runs": result.runs()}
