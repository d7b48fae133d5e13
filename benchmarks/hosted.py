"""The hosted copy's memory after a visit to every screen: `python -m benchmarks.hosted`.

It needs Chromium, and the environment in .venv/cloud that `./run.sh test` makes.
"""

import shutil

from playwright.sync_api import Page, expect, sync_playwright

from core import list_results
from core.environment import ROOT
from pages.widgets.screens import SCREENS

from .serving import serving

_PATIENCE = 120_000


def _visit(page: Page, link: str) -> None:
    page.goto(link)
    page.get_by_role("heading", level=1).wait_for()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-testid=stException], .ls-error")).to_have_count(0)


def _download(page: Page, name: str) -> None:
    with page.expect_download():
        page.get_by_role("button", name=name).click()


def measure() -> None:
    large = list_results().set_index("title")["id"]["roberta-large on wordnet4"]
    expect.set_options(timeout=_PATIENCE)
    server = serving("cloud/app.py", str(ROOT / ".venv" / "cloud" / "bin" / "python"))
    with server as (process, host), sync_playwright() as playwright:
        address = f"http://{host}"
        browser = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.set_default_timeout(_PATIENCE)

        def report(after: str) -> None:
            family = [process, *process.children(recursive=True)]
            print(f"{sum(one.memory_info().rss for one in family) / 1e6:5.0f} MB after {after}")

        for screen in SCREENS:
            _visit(page, f"{address}/{screen.path}")
            if screen.study == "layers":
                _visit(page, f"{address}/{screen.path}?result={large}")
        report("every screen, with 12 and 24 layers")
        _visit(page, f"{address}/layers-heatmaps?result={large}")
        page.get_by_text("RV between layers", exact=True).first.click()
        for form in ("SVG", "PNG", "PDF"):
            _download(page, f"Figure as {form}")
        report("a figure in each format")
        _visit(page, f"{address}/results?result={large}")
        _download(page, "HTML report")
        report("a report")


if __name__ == "__main__":
    measure()
