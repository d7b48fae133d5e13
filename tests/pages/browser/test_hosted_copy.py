"""The read-only site, served from an environment that has only the hosted requirements."""

import io
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browser import HEIGHT, PHONE_WIDTH, visit
from tests.support.helpers import result_id
from tests.support.servers import hosted_copy

pytestmark = pytest.mark.browser
STARTER, LARGE = "bert-base-cased on starter", "roberta-large on wordnet4"
CHARTS = {
    "layers-heatmaps": 2,
    "layers-dendrogram": 3,
    "layers-ranks": 2,
    "layers-pca": 3,
    "layers-quality": 4,
    "layers-compare": 2,
    "ranking-models": 1,
    "ranking-neighbours": 1,
    "pruning-costs": 4,
    "pruning-smaller": 1,
    "trace-sentence": 1,
    "senses-uses": 3,
    "senses-check": 1,
    "attention-map": 3,
    "attention-pairs": 4,
    "attention-parts": 3,
    "attention-parts-map": 1,
    "attention-parts-partners": 2,
    "attention-frequency": 2,
    "attention-heads": 1,
    "attention-training": 2,
    "attention-counted": 3,
    "depth-sweeps": 1,
    "depth-grid": 3,
    "depth-compare": 2,
    "depth-budget": 2,
    "depth-inside": 5,
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    with hosted_copy(folder) as server:
        yield server
    assert not any(folder.iterdir()), "the hosted copy wrote a file"


@pytest.fixture
def new_tab(chromium, server):
    with visit(chromium, server.address) as tab:
        yield tab


@pytest.fixture(scope="module")
def phone(chromium, server):
    """A profile of its own, since a profile remembers that the sidebar was closed."""
    screen = {"viewport": {"width": PHONE_WIDTH, "height": HEIGHT}, "has_touch": True}
    with chromium.browser.new_context(**screen) as own, visit(own, server.address) as tab:
        tab.open("depth-new")
        yield tab


def heatmap_square(tab, *values):
    marks = "".join(f'[aria-label*="{value};"]' for value in values)
    return tab.charts.first.locator(f".mark-rect path{marks}").first


def click_a_ranked_word(tab, number):
    label = tab.charts.first.locator(".role-mark.mark-text text").nth(number)
    word = label.text_content()
    tab.click_in_chart(label)
    expect(tab.page.locator("mark").first).to_have_text(word)
    return word


def test_every_screen_is_drawn_from_the_gallery(tab):
    for path, charts in {"": 7, **CHARTS}.items():
        tab.jump(path)
        tab.assert_whole_screen(charts)
    tab.go("depth-new")
    tab.sees("read-only")
    tab.go("findings")
    verdicts = pd.read_csv(io.BytesIO(tab.download("findings-csv")))["verdict"].tolist()
    expect(tab.main.locator(".ls-claim .ls-verdict")).to_have_text(verdicts)


def test_on_a_phone_every_chart_is_whole_and_legible(phone):
    for path, charts in {"layers-pca?view=circles": 2, "": 7, **CHARTS}.items():
        phone.jump(path)
        phone.assert_whole_and_legible(charts)


def test_on_a_phone_a_link_closes_the_sidebar_and_a_finger_does_not_drag_the_map(phone):
    for path in ("layers-heatmaps", "attention-map"):
        phone.page.get_by_test_id("stExpandSidebarButton").click()
        phone.go(path)
        expect(phone.page.locator(".ls-brand")).not_to_be_in_viewport()

    ticks = phone.charts.first.locator(".role-axis-label").last
    before = ticks.inner_html()
    phone.swipe(phone.charts.first)
    assert ticks.inner_html() == before
    phone.drag_with_mouse(phone.charts.first)
    phone.sees("Zoomed in")
    assert ticks.inner_html() != before


def test_the_address_follows_the_user_and_restores_the_view(tab):
    large = result_id(LARGE)
    tab.jump(f"layers-dendrogram?result={large}&groups=23&layer=7")
    tab.step_up("groups")
    tab.expect_parameter("groups", 24)
    tab.go("layers-pca")
    assert tab.parameters == {"result": large, "groups": "24", "layer": "7"}
    tab.step_up("layer")
    view = re.compile(r"layer 8\b.*\{8\}")
    expect(tab.charts.first).to_contain_text(view)
    tab.page.reload()
    expect(tab.charts.first).to_contain_text(view)
    tab.widget("view").get_by_role("radio").last.click()
    expect(tab.charts.first).to_contain_text("circles")
    tab.page.go_back()
    expect(tab.charts.first).to_contain_text(view)


@pytest.mark.parametrize(
    ("path", "chosen", "slider", "shown"),
    [
        ("layers-dendrogram", {"linkage": "average"}, "groups", "6 groups"),
        ("layers-pca", {"word": "40"}, "layer", "layer 6"),
    ],
)
def test_a_link_keeps_its_view_when_the_widgets_load_late(new_tab, path, chosen, slider, shown):
    tab, held = new_tab, []
    tab.page.route(re.compile("/(Selectbox|ButtonGroup)"), lambda route: held.append(route))
    view = {"result": result_id(LARGE), **chosen}
    tab.open(f"{path}?{urlencode(view)}&{slider}=5")
    tab.step_up(slider)
    tab.sees(shown)
    assert len(held) == 2
    for route in held:
        route.continue_()
    for role in ("combobox", "radio"):
        tab.page.get_by_role(role).first.wait_for()
    tab.step_up(slider)
    tab.expect_parameter(slider, 7)
    assert tab.parameters == view | {slider: "7"}


def test_a_clicked_word_shows_its_sentences_and_a_presentation_is_larger_and_plainer(tab):
    tab.jump(f"layers-ranks?result={result_id(STARTER)}")
    usual_width = tab.charts.first.bounding_box()["width"]
    first_word = click_a_ranked_word(tab, 41)

    expect(tab.main.get_by_role("slider")).to_have_count(1)
    tab.widget("present").get_by_text("Presentation").click()
    expect(tab.main.get_by_role("slider")).to_have_count(0)
    expect(tab.page.get_by_text("How to read this")).to_be_hidden()
    tab.settle()
    assert tab.charts.first.bounding_box()["width"] > 1.15 * usual_width
    word = click_a_ranked_word(tab, 40)
    assert word != first_word

    tab.page.get_by_role("button", name="Menu").click()
    tab.go("layers-pca")
    assert tab.parameters["present"] == "True"
    expect(tab.page.locator("mark").first).to_have_text(word)
    expect(tab.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    tab.click_in_chart(tab.charts.first.locator('path[aria-label*="word: violin"]'))
    expect(tab.page.locator("mark").first).not_to_have_text(word)


def test_the_comparison_follows_a_clicked_row_and_the_model_chosen(tab):
    tab.jump("layers-compare")
    tab.click_in_chart(heatmap_square(tab, "layer: 2", "against layer: 20"))
    expect(tab.lead).to_contain_text(re.compile(r"\b2 of bert-base-cased"))
    tab.choose(tab.widget("second").get_by_role("combobox"), "albert-base-v2")
    tab.widget("measure").get_by_text("Spearman").click()
    expect(tab.lead).to_contain_text(re.compile(r"\b2 of .*albert-base-v2.*Spearman"))


def test_a_clicked_head_opens_its_map(tab):
    pretrained = result_id("shakespeare, read by gpt2, 50,046 tokens, top 100")
    tab.jump(f"attention-heads?result={pretrained}")
    tab.assert_whole_screen(2)
    tab.click_in_chart(heatmap_square(tab, "layer: 5", "head: 12"))
    tab.expect_parameter("head", 60)
    tab.assert_whole_screen(3)
    expect(tab.charts.first).to_contain_text("layer 5, head 12")


def test_a_words_name_is_clicked_like_its_point_and_again_after_another_choice(tab):
    tab.jump(f"layers-pca?result={result_id(STARTER)}")
    names = tab.charts.first.locator(".role-mark.mark-text").last.locator("text")
    word = names.nth(3).text_content()
    name = names.filter(has_text=re.compile(f"^{word}$")).first
    tab.click_in_chart(name)
    expect(tab.page.locator("mark").first).to_have_text(word)
    tab.choose(tab.widget("word").get_by_role("combobox"), "ankle")
    expect(tab.page.locator("mark").first).to_have_text("ankle")
    tab.settle()
    tab.click_in_chart(name)
    expect(tab.page.locator("mark").first).to_have_text(word)


def test_back_undoes_one_choice_at_a_time(tab):
    tab.jump(f"layers-dendrogram?result={result_id(LARGE)}&groups=3")
    for groups in (4, 5):
        tab.step_up("groups")
        tab.sees(f"fall into {groups} groups")
    for groups in (4, 3):
        tab.page.go_back()
        tab.sees(f"fall into {groups} groups")


def test_back_leaves_a_question_in_one_step_and_returns_to_the_same_place(tab):
    tab.open("findings")
    last_claim = tab.main.locator(".ls-claim").last
    last_claim.scroll_into_view_if_needed()
    tab.page.get_by_test_id("stSidebar").get_by_text("Make a model smaller").click()
    expect(tab.title).to_have_text("Smaller model")
    tab.settle()
    tab.page.go_back()
    expect(tab.title).to_have_text("Findings")
    expect(last_claim).to_be_in_viewport()


def test_back_leaves_a_typed_address_in_one_step(new_tab):
    new_tab.open("findings")
    new_tab.open("layers-heatmaps")
    new_tab.expect_parameter("result", "layers-[0-9a-f]+")
    new_tab.page.evaluate("history.back()")
    expect(new_tab.title).to_have_text("Findings")


def test_a_click_on_a_model_chooses_what_is_taken_away(tab):
    tab.jump("ranking-models")
    tab.click_in_chart(tab.charts.first.locator('path[aria-label*="text: e5-small-v2"]'))
    tab.sees("e5-small-v2, with 12 of its 12 layers")


def test_zooming_the_map_names_more_words_and_its_data_downloads(tab):
    tab.jump("attention-map")
    labels = tab.charts.first.locator('.role-mark.mark-text text:not([font-size="0px"])')
    expect(labels).not_to_have_count(0)

    def ticks():
        return set(tab.charts.first.locator(".role-axis-label text").all_text_contents())

    before, whole = labels.count(), ticks()
    dots = tab.charts.first.locator('path[aria-roledescription="point"]').count()
    tab.charts.first.hover()
    tab.page.mouse.wheel(0, -700)
    expect(labels.nth(before + 20)).to_be_attached()
    tab.page.wait_for_timeout(500)  # Streamlit reports a selection only once it has stopped moving.
    tab.settle()
    zoomed = ticks()
    assert zoomed != whole
    name = tab.charts.first.locator(".role-mark.mark-text").last.get_by_text("thee", exact=True)
    name.dispatch_event("click")
    tab.expect_parameter("word", "thee")
    tab.sees("“thee”")
    assert ticks() == zoomed
    tab.go("attention-pairs")
    tab.go("attention-map")
    expect(labels).not_to_have_count(0)
    assert ticks() == zoomed
    tab.sees("Zoomed in")
    tab.main.get_by_test_id("stPopoverButton").first.click()
    saved = ElementTree.fromstring(tab.download("attention-map-svg"))
    texts = set(saved.itertext())
    assert zoomed <= texts and not whole <= texts
    assert len(pd.read_csv(io.BytesIO(tab.download("attention-map-csv")))) == dots
    tab.page.keyboard.press("Escape")
    tab.charts.first.dblclick(position={"x": 80, "y": 80})
    expect(tab.main).not_to_contain_text("Zoomed in")
    assert ticks() == whole


def test_a_downloaded_report_opens_offline(tab, new_tab, tmp_path):
    tab.jump("results?study=depth")
    (report := tmp_path / "report.html").write_bytes(tab.download("-html"))
    new_tab.page.goto(report.as_uri())
    expect(new_tab.page.locator("figure svg").first).to_be_visible()
    expect(new_tab.page.locator("pre").first).to_contain_text("layerscope sweep multi30k")
