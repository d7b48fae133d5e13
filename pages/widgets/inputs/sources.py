"""Where an input comes from: the catalogue, an upload, or a path on this machine."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import streamlit as st

from core.errors import LayerscopeError, describe_os_error
from core.hashing import digest

from ..page import text
from . import forms

_T = TypeVar("_T")
_PLACES = ("Catalogue", "Upload", "Path")


def choose(
    label: str,
    from_catalogue: Callable[[], _T | None],
    from_upload: Callable[[], _T | None],
    from_paths: Callable[[list[Path]], _T | None],
) -> _T | None:
    """Ask where the input is, and read it. An error is shown here, so the form stays usable."""
    place = st.segmented_control(
        label, _PLACES, default=_PLACES[0], required=True, **forms.kept("place")
    )
    if place == "Path":
        typed = unquoted(st.text_input("Path on this machine", **forms.kept("path")))
        return showing_errors(
            lambda: from_paths([Path(typed).expanduser().absolute()] if typed else [])
        )
    return showing_errors(from_upload if place == "Upload" else from_catalogue)


def unquoted(typed: str) -> str:
    """A name or a path, without the quotation marks that come with a copied one."""
    return typed.strip().strip('"')


def ask_for_destination(label: str, name: str) -> str:
    """Ask where to write something, suggesting this name in the user's home folder."""
    usual = str(Path.home() / "layerscope" / name)
    typed = st.text_input(label, usual, **forms.kept("destination", label, name))
    return str(Path(unquoted(typed)).expanduser().absolute())


def showing_errors(read: Callable[[], _T]) -> _T | None:
    """Give what `read` does, or else show its error and give None."""
    try:
        return read()
    except LayerscopeError as error:
        text.callout(str(error), "error")
    except OSError as error:
        text.callout(describe_os_error(error), "error")
    return None


def last_changes(paths: Sequence[Path]) -> str:
    """A hash that changes with any file under these paths, so that a preview is read again."""
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    return digest([(str(file), file.stat().st_mtime_ns, file.stat().st_size) for file in files])


def offer_fetch(label: str, fetch: Callable[[], object]) -> None:
    """A button that gets public data, then draws the screen again."""
    if st.button(label, icon=":material/download:"):
        with st.spinner("Fetching and reading the data. This can take a minute"):
            fetch()
        st.rerun()
