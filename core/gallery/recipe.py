"""Computing what a recipe lists. Nothing is computed twice, so a run can stop and start again."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from .. import environment
from ..models.checkpoints import ModelNotFoundError
from ..progress import Progress
from ..store import atomic
from ..studies.registry import KINDS
from .publishing import NOT_COMPUTED, not_computed, publish


def _calls(study: str, item: dict[str, Any]) -> list[dict[str, Any]]:
    """An item stands for each of its `words`; one of Layers, for each of its `models` too."""
    settings = {name: value for name, value in item.items() if name != "featured"}
    if study == "layers":
        models = settings.pop("models")
        return [settings | {"words": w, "model": m} for m, w in product(models, item["words"])]
    return [settings | {"words": w} for w in item["words"]] if "words" in item else [settings]


def build(recipe: dict[str, list[dict[str, Any]]], progress: Progress) -> Iterator[str]:
    """Yield each result's title once it is in the gallery, or why its model could not be had."""
    missing = set(not_computed())
    for study, items in recipe.items():
        for item, call in ((one, call) for one in items for call in _calls(study, one)):
            try:
                stored = KINDS[study].function(**call, progress=progress).stored
            except ModelNotFoundError as error:
                missing.add(error.model)
                yield f"Not computed: {error}"
            else:
                missing.discard(call.get("model", ""))
                if not stored.in_gallery:
                    publish(stored, environment.GALLERY, featured=item.get("featured", False))
                yield stored.title
            environment.GALLERY.mkdir(exist_ok=True)
            atomic.write_json(environment.GALLERY / NOT_COMPUTED, sorted(missing))
