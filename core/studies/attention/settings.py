"""The choices that define an Attention analysis. The defaults are the paper's model."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ...errors import LayerscopeError
from ...models.devices import has_bfloat16
from ...models.options import check_precision

WINDOWS = (1, 2, 5, 10, 20, 40)
"""The co-occurrence windows."""
PRESETS = {"quick": 900, "full": 6000}
"""The most training steps."""
BATCH = 64
TOP = 300
PASSAGE, SAMPLE = 64, 50_000
"""The tokens that a pretrained model reads at a time, and in all."""
SOFTMAXES = ("adaptive", "full")
ADAPTIVE_NOTE = (
    "The adaptive softmax trains several times faster than a full one, and gives "
    "somewhat other scores. Set the softmax to full to turn it off."
)
_MOST_PASSES, _LEAST_STEPS = 6, 50
_LEAST_KEPT = 400
LIMITS = {
    "blocks": (1, 12),
    "heads": (1, 16),
    "width": (4, 2048),
    "window": (2, 256),
    "vocabulary": (6, 200_000),
    "steps": (1, 10**7),
    "top": (5, 2000),
    "sample": (100, 10**8),
    "seed": (0, 2**31 - 1),
}


def check(name: str, value: object) -> None:
    low, high = LIMITS[name]
    if not isinstance(value, int) or not low <= value <= high:
        raise LayerscopeError(f"{name} is {value!r}. Give a whole number from {low} to {high:,}.")


@dataclass(frozen=True)
class Architecture:
    """`vocabulary` counts the unknown token; the feed-forward layer is as wide as the model."""

    blocks: int = 1
    heads: int = 2
    width: int = 256
    window: int = 20
    vocabulary: int = 10_000

    def __post_init__(self) -> None:
        for field in fields(self):
            check(field.name, getattr(self, field.name))
        if self.width % self.heads:
            raise LayerscopeError(
                f"A width of {self.width} cannot be shared among {self.heads} heads. Make it a "
                f"multiple of {self.heads}."
            )

    def departures(self) -> dict[str, int]:
        return _departures(self)


@dataclass(frozen=True)
class Shortcuts:
    """Speed that changes the scores. `auto` is bfloat16 only on a CUDA card that has it."""

    softmax: str = "adaptive"
    precision: str = "auto"

    def __post_init__(self) -> None:
        check_precision(self.precision)
        if self.softmax not in SOFTMAXES:
            raise LayerscopeError(
                f'The softmax "{self.softmax}" is unknown. Choose {" or ".join(SOFTMAXES)}.'
            )

    def in_bfloat16(self, device: str) -> bool:
        if self.precision == "auto":
            return device.startswith("cuda") and has_bfloat16(device)
        return self.precision == "bfloat16"

    def departures(self) -> dict[str, str]:
        return _departures(self)


def _departures(settings: Any) -> dict[str, Any]:
    values = {field: getattr(settings, field.name) for field in fields(settings)}
    return {field.name: value for field, value in values.items() if value != field.default}


def softmax_notes(settings: Mapping[str, Any]) -> list[str]:
    """For a result's `settings`, where no softmax means the usual one."""
    return [ADAPTIVE_NOTE] * (settings.get("softmax", Shortcuts.softmax) == "adaptive")


def preset_steps(preset: str, tokens: int, window: int) -> int:
    """A small corpus gets fewer steps, because more passes would only learn it by heart."""
    if preset not in PRESETS:
        raise LayerscopeError(f'The preset "{preset}" is unknown. Choose {" or ".join(PRESETS)}.')
    return min(PRESETS[preset], max(_LEAST_STEPS, _MOST_PASSES * tokens // (BATCH * window)))


def words_kept(top: int, known_words: int) -> int:
    """The tables reach past `top`, so that the screens can show more words."""
    return min(max(top, _LEAST_KEPT), known_words)
