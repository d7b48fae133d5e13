"""Altair's chart, without two slow steps that would take over half of a screen's time."""

from typing import Any, Self

import altair as alt


def _channel(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_channel(name, item) for item in value]
    return getattr(alt, name[0].upper() + name[1:])(value) if isinstance(value, str) else value


class Chart(alt.Chart):
    def encode(self, *channels: Any, **named: Any) -> Self:
        """Wrap each bare "field:Q" in its class, which Altair finds by hashing every schema."""
        return super().encode(*channels, **{n: _channel(n, value) for n, value in named.items()})

    def __deepcopy__(self, memo: object) -> Self:
        """Share encodings and marks. Layering copies every part, but never changes those."""
        return self.copy(deep=["params", "transform"])
