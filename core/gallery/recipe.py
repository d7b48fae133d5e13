"""Computing what a recipe lists. Nothing is computed twice, so a run can stop and start again."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from .. import environment
from ..models.loading.hub import ModelNotFoundError
from ..progress import Progress
from ..store import atomic, results
from ..store.stored import StoredResult
from ..studies.base import Study
from ..studies.flags import CommaList, Repeated
from ..studies.registry import STUDIES
from ..studies.sharing import without_folders
from .publishing import NOT_COMPUTED, not_computed, publish


def _calls(study: Study, item: dict[str, Any]) -> list[dict[str, Any]]:
    """Expand an item into calls. A list for a setting that takes one value means each in turn."""
    flags = study.settings.flags()
    lists = [name for name, flag in flags.items() if isinstance(flag, Repeated | CommaList)]
    choices = {
        name: value if isinstance(value, list) and name not in lists else [value]
        for name, value in item.items()
        if name not in ("featured", "with_text")
    }
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _lasting_id(stored: StoredResult) -> str:
    """A result takes the id of the gallery's result that the same command made, and replaces it."""
    command = without_folders(stored).manifest["command"]
    shipped = (
        results.read_folder(environment.GALLERY / name)
        for name in results.ids_in(environment.GALLERY)
    )
    return next((one.id for one in shipped if one.manifest["command"] == command), stored.id)


def build(recipe: dict[str, list[dict[str, Any]]], progress: Progress) -> Iterator[str]:
    """Yield each result's title once it is in the gallery, or why its model is unavailable."""
    missing = set(not_computed())
    for name, items in recipe.items():
        study = STUDIES[name]
        for item, call in ((one, call) for one in items for call in _calls(study, one)):
            try:
                stored = study.function(**call, progress=progress).stored
            except ModelNotFoundError as error:
                missing.add(error.model)
                yield f"Not computed: {error}"
            else:
                missing.discard(call.get("model", ""))
                if not stored.in_gallery:
                    changes = {"id": _lasting_id(stored), "featured": item.get("featured", False)}
                    publish(stored, environment.GALLERY, item.get("with_text", False), **changes)
                yield stored.title
            environment.GALLERY.mkdir(exist_ok=True)
            atomic.write_json(environment.GALLERY / NOT_COMPUTED, sorted(missing))
