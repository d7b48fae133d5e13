"""A form stays as the user left it, uploads included, through other screens and a reload."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.typing import UploadedFile

from core import environment
from core.hashing import digest
from core.inputs.reading.uploads import keep_upload, name_of
from core.wording import first_few

from ..page import frame, text
from ..page.screens import Screen

_PAUSE = "700ms"


@st.cache_resource(show_spinner=False)
def _drafts(home: Path) -> dict[str, Any]:
    """Every field's last value. Only the owner's app has forms, so one set serves all its tabs."""
    return {}


def _key(screen: Screen, name: str, *depends_on: object) -> str:
    return f"{screen.path}-{name}-{digest(depends_on)[:8]}"


def kept(name: str, *depends_on: object) -> dict[str, Any]:
    """A widget's arguments, so that it keeps its value until the app stops.

    It has a value of its own for each `depends_on`, such as a default that follows other choices.
    """
    key, drafts = _key(frame.current(), name, *depends_on), _drafts(environment.home())
    if key in st.session_state:
        drafts[key] = st.session_state[key]
    elif key in drafts:
        st.session_state[key] = drafts[key]
    return {"key": key, "persist_state": "session"}


def typed(name: str, *depends_on: object) -> dict[str, Any]:
    """The same for a box of text, which then needs no Enter."""
    return kept(name, *depends_on) | {"live": _PAUSE}


def recall(name: str, *depends_on: object) -> Any:
    return _drafts(environment.home()).get(_key(frame.current(), name, *depends_on))


def fill(screen: Screen, values: Mapping[str, object], *depends_on: object) -> None:
    """Set some fields of a form, by the names that it gives to `kept` or `recall`."""
    for name, value in values.items():
        key = _key(screen, name, *depends_on)
        _drafts(environment.home())[key] = st.session_state[key] = value


def more() -> DeltaGenerator:
    """The folded part of the form."""
    return frame.this_run()["more"]


def unquoted(written: str) -> str:
    """A name or a path, without the quotation marks that come with a copied one."""
    return written.strip().strip('"')


def keep_each(uploads: Sequence[UploadedFile]) -> list[Path]:
    return [keep_upload(upload.name, upload.getvalue()) for upload in uploads]


def ask_for_files(
    label: str,
    name: str = "files",
    several: bool = False,
    store: Callable[[Sequence[UploadedFile]], list[Path]] = keep_each,
    about: str | None = None,
    max_bytes: int | None = None,
) -> list[Path]:
    """Ask for an upload, `store` it, and return its paths.

    Streamlit empties the box when the user leaves the screen, so the paths are remembered.
    Without `max_bytes`, the server's limit applies.
    """
    screen = frame.current()

    def forget() -> None:
        fill(screen, {name: []})

    given = st.file_uploader(
        label,
        accept_multiple_files=several,
        key=_key(screen, f"box-of-{name}"),
        help=about,
        on_change=forget,
        max_upload_size=max_bytes and max_bytes // 2**20,
        label_visibility="collapsed" if name == "files" else "visible",
    )
    if given:
        fill(screen, {name: store(given if isinstance(given, list) else [given])})
    paths: list[Path] = recall(name) or []
    if not all(path.exists() for path in paths):  # Uploads can be cleaned away.
        return []
    if paths and not given:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.lead(f"Using {first_few(list(map(name_of, paths)), 4)}. An upload replaces it.")
            st.button("Remove", key=_key(screen, f"remove-{name}"), on_click=forget)
    return paths
