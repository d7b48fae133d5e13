"""The folders that Layerscope uses, and the environment variables that choose them."""

import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

from .errors import LayerscopeError, advice_on
from .progress import file_size

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"
GALLERY = Path(os.environ.get("LAYERSCOPE_GALLERY") or ROOT / "cache").expanduser().resolve()
_PROBE_BYTES, _SPARE_BYTES = 2**18, 8 * 2**20
_ELSEWHERE = "set LAYERSCOPE_HOME to another folder"


def home() -> Path:
    """The folder for results, jobs, downloads and caches. It may not exist yet."""
    chosen = os.environ.get("LAYERSCOPE_HOME")
    if chosen:
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("layerscope", appauthor=False)


def mirror() -> Path | None:
    """A local folder that stands in for the catalogue's downloads."""
    chosen = os.environ.get("LAYERSCOPE_MIRROR")
    return Path(chosen).expanduser().resolve() if chosen else None


def read_only() -> bool:
    return os.environ.get("LAYERSCOPE_READ_ONLY", "").lower() not in ("", "0", "false", "no")


def shares_text() -> bool:
    """Whether a read-only app shows the texts of its owner's results."""
    return os.environ.get("LAYERSCOPE_WITH_TEXT") == "1"


def require_writable(action: str) -> None:
    if read_only():
        raise LayerscopeError(
            f"This copy is read-only, so it cannot {action}. "
            "Run Layerscope on your own machine, without LAYERSCOPE_READ_ONLY."
        )


def writable_folder(name: str) -> Path:
    """Return a subfolder of `home()`, created if need be. Every write there starts here."""
    require_writable(f"store {name}")
    folder = home() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from None
    return folder


def require_room(name: str, size: int = 0) -> None:
    """Refuse to start work that could not then be stored: about `size` bytes, in this subfolder."""
    folder = writable_folder(name)
    try:
        # Only a real write shows a read-only mount or a quota that is used up.
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        raise _unwritable(folder, error) from None
    free, needed = shutil.disk_usage(folder).free, size + _SPARE_BYTES
    if free < needed:
        raise LayerscopeError(
            f"The disk that holds {folder} has {file_size(free)} free, and this needs at least "
            f"{file_size(needed)}. Make room (layerscope clean), or {_ELSEWHERE}."
        )


def _unwritable(folder: Path, error: OSError) -> LayerscopeError:
    return LayerscopeError(
        f"Nothing can be stored in {folder}: {error.strerror}. {advice_on(error)}, or {_ELSEWHERE}."
    )
