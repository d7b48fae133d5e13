"""A chart with the table behind it, and the formats in which it is shown or downloaded."""

import json
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any

import altair as alt
import pandas as pd

from . import converting
from .fonts import missing_font_warnings

IMAGE_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
PICK = "pick"
"""The name of the selection through which a chart reports a click."""
ZOOM = "zoom"
"""The name of the interval selection, bound to the scales, that lets a chart be zoomed."""
Ranges = dict[str, list[float]]
"""A zoom: the lowest and highest value in view, for the field on each axis."""
_PARTS = ("layer", "concat")
_MAX_DESCRIBED_MARKS = 5000  # Describing each mark for screen readers doubles a file's size.


@dataclass(frozen=True)
class Figure:
    """`name` is for files; `description` is for people, and for screen readers.

    `caption` is for print: what is plotted, the marks, the baseline and the user's choices. A
    sentence on the data is added to it later, by `studies.write_up`.
    """

    name: str
    description: str
    chart: Any
    table: pd.DataFrame
    caption: str = ""
    zoom: Ranges = field(default_factory=dict)

    def captioned(self, *sentences: str) -> "Figure":
        """The same figure, with more sentences at the end of its caption."""
        return replace(self, caption=" ".join(filter(None, [self.caption, *sentences])))

    def zoomed(self, zoom: Ranges) -> "Figure":
        note = "Only a part is shown, enlarged." if zoom else ""
        return replace(self, zoom=zoom).captioned(note)

    def specification(self) -> dict[str, Any]:
        """Return Vega-Lite with DataFrames under `datasets`, which avoids Altair's row limit."""
        return zoomed_specification(self._whole, self.zoom)

    @cached_property
    def _whole(self) -> dict[str, Any]:
        tables: dict[str, pd.DataFrame] = {}
        written = _as_dict(self.chart, tables)
        return {
            "$schema": alt.SCHEMA_URL,
            **written,
            "autosize": {"type": "pad"},
            "padding": {"left": 2, "top": 4, "right": 2, "bottom": 4},
            "config": _CONFIG,
            # A canvas would not take the page's text colour.
            "usermeta": written.get("usermeta", {}) | {"embedOptions": {"renderer": "svg"}},
            "datasets": tables,
        }

    def inline_specification(self) -> dict[str, Any]:
        specification = self.specification()
        datasets = {
            name: json.loads(table.to_json(orient="records"))
            for name, table in specification["datasets"].items()
        }
        return specification | {"datasets": datasets}

    def standalone_chart(self) -> Any:
        """An Altair chart that holds its data and style, of any size, for a notebook.

        Altair writes strings into a <script> as they are. An invisible joiner after "<" keeps a
        word such as </script> from ending it.
        """
        harmless = partial(re.sub, r"<(?=[/!])", "<\u2060")
        specification = _map_strings(self.inline_specification(), harmless)
        datasets = specification.pop("datasets")
        chart = type(self.chart).from_dict(specification, validate=False)
        chart.datasets = datasets
        return chart

    def json_for_export(self) -> str:
        """The specification on one line, without the characters that an SVG cannot hold."""
        specification = _map_strings(self.inline_specification(), partial(_NOT_XML.sub, "\ufffd"))
        if sum(map(len, specification["datasets"].values())) > _MAX_DESCRIBED_MARKS:
            specification["config"] = specification["config"] | {"aria": False}
        return json.dumps(specification)

    @cached_property
    def _svg(self) -> str:
        return converting.to_svg(self.json_for_export())

    def image(self, image_format: str) -> bytes:
        """Draw the figure in this process. A server uses `drawing` instead."""
        if image_format != "svg":
            for warning in missing_font_warnings(self._svg):
                _warn_once(warning)
        return converting.to_format(self._svg, image_format)

    @cached_property
    def font_warnings(self) -> list[str]:
        """What `image` would warn of, judged from the table without drawing the figure."""
        columns = (at for at, kind in enumerate(self.table.dtypes) if kind.kind == "O")
        texts = (text for at in columns for text in self.table.iloc[:, at].unique().tolist())
        return missing_font_warnings("".join(map(str, texts)))


class StoredFigure(Figure):
    """A figure that was read from JSON. Its `chart` is a specification, and not Altair's."""

    @staticmethod
    def record_of(figure: Figure) -> dict[str, Any]:
        table = json.loads(figure.table.to_json(orient="split", index=False))
        words = {name: getattr(figure, name) for name in ("name", "description", "caption")}
        return words | {"chart": figure.inline_specification(), "table": table}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "StoredFigure":
        return replace(cls(**record), table=pd.DataFrame(**record["table"]))

    def specification(self) -> dict[str, Any]:
        tables = {name: pd.DataFrame(rows) for name, rows in self.chart["datasets"].items()}
        return self.chart | {"datasets": tables}


def zoomed_specification(specification: dict[str, Any], zoom: Ranges) -> dict[str, Any]:
    """Start a chart at this zoom. A double click still gives the whole chart."""
    if not zoom:
        return specification
    params = [
        one | {"value": zoom} if one["name"] == ZOOM else one for one in specification["params"]
    ]
    return specification | {"params": params}


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning("%s", message)


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TEXT = "currentColor"
_CONFIG = {
    "view": {"stroke": None},
    "axis": {
        "labelColor": _TEXT,
        "labelOpacity": 0.75,
        "labelFontSize": 11,
        "titleColor": _TEXT,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 6,
        "labelPadding": 3,
        "labelFlush": False,
        "gridColor": _TEXT,
        "gridOpacity": 0.08,
        "domain": False,
        "ticks": False,
    },
    "legend": {
        "labelColor": _TEXT,
        "labelFontSize": 12,
        "titleColor": _TEXT,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "padding": 0,
        "offset": 8,
    },
    "title": {
        "anchor": "start",
        "color": _TEXT,
        "fontSize": 14,
        "offset": 6,
        "subtitleColor": _TEXT,
        "subtitleFontSize": 12,
    },
    "header": {"labelColor": _TEXT, "labelFontSize": 11, "labelPadding": 2},
    "text": {"color": _TEXT},
    "rule": {"color": _TEXT},
}


def _as_dict(chart: Any, tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """Write a chart as Vega-Lite, adding its data to `tables` and referring to them by name.

    Checking a whole chart against the schema would take longer than all the rest of a screen, so
    that is left to the tests.
    """
    written = alt.SchemaBase.to_dict(chart, validate=False, ignore=["data", "spec", *_PARTS])
    if isinstance(chart.data, pd.DataFrame):
        known = (name for name, table in tables.items() if table is chart.data)
        name = next(known, f"table-{len(tables)}")
        tables[name], written["data"] = chart.data, {"name": name}
    for kind in _PARTS:
        if isinstance(parts := getattr(chart, kind, None), list):
            written[kind] = [_as_dict(part, tables) for part in parts]
    if isinstance(chart, alt.FacetChart):
        written["spec"] = _as_dict(chart.spec, tables)
    return written
