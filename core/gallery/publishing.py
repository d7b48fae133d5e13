"""Putting a result in a gallery, without its bulky files, its text or this machine's paths."""

import json
from collections.abc import Sequence
from pathlib import Path

from .. import environment
from ..errors import LayerscopeError
from ..hashing import file_digest
from ..store import results
from ..store.results import StoredResult
from ..studies import registry
from .paths import without_folders

NOT_COMPUTED = "not-computed.json"


def not_computed() -> list[str]:
    """The models of the gallery's recipe that could not be downloaded."""
    try:
        return json.loads((environment.GALLERY / NOT_COMPUTED).read_bytes())
    except (OSError, ValueError):
        return []


def _is_full_result(folder: Path) -> bool:
    """Only a gallery's copies say whether they are featured."""
    try:
        return "featured" not in results.read_folder(folder).manifest
    except LayerscopeError:
        return False


def _require_gallery(folder: Path, ids: Sequence[str]) -> None:
    """Refuse a folder in which publishing these results would replace anything but their copies."""
    advice = "Nothing was written. Give the gallery a folder of its own."
    if folder.is_file() or folder == environment.home() / "results":
        raise LayerscopeError(f"{folder} cannot hold a gallery. {advice}")
    for name in results.ids_in(folder):
        if _is_full_result(folder / name):
            raise LayerscopeError(f"{folder} holds full results, such as {name}. {advice}")
    for target in (folder / name for name in ids):
        if others := _not_published(target):
            raise LayerscopeError(f"{others[0]} is in the way, and is not a gallery's. {advice}")


def _not_published(target: Path) -> list[Path]:
    """What there is at a result's place in a gallery, apart from an unchanged earlier copy."""
    if target.is_symlink() or target.is_file():
        return [target]
    files = sorted(target.glob("*"))
    try:
        checksums = results.read_folder(target).manifest["files"]
    except LayerscopeError:
        return files
    others = (file for file in files if file.name != results.MANIFEST)
    return [f for f in others if not f.is_file() or file_digest(f) != checksums.get(f.name)]


def publish(
    stored: StoredResult,
    to: Path,
    featured: bool,
    with_text: bool = False,
    succeeds: Sequence[str] = (),
) -> None:
    """Copy a result to a gallery. A `featured` one is the one that its study's screens open on.

    It also opens under the ids that it `succeeds`, so that links to replaced results still work.
    """
    _require_gallery(to, [stored.id])
    result = registry.read(stored)
    manifest = without_folders(result) | {"featured": featured}
    if succeeds:
        manifest["succeeds"] = list(succeeds)
    results.write(to, manifest, result.gallery_files(featured, with_text))


def make_gallery(to: str | Path, ids: Sequence[str] = (), *, with_text: bool = False) -> list[str]:
    """Copy results, by default all of your own, into a folder that the app can serve.

    Sentences, corpora and translations are left out unless `with_text`. Returns the ids copied.
    Only earlier copies are replaced: if anything else is in the way, nothing is written.
    """
    chosen = [*map(results.find, ids)] or [r for r in results.scan()[0] if not r.in_gallery]
    if not chosen:
        raise LayerscopeError("You have no result of your own yet. Run one, or give some ids.")
    folder = Path(to).expanduser().resolve()
    _require_gallery(folder, [stored.id for stored in chosen])
    for stored in chosen:
        if stored.folder.parent != folder:
            publish(stored, folder, stored.manifest.get("featured", False), with_text)
    return [stored.id for stored in chosen]
