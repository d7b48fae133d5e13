"""Where an input comes from: the catalogue, an upload, or a path on this machine."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import streamlit as st

from core.errors import LayerscopeError, describe_os_error
from core.hashing import digest
from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import Entry, entries

from ..page import text
from . import forms

_T = TypeVar("_T")
_PLACES = ("Catalogue", "Upload", "Path")


def choose(
    label: str,
    names: Sequence[str],
    from_entry: Callable[[Entry], _T | None],
    from_paths: Callable[[list[Path]], _T | None],
    ask_for_upload: Callable[[], list[Path]],
    about_files: str,
) -> _T | None:
    """Ask for one of the catalogue's `names` or for files, and read the input.

    An error is shown here, so the form stays usable.
    """
    place = st.segmented_control(
        label, _PLACES, default=_PLACES[0], required=True, **forms.kept("place")
    )

    def read() -> _T | None:
        if place == "Catalogue":
            entry = entries()[st.selectbox("Name", names, **forms.kept("name", names))]
            text.small(f"{entry.description}. {entry.credit}")
            return from_entry(entry)
        if paths := ask_for_upload() if place == "Upload" else _ask_for_path():
            return from_paths(paths)
        text.small(about_files)
        return None

    return showing_errors(read)


def _ask_for_path() -> list[Path]:
    typed = unquoted(st.text_input("Path on this machine", **forms.kept("path")))
    return [Path(typed).expanduser().absolute()] if typed else []


def is_fetched(entry: Entry) -> bool:
    """Whether an entry is ready to be previewed. If not, this offers to fetch it."""
    if not builds.is_built(entry):
        offer_fetch("Fetch and preview", lambda: builds.build(entry))
    return builds.is_built(entry)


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
