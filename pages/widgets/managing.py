"""Opening, exporting, naming, deleting and importing results, and freeing disk space."""

from functools import partial

import pandas as pd
import streamlit as st

from core import environment
from core.cleaning import deleting, space
from core.errors import LayerscopeError, describe_os_error
from core.export import files
from core.progress import file_size
from core.store import archives, results
from core.store.stored import StoredResult

from .page import display, frame, screens, text, url

DONE = "results-message"
"""The key in `st.session_state` of a message to show when the screen is next drawn."""
_FREED = "freed-message"


def _zip_of(stored: StoredResult) -> bytes:
    """A visitor's `stored` is the published copy, to which nothing may be added."""
    return archives.pack(stored if environment.read_only() else files.for_zip(stored))


def card(stored: StoredResult) -> None:
    size = sum(f.stat().st_size for f in stored.folder.iterdir() if stored.has(f.name))
    text.small(f"{stored.id} · {file_size(size)}", *stored.outdated_notice)
    st.code(stored.manifest["command"], language=None, wrap_lines=True)
    with st.container(horizontal=True):
        if st.button("Open", type="primary"):
            query = frame.parameters({"result": stored.id})
            st.switch_page(screens.opening(stored).file, query_params=query)
        report = partial(files.report_of, stored)
        display.download("HTML report", report, f"{stored.id}.html", "text/html")
        whole = partial(_zip_of, stored)
        display.download("Export as zip", whole, f"{stored.id}.zip", "application/zip")
    if environment.read_only():
        return
    if stored.in_gallery:
        if (own := results.own_copy(stored.id)) and own.pending:
            text.small(
                f"This is shown in place of your copy, which has {own.pending} models to train."
            )
            if st.button("Delete your copy…", icon=":material/delete:"):
                _confirm_deletion(own)
        return
    with st.form(f"name-{stored.id}", border=False), display.widget_row():
        name = st.text_input("Name", stored.title, placeholder=stored.manifest["title"])
        if st.form_submit_button("Rename"):
            results.rename(stored, name)
            st.rerun()
    if st.button("Delete…", icon=":material/delete:"):
        _confirm_deletion(stored)


@st.dialog("Delete this result?")
def _confirm_deletion(stored: StoredResult) -> None:
    text.lead(stored.title)
    if any(job.state == "running" for job in deleting.jobs_of(stored.id)):
        text.callout("Its job is still running, and will be stopped.", "warning")
    text.small(
        "This cannot be undone. Its checkpoints and uploads go too, unless something else uses "
        "them. Your own files are not touched."
    )
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if st.button("Delete it", type="primary"):
            try:
                freed = file_size(deleting.delete_result(stored.id)["freed"])
                st.session_state[DONE] = f"Deleted: {stored.title}. That freed {freed}."
            except LayerscopeError as error:
                st.session_state[DONE] = str(error)
            except OSError as error:
                st.session_state[DONE] = describe_os_error(error)
            url.write("result", None)
            st.rerun()


def offer_import() -> None:
    """Show an uploader for zips. It gets a new key after each import, which empties it."""
    imports = st.session_state.get("imports", 0)
    if (upload := st.file_uploader("Import a result's zip", "zip", key=f"zip-{imports}")) is None:
        return
    try:
        with st.spinner("Checking it"):
            stored, is_new = files.import_zip(upload, upload.name)
    except LayerscopeError as error:
        text.callout(str(error), "error")
        return
    st.session_state["imports"] = imports + 1
    st.session_state[DONE] = f"{'Imported' if is_new else 'Already here'}: {stored.title}."
    url.write("result", stored.id, clears=["study"])
    st.rerun()


def disk_space() -> None:
    """Show the space that each kind of stored thing takes, and offer to free what nothing needs."""
    st.header("Disk space", anchor=False)
    shown = st.container()
    downloads = st.checkbox("Include the catalogue data", help="It is fetched again when needed.")
    report = space.clean(dry_run=True, downloads=downloads)
    rows = [
        (space.KINDS[row["kind"]], file_size(row["bytes"]), file_size(row["freed"]))
        for row in report["kinds"]
    ]
    with shown:
        st.dataframe(pd.DataFrame(rows, columns=["Kind", "Size", "Can be freed"]), hide_index=True)
        text.small(f"In {environment.home()}.", *report["notes"])
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button(f"Free {file_size(report['freed'])}", key="free", disabled=not report["freed"]):
        try:
            freed = space.clean(downloads=downloads)["freed"]
            st.session_state[_FREED] = f"Freed {file_size(freed)}."
        except OSError as error:
            st.session_state[_FREED] = describe_os_error(error)
        st.rerun()
    if message := st.session_state.pop(_FREED, None):
        with row:
            text.small(message)
