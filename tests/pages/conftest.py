import sys

import pytest
import streamlit as st

from core.jobs import control, records
from core.studies.write_up import methods_of, with_full_caption
from pages.widgets.page import write_up
from tests.support.sessions import Session


@pytest.fixture
def owner(monkeypatch, quick_kmeans, no_workers):
    """The session of someone on their own machine."""
    session, download_button = Session(), st.download_button

    def record_download(label, data, file_name, *arguments, **options):
        session.downloads[file_name] = data
        return download_button(label, data, file_name, *arguments, **options)

    def require_captions(result, figures, choices, shown):
        """Every screen that any test opens must have a caption for each figure, and methods."""
        assert shown is None or methods_of(result, shown).paragraph
        for figure in figures:
            assert (with_full_caption(result, figure) if result else figure).caption, figure.name
        panel(result, figures, choices, shown)

    panel = write_up.panel
    monkeypatch.setattr(write_up, "panel", require_captions)
    # AppTest cannot fetch a download, and it leaves its script in the place of __main__.
    monkeypatch.setattr(st, "download_button", record_download)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    yield session
    for job in records.list_jobs():
        control.cancel(job)


@pytest.fixture
def visitor(owner, home, monkeypatch):
    """The session of a visitor to a read-only copy, which must write nothing."""
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    yield owner
    assert not home.exists()
