"""The view of a trial of counted attention, for its screen and its export."""

import pandas as pd

from ..view import View
from . import sentences
from .charts import learning_curves, spread
from .result import CountedResult


def variants(result: CountedResult) -> View:
    return View(
        "Counted attention",
        [sentences.against_learned(result)],
        [spread(result, "perplexity"), spread(result, "seconds"), learning_curves(result)],
        notes=sentences.details(result),
        table=sentences.table(result),
    )


def report(result: CountedResult) -> list[View]:
    return [variants(result)]


def tables(result: CountedResult) -> dict[str, pd.DataFrame]:
    return {"runs": result.runs()}
