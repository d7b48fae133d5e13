import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.corpora import patterned_text

pytestmark = pytest.mark.browser
CHARTS = {"Correspondence map": 3, "Attention against frequency": 2, "Word pairs": 4, "Training": 2}


def shown_labels(app):
    return app.charts.first.locator('.role-mark.mark-text text:not([font-size="0px"])')


def test_every_screen_draws_from_the_gallery_alone(visitor):
    visitor.open("attention-map")
    for title, charts in CHARTS.items():
        visitor.go(title)
        visitor.assert_whole_screen(charts)
    visitor.sees("This copy leaves out the model's weights")
    visitor.go("Attention against frequency")
    visitor.sees("a high value is no sign of learning")
    visitor.press("Correlation by window")
    table = pd.read_csv(io.BytesIO(visitor.download("Data as CSV")))
    assert len(table) == 3 * 4 * 6
    visitor.page.keyboard.press("Escape")
    visitor.press("Residual r")
    visitor.press("Left only")
    visitor.sees("Frequency alone leaves no residual")


def test_the_map_zooms_and_follows_the_words_chosen(visitor):
    visitor.open("attention-map")
    dots = visitor.charts.first.locator('path[aria-roledescription="point"]')
    expect(dots).not_to_have_count(0)
    assert dots.count() < 300
    before = shown_labels(visitor).count()
    visitor.charts.first.hover()
    visitor.page.mouse.wheel(0, -700)
    expect(shown_labels(visitor).nth(before + 20)).to_be_attached()
    visitor.page.get_by_test_id("stMultiSelect").get_by_label("Clear all").click()
    expect(dots).to_have_count(300)
    visitor.slide("Most frequent words", "ArrowLeft")
    expect(dots).to_have_count(250)
    expect(visitor.charts.first.locator('path[aria-label*="word: ;"]')).to_have_count(1)
    visitor.page.get_by_text("Punctuation", exact=True).click()
    expect(visitor.charts.first.locator('path[aria-label*="word: ;"]')).to_have_count(0)
    visitor.choose("Attention", "Head 2")
    visitor.sees("Attention, head 2")


def test_an_upload_trains_and_its_pairs_lead_to_the_text(owner, tmp_path):
    owner.open("attention-new")
    owner.press("Upload")
    (tmp_path / "tale.txt").write_text("Too short.")
    owner.page.locator("input[type=file]").set_input_files(tmp_path / "tale.txt")
    owner.sees("tale.txt is too small")
    (tmp_path / "more.txt").write_text(patterned_text(), "utf-8")
    owner.page.locator("input[type=file]").set_input_files(tmp_path / "more.txt")
    owner.sees("50 steps, about")
    owner.press("Settings")
    owner.choose("Softmax", "full")
    owner.press("Start")
    owner.press("Open the result")
    owner.assert_whole_screen(3)
    expect(owner.page.get_by_test_id("stSidebar")).to_contain_text("--softmax full")
    owner.choose("Find a word", "fox")
    owner.sees("Occurrences of “fox”")
    owner.go("Word pairs")
    owner.choose("Window", "1")
    owner.sees("“fox” and “red” within 1 token")
    owner.charts.nth(1).locator('path[aria-label*="partner: sleeps;"]').click()
    owner.sees("Occurrences of “fox” and “sleeps”")
    expect(owner.page.locator("mark").nth(15)).to_have_text(re.compile("fox|sleeps"))
    owner.go("Training")
    owner.type("Prompt", "<b>the old")
    owner.sees("Unknown to the model: b")
    expect(owner.charts).to_have_count(3)
