"""Any study's result: opened, and as DataFrames and Altair charts."""

from typing import Any

import pandas as pd

from ..errors import LayerscopeError
from ..store import results
from ..store.results import StoredResult
from ..studies.ablation import views as inside
from ..studies.ablation.result import InsideResult
from ..studies.attention import views as attention
from ..studies.attention.result import AttentionResult
from ..studies.comparison import views as comparison
from ..studies.comparison.result import ComparisonResult
from ..studies.counted import views as counted
from ..studies.counted.result import CountedResult
from ..studies.depth import views as depth
from ..studies.depth.result import DepthResult
from ..studies.layers import views as layers
from ..studies.layers.result import LayersResult
from ..studies.view import Section, figures_in

Result = (
    LayersResult | ComparisonResult | AttentionResult | CountedResult | DepthResult | InsideResult
)
_STUDIES: dict[str, tuple[type[Result], Any]] = {
    "layers": (LayersResult, layers),
    "comparison": (ComparisonResult, comparison),
    "attention": (AttentionResult, attention),
    "counted": (CountedResult, counted),
    "depth": (DepthResult, depth),
    "inside": (InsideResult, inside),
}


def read(stored: StoredResult) -> Result:
    if stored.study not in _STUDIES:
        raise LayerscopeError(f'{stored.id} is of a study, "{stored.study}", unknown here.')
    return _STUDIES[stored.study][0](stored)


def open_result(result: str | Result) -> Result:
    """The result with an id from `list_results`. It needs no model."""
    return read(results.find(result)) if isinstance(result, str) else result


def sections(result: Result) -> list[Section]:
    return list(_STUDIES[result.stored.study][1].sections(result))


def all_tables(result: Result, drawn: list[Section]) -> dict[str, pd.DataFrame]:
    behind = {name: figure.table for name, figure in figures_in(drawn).items()}
    return behind | _STUDIES[result.stored.study][1].tables(result)


def tables(result: str | Result) -> dict[str, pd.DataFrame]:
    """Every table of a result or an id, by the name of its exported file."""
    opened = open_result(result)
    return all_tables(opened, sections(opened))


def charts(result: str | Result) -> dict[str, Any]:
    """Every figure of a result or an id as an Altair chart, by the name of its exported file."""
    figures = figures_in(sections(open_result(result)))
    return {name: figure.standalone_chart() for name, figure in figures.items()}
