"""Putting a result in a gallery, with only what its study allows, and what a visitor may see."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from .. import environment
from ..errors import LayerscopeError
from ..hashing import file_digest
from ..store import results
from ..store.stored import StoredResult
from ..studies import sharing

NOT_COMPUTED = "not-computed.json"
_log = logging.getLogger(__name__)


def not_computed() -> list[str]:
    """The models of the gallery's recipe that could not be downloaded."""
    try:
        return json.loads((environment.GALLERY / NOT_COMPUTED).read_bytes())
    except (OSError, ValueError):
        return []


def _is_full_result(folder: Path) -> bool:
    """Only a gallery's copies say whether they are featured."""
    try:
        return "featured" not in results.read_as_written(folder).manifest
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
        checksums = results.read_as_written(target).manifest["files"]
    except LayerscopeError:
        return files
    others = (file for file in files if file.name != results.MANIFEST)
    return [f for f in others if not f.is_file() or file_digest(f) != checksums.get(f.name)]


def publish(stored: StoredResult, to: Path, with_text: bool = False, **changes: object) -> bool:
    """Copy a result to a gallery, with `changes` to its manifest. False if its study is private."""
    manifest = {"featured": False, **stored.manifest, **changes}
    if (copy := sharing.published(stored.changed(manifest, {}), with_text)) is None:
        return False
    _require_gallery(to, [copy.id])
    results.write(to, copy.manifest, copy.read_all())
    return True


def make_gallery(to: str | Path, ids: Sequence[str] = (), *, with_text: bool = False) -> list[str]:
    """Copy results, by default all of your own, into a folder that the app can serve.

    A copy has numbers, single words, labels and the variable that it compares; `with_text` adds its
    texts. It never has your other columns. Returns the ids copied. Only earlier copies are
    replaced: if anything else is in the way, nothing is written.
    """
    chosen = [*map(results.find, ids)] or [r for r in results.scan()[0] if not r.in_gallery]
    if not chosen:
        raise LayerscopeError("You have no result of your own yet. Run one, or give some ids.")
    folder = Path(to).expanduser().resolve()
    _require_gallery(folder, [stored.id for stored in chosen])
    copied = []
    for stored in chosen:
        if publish(stored, folder, with_text):
            copied.append(stored.id)
        else:
            unless = "" if with_text else " without --with-text"
            _log.warning("%s is left out: none of it may be published%s.", stored.id, unless)
    return copied


def describe(with_text: bool) -> str:
    """Say what a gallery, or a shared app, holds."""
    always = (
        "numbers, single words (of a small corpus, all of them), labels, any variable that a "
        "result compares, and the inputs' names"
    )
    others = "other columns, the names of documents, and folders"
    if with_text:
        return f"Published: your texts, with {always}. Kept private: {others}."
    return f"Published: {always}. Kept private: your texts (--with-text adds them), {others}."


def for_visitors(found: Sequence[StoredResult]) -> tuple[list[StoredResult], list[str]]:
    """What a read-only app shows of these results, and a message for each unreadable one.

    A gallery's copy has texts only if its maker chose that. The owner's own results have them only
    if the app is shared with them.
    """
    shown, problems = [], []
    for stored in found:
        is_copy = stored.in_gallery and "featured" in stored.manifest
        try:
            if is_copy and "published" in stored.manifest:
                shown.append(stored)
            elif copy := sharing.published(stored, is_copy or environment.shares_text()):
                shown.append(copy)
        except LayerscopeError as error:
            problems.append(str(error))
    return shown, problems
