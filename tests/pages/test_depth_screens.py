import pytest
from playwright.sync_api import expect

from tests.support.parallel import write_numbers

pytestmark = pytest.mark.browser
CHARTS = {"Depth sweeps": 1, "Grid and cost": 3, "Compare two cells": 2}


def test_every_screen_draws_from_the_gallery_and_follows_the_budget(visitor):
    visitor.open("depth-sweeps")
    for title, charts in CHARTS.items():
        visitor.go(title)
        visitor.assert_whole_screen(charts)
    visitor.sees("This copy leaves out sentences and translations")
    visitor.choose("First", "1+1 post-norm")
    visitor.choose("Second", "3+3 post-norm")
    visitor.sees("the difference is beyond noise")
    visitor.go("Grid and cost")
    visitor.slide("Most parameters", "Home")
    visitor.sees("No cell fits this budget")
    visitor.slide("Most parameters", "ArrowRight")
    visitor.sees("the best on dev is 1+1 post-norm")


def test_uploaded_files_run_to_a_sweep_with_translations(owner, tmp_path):
    folder = write_numbers(tmp_path / "numbers")
    (folder / "dev.fr").write_text("un\n")
    owner.open("depth-new")
    owner.press("Upload")
    owner.page.locator("input[type=file]").set_input_files(sorted(folder.iterdir()))
    owner.sees("Name the language pair")
    owner.type("Language pairs", "de-fr")
    owner.sees("dev.de has 30 lines and dev.fr has 1")
    owner.type("Language pairs", "de-en")
    owner.sees("Cells: 4, of which 4 to train")
    owner.press("Settings")
    owner.type("Steps", "3")
    owner.type("Tokens a batch", "600")
    owner.type("Cells (encoder x decoder)", "1x1,2x1")
    owner.sees("Cells: 2, of which 2 to train")
    owner.press("Start")
    owner.press("Open the result")
    for title, charts in CHARTS.items():
        owner.go(title)
        owner.assert_whole_screen(charts)
    owner.sees("Seed noise is unknown")
    expect(owner.page.get_by_test_id("stSidebar")).to_contain_text("up to 600 tokens")
    expect(owner.page.get_by_test_id("stDataFrame")).to_be_visible()
