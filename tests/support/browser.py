"""Drives the app in Chromium. Widgets are found by their key, and links by their path."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

PATIENCE = 120_000
"""In milliseconds. It only keeps a broken test from hanging."""
WIDTH, HEIGHT, PHONE_WIDTH = 1366, 768, 390
_ARE_WHOLE_AND_LEGIBLE = """() => [...document.querySelectorAll("svg.marks")].every(chart => {
    const box = chart.closest("[data-testid=stVegaLiteChart]").getBoundingClientRect();
    const {left, right, width} = chart.getBoundingClientRect();
    const isWhole = left >= 0 && right <= Math.min(innerWidth, box.right + 1);
    return isWhole && width >= 2 / 3 * chart.getAttribute("width");
})"""
_JUMP = """link => {
    history.pushState(null, "", link);
    dispatchEvent(new PopStateEvent("popstate"));
}"""


@contextmanager
def visit(profile, address):
    """Open a tab, which must meet no script error and send no request to another host."""
    with profile.new_page() as page:
        tab = Tab(page, address)
        yield tab
    tab.assert_no_error_or_outside_request()


class Tab:
    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []
        page.set_default_timeout(PATIENCE)
        page.on("request", self._check_host)
        page.on("pageerror", lambda error: self.faults.append(error))
        self.main = page.get_by_test_id("stMain")
        self.title = page.get_by_role("heading", level=1)
        self.lead = self.main.locator(".ls-lead").first
        self.charts = page.locator('[data-testid="stVegaLiteChart"] svg.marks')

    def _check_host(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self.faults.append(request.url)

    def assert_no_error_or_outside_request(self):
        faults, self.faults = self.faults, []
        assert not faults

    def open(self, link):
        self.page.goto(f"{self.address}/{link}")
        self.title.wait_for()
        self.settle()

    def settle(self):
        """Wait for the screen's script to end, and fail if it raised an exception."""
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        assert self.page.get_by_test_id("stException").all_inner_texts() == []

    def go(self, path):
        """Follow the first link to another screen."""
        before = self.title.text_content()
        self.page.locator(f'a[href^="{path}"]').first.click()
        self._leave(before)

    def jump(self, link):
        """Go to another screen as Back and Forward do, which is much quicker than a fresh load."""
        before = self.title.text_content()
        self.page.evaluate(_JUMP, f"/{link}")
        self._leave(before)

    def _leave(self, title):
        """For a moment, both screens' titles may be on the page."""
        expect(self.title.get_by_text(title, exact=True)).to_have_count(0)
        self.title.wait_for()
        self.settle()

    def sees(self, text):
        expect(self.main).to_contain_text(text)
        self.settle()

    def widget(self, parameter):
        """The widget that is bound to this URL parameter."""
        return self.page.locator(f'.st-key-url-{parameter}[data-stale="false"]')

    def press(self, label):
        self.main.get_by_text(label, exact=True).first.click()

    def unfold(self, label):
        """A menu closes if its box moves, so wait until the panel is fully open."""
        self.settle()
        self.press(label)
        self.page.wait_for_function("document.getAnimations().length === 0")

    def choose(self, box, option):
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def step_up(self, parameter):
        self.widget(parameter).get_by_role("slider").press("ArrowRight")

    def download(self, name):
        """Download the file whose name contains `name`, with a dash for its dot."""
        with self.page.expect_download() as arrived:
            self.page.locator(f'[class*="st-key-"][class*="{name}"] button').first.click()
        return Path(arrived.value.path()).read_bytes()

    @property
    def parameters(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.page.url).query).items()}

    def expect_parameter(self, name, value):
        expect(self.page).to_have_url(re.compile(f"[?&]{name}={value}(&|$)"))
        self.settle()

    def click_in_chart(self, mark):
        """Click where a user would, whichever mark lies on top there."""
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def drag_with_mouse(self, chart):
        chart.drag_to(
            chart, source_position={"x": 200, "y": 200}, target_position={"x": 200, "y": 120}
        )

    def swipe(self, chart):
        chart.scroll_into_view_if_needed()
        box, device = chart.bounding_box(), self.page.context.new_cdp_session(self.page)
        for kind, down in (("Start", 200), ("Move", 160), ("Move", 120), ("End", 120)):
            finger = {"x": box["x"] + 200, "y": box["y"] + down}
            device.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]}
            )

    def assert_whole_and_legible(self, charts):
        """Every chart lies within the screen and its own box, at two thirds of its size or more."""
        expect(self.charts.filter(has=self.page.locator("text"))).to_have_count(charts)
        self.page.wait_for_function(_ARE_WHOLE_AND_LEGIBLE, timeout=30_000)

    def assert_whole_screen(self, charts):
        """The charts are drawn, the first needs no scrolling, and the usual parts are there."""
        expect(self.charts).to_have_count(charts)
        expect(self.charts.filter(has=self.page.locator("text"))).to_have_count(charts)
        box = self.charts.first.bounding_box()
        assert box["y"] + box["height"] <= HEIGHT and box["x"] + box["width"] <= WIDTH
        expect(self.main.locator(".ls-lead")).to_have_count(1)
        self.sees("How to read this")
