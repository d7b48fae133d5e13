"""The kinds of result: the study that each belongs to, and the public function that makes it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Kind:
    study: str
    function_name: str

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(
            import_module(__name__.removesuffix(".studies.registry")), self.function_name
        )


KINDS = {
    "layers": Kind("layers", "analyse_layers"),
    "comparison": Kind("layers", "compare_models"),
    "attention": Kind("attention", "analyse_attention"),
    "counted": Kind("attention", "try_counted_attention"),
    "depth": Kind("depth", "run_sweep"),
    "inside": Kind("depth", "look_inside"),
}
"""By the `study` of a manifest or a job."""
