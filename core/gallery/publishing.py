"""Putting a result in a gallery, without its bulky files, its text or this machine's paths."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import environment
from ..errors import LayerscopeError
from ..models.checkpoints import UNTRAINED
from ..store import results
from ..store.results import StoredResult
from ..studies import registry

NOT_COMPUTED = "not-computed.json"
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]|\\\\")


def not_computed() -> list[str]:
    """The models of the gallery's recipe that could not be downloaded."""
    try:
        return json.loads((environment.GALLERY / NOT_COMPUTED).read_bytes())
    except (OSError, ValueError):
        return []


def _without_paths(manifest: dict[str, Any]) -> dict[str, Any]:
    """Shorten the path of each input and model to its file name, in the command too."""
    source = manifest["input"]
    named = [source.get("source"), *source.get("sources", [])]
    models = [manifest.get("model", {}), *manifest.get("models", [])]
    named += [model.get("name", "").removeprefix(UNTRAINED) for model in models]
    text = json.dumps(manifest)
    for path in sorted(filter(_ABSOLUTE.match, filter(None, named)), key=len, reverse=True):
        text = text.replace(json.dumps(path)[1:-1], json.dumps(Path(path).name)[1:-1])
    return json.loads(text)


def publish(stored: StoredResult, to: Path, featured: bool, with_text: bool = False) -> None:
    """Copy a result to a gallery. A `featured` one is the one that its study's screens open on."""
    manifest = _without_paths(dict(stored.manifest)) | {"featured": featured}
    results.write(to, manifest, registry.read(stored).gallery_files(featured, with_text))


def make_gallery(to: str | Path, ids: Sequence[str] = (), *, with_text: bool = False) -> list[str]:
    """Copy results, by default all of your own, into a folder that the app can serve.

    Sentences, corpora and translations are left out unless `with_text`. Returns the ids copied.
    """
    chosen = [*map(results.find, ids)] or [r for r in results.scan()[0] if not r.in_gallery]
    if not chosen:
        raise LayerscopeError("You have no result of your own yet. Run one, or give some ids.")
    folder = Path(to).expanduser().resolve()
    if folder.is_file() or folder == environment.home() / "results":
        raise LayerscopeError(f"{to} cannot hold a gallery. Give a folder of its own.")
    for stored in chosen:
        if stored.folder.parent != folder:
            publish(stored, folder, stored.manifest.get("featured", False), with_text)
    return [stored.id for stored in chosen]
