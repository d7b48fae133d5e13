"""The folders that Layerscope uses, and the environment variables that choose them."""

import os
from pathlib import Path

import platformdirs

from .errors import LayerscopeError

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"
GALLERY = Path(os.environ.get("LAYERSCOPE_GALLERY") or ROOT / "cache").expanduser().resolve()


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
    folder.mkdir(parents=True, exist_ok=True)
    return folder
