"""Journeys in real Chromium, for what AppTest cannot show. A file's tests share one server."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.browser import HEIGHT, PATIENCE, WIDTH, visit

expect.set_options(timeout=PATIENCE)
NO_GPU = ("--disable-gpu", "--disable-software-rasterizer")
"""Emulating a graphics card takes a fifth of the browser's time, and the charts are SVG."""
RESTING_SCREEN = "depth-new"
"""Where the shared tab waits between tests. It has no chart, and a title of its own."""


@pytest.fixture(scope="module")
def chromium():
    """A browser profile. Its tabs share a cache, so Streamlit's scripts are loaded once."""
    # The headless shell comes first, because it starts faster than the full browser.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            # No name resolves, so that the browser itself can reach only 127.0.0.1.
            rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=path, args=[rules, *NO_GPU])
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
        browser.close()


@pytest.fixture(scope="module")
def shared_tab(chromium, server):
    with visit(chromium, server.address) as tab:
        tab.open(RESTING_SCREEN)
        yield tab


@pytest.fixture
def tab(shared_tab):
    """A tab on the file's `server`, with the app already loaded."""
    yield shared_tab
    if RESTING_SCREEN not in shared_tab.page.url:  # A test that skips never leaves it.
        shared_tab.jump(RESTING_SCREEN)
    shared_tab.assert_no_error_or_outside_request()
