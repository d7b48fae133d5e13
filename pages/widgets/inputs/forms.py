"""A form stays as the user left it, uploads included, while they look at other screens."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from core.hashing import digest
from core.inputs.reading.uploads import keep_upload

from ..page import frame, text


def key(name: str, *depends_on: object) -> str:
    return f"{frame.current().path}-{name}-{digest(depends_on)[:8]}"


def kept(name: str, *depends_on: object) -> dict[str, Any]:
    """A widget's arguments, so that it keeps its value for the visit.

    It has a value of its own for each `depends_on`, such as a default that follows other choices.
    """
    return {"key": key(name, *depends_on), "persist_state": "session"}


def keep_each(uploads: Sequence[UploadedFile]) -> list[Path]:
    return [keep_upload(upload.name, upload.getvalue()) for upload in uploads]


def ask_for_files(
    label: str,
    several: bool = False,
    store: Callable[[Sequence[UploadedFile]], list[Path]] = keep_each,
    about: str | None = None,
    max_bytes: int | None = None,
) -> list[Path]:
    """Ask for an upload, `store` it, and return its paths.

    Streamlit empties the box when the user leaves the screen, so the paths are remembered.
    Without `max_bytes`, the server's limit applies.
    """
    own = key("upload", label)
    earlier = f"earlier-{own}"

    def forget() -> None:
        st.session_state.pop(earlier, None)

    given = st.file_uploader(
        label,
        accept_multiple_files=several,
        key=own,
        help=about,
        on_change=forget,
        max_upload_size=max_bytes and max_bytes // 2**20,
    )
    if given:
        uploads = given if isinstance(given, list) else [given]
        st.session_state[earlier] = [upload.name for upload in uploads], store(uploads)
    names, paths = st.session_state.get(earlier, ([], []))
    if not all(path.exists() for path in paths):  # Uploads can be cleaned away.
        return []
    if paths and not given:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.small(
                f"Using your earlier upload: {', '.join(names)[:200]}. A new one replaces it."
            )
            st.button("Remove", key=f"remove-{own}", on_click=forget)
    return paths
