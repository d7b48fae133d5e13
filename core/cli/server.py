"""Starting the explorer."""

import os
import socket
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

from .. import environment, terminal
from ..errors import LayerscopeError
from ..gallery.publishing import describe
from ..store import archives


def _flags(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{prefix}{name}.")
        else:
            yield f"--{prefix}{name}={value}"


def streamlit_arguments(port: int | None, share: bool) -> list[str]:
    """Pass our Streamlit settings as flags, so that the user's own config cannot override them."""
    settings = tomllib.loads((environment.ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    if port:
        settings["server"]["port"] = port
    # The server holds an upload in memory, so only one that can import a zip takes that much.
    if not (share or environment.read_only()):
        settings["server"]["maxUploadSize"] = archives.MAX_BYTES // 2**20
    if share:
        settings["server"]["address"] = "0.0.0.0"
        # With no name to print, Streamlit would ask an outside host for this machine's address.
        settings["browser"]["serverAddress"] = socket.gethostname()
    return ["run", str(environment.ROOT / "app.py"), *_flags(settings)]


def _require_free(port: int) -> None:
    with socket.socket() as probe:
        if os.name != "nt":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            raise LayerscopeError(
                f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
            ) from None


def serve(port: int | None, share: bool, with_text: bool) -> None:
    """Replace this process with Streamlit, so that stopping the command stops the server."""
    if with_text and not (share or environment.read_only()):
        raise LayerscopeError("--with-text shows your texts to visitors, so it needs --share.")
    if port:
        _require_free(port)
    if share:
        os.environ["LAYERSCOPE_READ_ONLY"] = "1"
    if with_text:
        os.environ["LAYERSCOPE_WITH_TEXT"] = "1"
    if environment.read_only():
        terminal.warn([describe(environment.shares_text())])
    command = [sys.executable, "-P", "-m", "streamlit", *streamlit_arguments(port, share)]
    if os.name == "nt":  # There, exec would give the prompt back while the server runs.
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
