"""The hosted copy's memory with five visitors downloading at once: `python -m benchmarks.hosted`.

It needs Linux, Chromium, and the environment in .venv/cloud that `./run.sh test` makes.
"""

import asyncio
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.async_api import Page, async_playwright, expect

from core import list_results
from core.environment import ROOT
from pages.widgets.page.screens import SCREENS

from .serving import serving

PEAK_LIMIT, SETTLED_LIMIT = 690, 500  # In MB.
LARGEST = (
    "SmolLM2-135M on wordnet4",
    "SmolLM2-1.7B on wordnet4",
    "bert-large-cased on wordnet4",
    "roberta-large on wordnet4",
    "bert-large-cased on wordnet3",
)
"""The results with the largest figures and reports: one for each visitor."""
_PATIENCE, _SECONDS_TO_SETTLE, _SECONDS_BETWEEN_READINGS = 300_000, 10, 0.01
_GO = """link => {
    history.pushState(null, "", link);
    dispatchEvent(new PopStateEvent("popstate"));
}"""


def megabytes(server: psutil.Process) -> tuple[float, float]:
    """The resident memory of the server, and of its children."""
    children = 0
    for child in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            # Until it starts its own program, a child is only a view of the server's memory.
            if child.cmdline() != server.cmdline():
                children += child.memory_info().rss
    return server.memory_info().rss / 1e6, children / 1e6


@contextmanager
def watching(server: psutil.Process, stage: str, peaks: list[float]) -> Iterator[None]:
    """Read the memory throughout a stage, then print its peak and add that to `peaks`."""
    readings, ended = [megabytes(server)], threading.Event()

    def read() -> None:
        while not ended.wait(_SECONDS_BETWEEN_READINGS):
            readings.append(megabytes(server))

    threading.Thread(target=read, daemon=True).start()
    yield
    ended.set()
    own, children = max(readings, key=sum)
    peaks.append(own + children)
    print(
        f"{stage}: peak {own + children:.0f} MB (server {own:.0f}, children {children:.0f}), "
        f"then {sum(megabytes(server)):.0f} MB",
        flush=True,
    )


async def settle(page: Page) -> None:
    app = page.get_by_test_id("stApp")
    await expect(app).to_have_attribute("data-test-script-state", "notRunning")
    await expect(page.locator("[data-testid=stException], .ls-error")).to_have_count(0)


async def go(page: Page, link: str) -> None:
    """Go to a screen with another title, in the same session, as the sidebar's links do."""
    title = page.get_by_role("heading", level=1)
    before = await title.text_content()
    await page.evaluate(_GO, f"/{link}")
    await expect(title.get_by_text(before or "", exact=True)).to_have_count(0)
    await settle(page)


async def browse(page: Page, address: str, result: str) -> None:
    """See every screen, those of Layers on the visitor's own result."""
    await page.goto(address)
    await page.get_by_role("heading", level=1).wait_for()
    await settle(page)
    for screen in (one for one in SCREENS[1:] if not one.is_form):
        await go(
            page, f"{screen.path}?result={result}" if screen.study == "layers" else screen.path
        )


async def download(page: Page, label: str) -> None:
    async with page.expect_download() as arrived:
        await page.get_by_role("button", name=label).click()
    if not Path(await (await arrived.value).path()).stat().st_size:
        raise SystemExit(f"{label} gave an empty file.")


async def figures(page: Page, result: str) -> None:
    """Download the largest figure, the map of every layer, in each format."""
    await go(page, f"layers-pca?result={result}&view=words")
    await page.get_by_test_id("stPopoverButton").filter(has_text="Small multiples").click()
    for label in ("Figure as SVG", "Figure as PNG", "Figure as PDF", "Data as CSV"):
        await download(page, label)
    await page.keyboard.press("Escape")


async def report(page: Page, result: str) -> None:
    await go(page, f"results?result={result}")
    await download(page, "HTML report")


async def everything(page: Page, result: str, report_first: bool) -> None:
    await go(page, "findings")
    for step in (report, figures) if report_first else (figures, report):
        await step(page, result)


async def measure(server: psutil.Process, address: str) -> None:
    ids, peaks = list_results().set_index("title")["id"], list[float]()
    expect.set_options(timeout=_PATIENCE)
    async with async_playwright() as playwright:
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        visitors = [(await browser.new_page(), ids[title]) for title in LARGEST]
        for page, _ in visitors:
            page.set_default_timeout(_PATIENCE)
        with watching(server, "Every screen", peaks):
            await asyncio.gather(*(browse(page, address, result) for page, result in visitors))
        with watching(server, "The largest figures", peaks):
            await asyncio.gather(*(figures(*visitor) for visitor in visitors))
        with watching(server, "The largest reports", peaks):
            await asyncio.gather(*(report(*visitor) for visitor in visitors))
        with watching(server, "Both at once", peaks):
            await asyncio.gather(
                *(everything(*one, at % 2 == 0) for at, one in enumerate(visitors))
            )
        time.sleep(_SECONDS_TO_SETTLE)
        settled = sum(megabytes(server))
    print(f"Peak: {max(peaks):.0f} MB, of {PEAK_LIMIT}.")
    print(f"Settled, with every tab still open: {settled:.0f} MB, of {SETTLED_LIMIT}.")
    if max(peaks) >= PEAK_LIMIT or settled >= SETTLED_LIMIT:
        raise SystemExit("That is over the limit.")


if __name__ == "__main__":
    with serving("cloud/app.py", str(ROOT / ".venv" / "cloud" / "bin" / "python")) as (
        process,
        host,
    ):
        asyncio.run(measure(process, f"http://{host}"))
