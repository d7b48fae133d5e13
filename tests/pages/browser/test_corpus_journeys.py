"""A corpus linguist's work in the browser, from upload to download, on real sample files."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import hypergeom

from tests.support.servers import own_copy

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with own_copy(tmp_path_factory.mktemp("corpora")) as server:
        yield server


def upload(tab, form, file):
    tab.jump(form)
    tab.press("Upload")
    tab.page.locator("input[type=file]").first.set_input_files(file)
    tab.sees("Read as")


def start(tab):
    """The job must come into view, however long the form is."""
    tab.settle()
    tab.press("Start")
    expect(tab.main.locator('[class*="st-key-job-"]').first).to_be_in_viewport(ratio=0.5)


def table_of(content):
    return pd.read_csv(io.BytesIO(content), keep_default_na=False)


def test_an_iramuteq_corpus_leads_to_the_specificities_of_its_content_words(tab, public_data):
    upload(tab, "attention-new", public_data / "formats" / "manifeste_pc.txt")
    tab.choose(tab.main.get_by_role("combobox", name="Language"), "French")
    tab.press("Counts only")
    tab.sees("No model is used")
    tab.choose(tab.widget("keep").get_by_role("combobox"), "Content words")
    tab.sees("Stop words left out")
    tab.choose(tab.main.get_by_role("combobox", name="Compare parts by"), "partie")
    start(tab)
    tab.go("findings")
    tab.page.get_by_test_id("stSidebar").get_by_role("button", name="Open the result").click()

    tab.assert_whole_screen(3)
    name = tab.charts.first.locator(".role-axis-label").last.locator("text").nth(2)
    word = name.text_content()
    tab.click_in_chart(name)
    tab.sees(f"Occurrences of “{word}”")
    tab.choose(tab.widget("word").get_by_role("combobox"), "proletariat")
    expect(tab.page.locator("mark").first).to_have_text("prolétariat")
    scores = table_of(tab.download("-specificities-1-csv")).set_index("word")
    assert "bourgeoisie" in scores.index and "de" not in scores.index
    part = tab.widget("part").get_by_role("combobox").input_value()
    size = int(re.search(r"([\d,]+) tokens", part)[1].replace(",", ""))
    top = scores.iloc[0]
    law = hypergeom(round(top["frequency"] * size / top["expected"]), top["frequency"], size)
    assert 10 ** -top["specificity"] == pytest.approx(law.sf(top["count"] - 1), rel=1e-4)

    tab.press("Methods, captions and references")
    tab.sees("Lafon")
    tab.go("attention-parts-map")
    tab.assert_whole_screen(1)


def test_a_conllu_corpus_leads_to_named_clusters_of_a_lemmas_uses(tab, public_data, tiny):
    upload(tab, "senses-new", public_data / "formats" / "fr_sequoia-ud-dev.conllu")
    tab.press("Lemmas")
    tab.type("Words to study", "avoir")
    tab.type("Hugging Face name, or a folder", str(tiny("gpt2")))
    tab.sees("Uses to cluster")
    start(tab)
    tab.main.get_by_role("button", name="Open the result").first.click()

    expect(tab.lead).to_contain_text("uses of “avoir”")
    tab.click_in_chart(tab.charts.first.locator('path[aria-roledescription="point"]').first)
    expect(tab.main.get_by_text("The use that you clicked")).to_be_in_viewport()
    tab.type("Name of cluster 1", "passé")
    expect(tab.charts.first).to_contain_text("1: passé")
    tab.settle()
    uses = table_of(tab.download("-uses-csv"))
    assert set(uses["name"][uses["cluster"] == 1]) == {"passé"}
    assert {"a", "ont"} <= set(uses["form"])
