"""Layerscope's public Python interface: the names below, and each study's function.

Anything else is internal. Names are imported on first use, so that `import` itself is quick.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

__version__ = "0.3.0"

_MODULES = {
    "LayerscopeError": ".errors",
    "charts": ".export.contents",
    "clean": ".cleaning.space",
    "delete_result": ".cleaning.deleting",
    "embed_table": ".studies.takeaways",
    "export_result": ".export.files",
    "import_result": ".export.files",
    "list_results": ".store.results",
    "make_gallery": ".gallery.publishing",
    "open_result": ".studies.registry",
    "save_model": ".studies.takeaways",
    "tables": ".export.contents",
}


def _studies_by_function() -> dict[str, Any]:
    studies = import_module(".studies.registry", __name__).STUDIES
    return {study.function_name: study for study in studies.values()}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    if name == "__all__":
        return sorted([*_MODULES, *_studies_by_function()])
    # `from . import store` asks here too, and must not load the studies while they load it.
    if not find_spec(f".{name}", __name__) and name in (studies := _studies_by_function()):
        return studies[name].function
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
