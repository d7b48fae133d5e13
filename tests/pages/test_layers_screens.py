import io
import re
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.helpers import result_id, write_table

pytestmark = pytest.mark.browser
CHARTS = {
    "Layer heatmaps": 2,
    "Dendrogram cutter": 2,
    "Word ranks": 2,
    "PCA": 3,
    "Clustering quality": 3,
}


def test_every_screen_draws_from_the_featured_result(visitor):
    visitor.open("layers-heatmaps")
    assert visitor.parameters["result"] == result_id("bert-base-cased on wordnet4")
    for title, charts in CHARTS.items():
        visitor.go(title)
        visitor.assert_whole_screen(charts)
    visitor.sees("follow subword split more than topic")
    vectors = pd.read_csv(io.BytesIO(visitor.download("Download the vectors")))
    assert vectors.shape == (679, 3 + 768)
    visitor.go("New analysis")
    visitor.sees("read-only")
    expect(visitor.page.get_by_role("button", name="Start")).to_have_count(0)


def test_the_cut_and_layer_follow_the_user_and_a_link_restores_them(visitor):
    large = result_id("roberta-large on wordnet4")
    visitor.open(f"layers-dendrogram?result={large}&groups=5&layer=7")
    visitor.sees("The cut gives 5 groups")
    visitor.slide("Number of groups", "ArrowRight")
    visitor.sees("The cut gives 6 groups")
    visitor.press("Height")
    visitor.slide("Height", "Home")
    visitor.sees("as it would on any words")
    visitor.go("PCA")
    assert visitor.parameters == {"result": large, "groups": "24", "layer": "7"}
    visitor.slide("Layer", "ArrowRight")
    visitor.sees("Words in layer 8, of group {8}")
    visitor.page.reload()
    visitor.sees("Words in layer 8, of group {8}")
    visitor.press("All circles")
    visitor.sees("Every layer's circles")
    visitor.choose("Result", "gpt2 on wordnet4")
    expect(visitor.page.locator(".ls-chip")).not_to_have_count(24)


@pytest.mark.parametrize(
    ("screen", "chosen", "slider", "name", "lead"),
    [
        ("dendrogram", {"linkage": "average"}, "Number of groups", "groups", "gives {} groups"),
        ("pca", {"word": "40"}, "Layer", "layer", "Words in layer {},"),
    ],
)
def test_a_link_keeps_its_view_when_the_controls_arrive_late(
    visitor, screen, chosen, slider, name, lead
):
    held = []
    visitor.page.route(re.compile("/(Selectbox|ButtonGroup)"), lambda route: held.append(route))
    view = {"result": result_id("roberta-large on wordnet4"), **chosen}
    visitor.open(f"layers-{screen}?{urlencode(view)}&{name}=5")
    visitor.slide(slider, "ArrowRight")
    visitor.sees(lead.format(6))
    assert len(held) == 2
    for route in held:
        route.continue_()
    for role in ("combobox", "radio"):
        visitor.page.get_by_role(role).first.wait_for()
    visitor.slide(slider, "ArrowRight")
    expect(visitor.page).to_have_url(re.compile(f"{name}=7"))
    visitor.settle()
    assert visitor.parameters == view | {name: "7"}


def test_a_stale_link_still_opens(visitor):
    visitor.open("layers-ranks?result=gone&layers=99&groups=x&word=-4&top=0&linkage=none")
    visitor.sees("There is no result gone here")
    expect(visitor.charts).to_have_count(2)


def test_a_word_leads_to_its_sentences(visitor):
    visitor.open(f"layers-ranks?result={result_id('bert-base-cased on starter')}")
    cell = visitor.charts.first.locator(".role-mark.mark-text text").nth(40)
    word = cell.text_content()
    visitor.click_in_chart(cell)
    expect(visitor.page.locator("mark").first).to_have_text(word)
    visitor.choose("Find a word", "bank (finance")
    visitor.sees("The bank turned down their request")
    visitor.sees("We sat on the bank")
    visitor.go("PCA")
    visitor.sees("The bank turned down their request")
    point = visitor.charts.first.locator('path[aria-label*="word: violin"]')
    visitor.click_in_chart(point)
    expect(visitor.page.locator("mark").first).not_to_have_text("bank")
    visitor.press("Word map")
    table = pd.read_csv(io.BytesIO(visitor.download("Data as CSV")))
    assert len(table) == 200 and {"word", "axis_1", "axis_2"} <= set(table)


def test_an_upload_runs_to_a_result_through_cancel_and_reload(owner, tiny, table, rows):
    markup = "![x](http://127.0.0.1:9/x) <b>bold</b>"
    unlabelled = [{"word": row["word"], "context": f"{row['context']} {markup}"} for row in rows]
    write_table(table, [*unlabelled, {"word": markup, "context": "Absent."}])
    owner.open("layers-new")
    owner.press("Upload")
    owner.page.locator("input[type=file]").set_input_files(table)
    owner.sees(f'Row 42 is skipped: "{markup}"')
    owner.sees("40 rows, no labels")
    owner.choose("Model", "Another model")
    owner.type("Hugging Face name, or a folder", str(tiny("bert")))
    owner.press("Start")
    owner.press("Cancel")
    owner.sees("Cancelled")
    owner.press("Resume")
    expect(owner.page.get_by_role("button", name="Cancel")).to_be_visible()
    owner.page.reload()
    owner.press("Open the result")
    for title, charts in list(CHARTS.items())[:-1]:
        owner.go(title)
        owner.assert_whole_screen(charts)
    owner.go("Word ranks")
    owner.sees(markup)
    expect(owner.page.get_by_test_id("stMain").locator("img, b")).to_have_count(0)
    owner.go("Clustering quality")
    owner.sees("no labels, so there is no NMI")
    assert len(pd.read_csv(io.BytesIO(owner.download("Download the vectors")))) == 40


def test_a_gallery_result_fetches_its_sentences_on_request(public_data, owner):
    owner.open(f"layers-ranks?result={result_id('bert-base-cased on yahoo-topics')}")
    owner.sees("does not ship with Layerscope")
    owner.press("Fetch the sentences")
    expect(owner.page.locator("mark").first).to_be_visible()
