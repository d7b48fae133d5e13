"""Altair's charts, without the slow steps that would take over half of a screen's time."""

from collections.abc import Sequence
from typing import Any, Self

import altair as alt

from . import widths


def _channel(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_channel(name, item) for item in value]
    kind = name[0].upper() + name[1:]
    if isinstance(value, dict):  # From `alt.value` or `alt.datum`.
        return getattr(alt, kind + ("Datum" if "datum" in value else "Value"))(**value)
    return getattr(alt, kind)(value) if isinstance(value, str) else value


class _Quick:
    def properties(self: Any, **values: Any) -> Any:
        """Do not check each value against the schema. The tests check whole charts."""
        changed = self.copy(deep=False)
        for name, value in values.items():
            changed[name] = value
        return changed

    def __add__(self, other: Any) -> "Layers":
        return layered(self, other)


class Chart(_Quick, alt.Chart):
    def encode(self, *channels: Any, **named: Any) -> Self:
        """Wrap each "field:Q" or value in its class, which Altair finds by hashing every schema."""
        return super().encode(*channels, **{n: _channel(n, value) for n, value in named.items()})


class Layers(_Quick, alt.LayerChart):
    """Each layer keeps its own data and selections, as Vega-Lite allows.

    Altair would move them to the top, which hashes every layer, and do so again for every copy.
    """

    def __init__(self, data: Any = alt.Undefined, layer: Sequence[Any] = (), **others: Any) -> None:
        alt.TopLevelLayerSpec.__init__(self, data=data, layer=list(layer), **others)


class Panels(_Quick, alt.ConcatChart):
    """The same, for charts side by side."""

    def __init__(
        self, data: Any = alt.Undefined, concat: Sequence[Any] = (), **others: Any
    ) -> None:
        alt.TopLevelConcatSpec.__init__(self, data=data, concat=list(concat), **others)


def in_panels(*charts: Any, columns: int = 0, **layout: Any) -> Panels:
    """In one row, unless a number of `columns` is given. On a phone they stack."""
    columns = 1 if widths.is_narrow() else columns or len(charts)
    return Panels(concat=charts, columns=columns, **layout)


def layered(*charts: Any) -> Layers:
    return Layers(layer=charts)
