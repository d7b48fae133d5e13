"""Layerscope's public Python interface: the names in `__all__`. Anything else is internal.

Wherever a function takes a file, it also takes a DataFrame, a `datasets.Dataset` or a list of
texts. Wherever it takes a model's name, it also takes a loaded model. Names are imported on first
use, so that `import` itself is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"
__all__ = [
    "LayerscopeError",
    "analyse_attention",
    "analyse_layers",
    "charts",
    "clean",
    "cluster_uses",
    "compare_models",
    "delete_result",
    "embed_table",
    "export_result",
    "import_result",
    "list_results",
    "look_inside",
    "make_gallery",
    "open_result",
    "prune_model",
    "rank_embeddings",
    "run_sweep",
    "save_model",
    "tables",
    "trace_sentence",
    "try_counted_attention",
]

if TYPE_CHECKING:
    from .api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".api", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
