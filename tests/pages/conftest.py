"""The app as its users start it, in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.browser import visit
from tests.support.servers import hosted_copy, own_copy

expect.set_options(timeout=120_000)


@pytest.fixture(scope="session")
def chromium():
    # The headless shell comes first: the full browser builds an address bar for every visitor.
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
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def _hosted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    with hosted_copy(folder) as server:
        yield server.address
    assert not any(folder.iterdir())


@pytest.fixture
def visitor(chromium, _hosted):
    """A visitor to the hosted copy, which has only the gallery."""
    with visit(chromium, _hosted) as app:
        yield app


@pytest.fixture
def owner(chromium, tmp_path):
    """Someone on their own machine, whose home is the test's."""
    with own_copy(tmp_path) as server, visit(chromium, server.address) as app:
        yield app
