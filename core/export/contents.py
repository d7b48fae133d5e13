"""Any study's result as DataFrames and Altair charts."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..studies.registry import STUDIES, open_result
from ..studies.result import Result
from ..studies.view import View, figures_in
from ..studies.write_up import with_full_caption


def report_views(result: Result[Any]) -> list[View]:
    """The views of the study's screens, at their default choices, with each figure once."""
    views: list[View] = []
    for view in STUDIES[result.stored.study].module("views").report(result):
        earlier = figures_in(views)
        new = [with_full_caption(result, one) for one in view.figures if one.name not in earlier]
        views.append(replace(view, figures=new))
    return views


def all_tables(result: Result[Any], views: list[View]) -> dict[str, pd.DataFrame]:
    """The table behind each figure, and the study's other tables."""
    found = {name: figure.table for name, figure in figures_in(views).items()}
    found |= STUDIES[result.stored.study].module("views").tables(result)
    return {name: table.copy(deep=False) for name, table in found.items()}


def tables(result: str | Result[Any]) -> dict[str, pd.DataFrame]:
    """Return every table of a result or an id, by the name of its exported file."""
    opened = open_result(result)
    return all_tables(opened, report_views(opened))


def charts(result: str | Result[Any]) -> dict[str, Any]:
    """Return every figure of a result or an id as an Altair chart, by its exported file's name."""
    figures = figures_in(report_views(open_result(result)))
    return {name: figure.standalone_chart() for name, figure in figures.items()}
