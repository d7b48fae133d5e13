"""Where an input comes from: the catalogue, an upload, or a path on this machine."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import streamlit as st

from core.hashing import digest
from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import Entry, entries
from core.inputs.loading import existing

from ..page import text
from . import forms, problems

_T = TypeVar("_T")
_PLACES = {"upload": "Upload", "path": "Path on this machine", "catalogue": "Public example"}


def choose(
    label: str,
    names: Sequence[str],
    from_entry: Callable[[Entry], _T | None],
    from_paths: Callable[[list[Path]], _T | None],
    ask_for_upload: Callable[[], list[Path]],
    about_files: str,
) -> _T | None:
    """Ask for files or for one of the catalogue's `names`, and read the input.

    An error is shown here, so the form stays usable.
    """
    place = st.segmented_control(
        label,
        _PLACES,
        default="upload",
        format_func=_PLACES.__getitem__,
        required=True,
        **forms.kept("place"),
    )

    def read() -> _T | None:
        if place == "catalogue":
            entry = entries()[st.selectbox("Example", names, **forms.kept("name"))]
            text.small(f"{entry.description}. {entry.credit}")
            return from_entry(entry)
        if paths := ask_for_upload() if place == "upload" else _ask_for_path():
            return from_paths(paths)
        text.small(about_files)
        problems.need("choose a file, or a public example")
        return None

    with st.container():
        found = problems.checked(read)
    problems.place_for(input="")
    return found


def _ask_for_path() -> list[Path]:
    """This box waits for Enter, since a path that is half typed may name a vast folder."""
    label = "A file or a folder. Press Enter to read it"
    typed = forms.unquoted(st.text_input(label, **forms.kept("path")))
    return [existing(Path(typed).expanduser().absolute(), "its full path")] if typed else []


def is_fetched(entry: Entry) -> bool:
    """Whether an entry is ready to be previewed. If not, this offers to fetch it."""
    if not builds.is_built(entry):
        offer_fetch("Download and preview", lambda: builds.build(entry))
        problems.need("download the example")
    return builds.is_built(entry)


def last_changes(paths: Sequence[Path]) -> str:
    """A hash that changes with any file under these paths, so that a preview is read again."""
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    return digest([(str(file), file.stat().st_mtime_ns, file.stat().st_size) for file in files])


def offer_fetch(label: str, fetch: Callable[[], object]) -> None:
    """A button that gets public data, then draws the screen again."""
    if st.button(label, icon=":material/download:"):
        with st.spinner("Downloading and reading the data. This can take a minute"):
            fetch()
        st.rerun()
