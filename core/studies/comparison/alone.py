"""The models of a comparison, each analysed alone by the Layers study."""

from collections.abc import Iterable
from dataclasses import fields

from ...store.stored import StoredResult
from ..items.settings import PooledSettings
from ..layers.result import LayersResult
from ..layers.settings import LayersSettings
from .result import ComparisonResult


def settings_for(comparison: ComparisonResult, model: str) -> LayersSettings:
    """The settings that analyse one of its `models` on the same rows."""
    asked = comparison.repeat_settings
    shared = {field.name: getattr(asked, field.name) for field in fields(PooledSettings)}
    return LayersSettings(model=model, **shared)


def results_for(
    comparison: ComparisonResult, layers: Iterable[StoredResult]
) -> dict[str, StoredResult]:
    """Find among some Layers results the first for each of its models, on the same rows."""
    method, found = comparison.settings.method().items(), dict[str, StoredResult]()
    for stored in layers:
        if stored.manifest["input"].get("hash") == comparison.manifest["input"]["hash"]:
            result = LayersResult(stored)
            model = result.facts["model"]["name"]
            if model in comparison.models and method <= result.settings.method().items():
                found.setdefault(model, stored)
    return found
