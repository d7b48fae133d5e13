"""Altair's chart, without the two habits that took over half of every screen's time."""

from typing import Any, Self

import altair as alt


def _channel(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_channel(name, item) for item in value]
    return getattr(alt, name[0].upper() + name[1:])(value) if isinstance(value, str) else value


class Chart(alt.Chart):
    def encode(self, *channels: Any, **named: Any) -> Self:
        """To find the class of a bare "field:Q", Altair would hash every schema that it has."""
        return super().encode(*channels, **{n: _channel(n, value) for n, value in named.items()})

    def __deepcopy__(self, memo: object) -> Self:
        """Each layering copies its parts again, but never changes an encoding or a mark."""
        return self.copy(deep=["params", "transform"])
