"""Journeys in real Chromium, for what AppTest cannot show. The tests of a file share one server."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.browser import HEIGHT, PATIENCE, WIDTH

expect.set_options(timeout=PATIENCE)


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
            browser = playwright.chromium.launch(executable_path=path, args=[rules])
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
        browser.close()
