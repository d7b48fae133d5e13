"""Layerscope's public Python interface. Anything not named here is internal.

Names are imported on first use, so that opening a result does not pay for computing one.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_PUBLIC = {
    "LayerscopeError": ".errors",
    "analyse_attention": ".studies.attention.compute",
    "analyse_layers": ".studies.layers.compute",
    "charts": ".export.contents",
    "compare_models": ".studies.comparison.compute",
    "export_result": ".export.files",
    "import_result": ".export.files",
    "list_results": ".store.results",
    "look_inside": ".studies.ablation.compute",
    "make_gallery": ".gallery.publishing",
    "open_result": ".export.contents",
    "run_sweep": ".studies.depth.compute",
    "tables": ".export.contents",
    "try_counted_attention": ".studies.counted.compute",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name], __name__), name)
