"""The app on the user's own machine, with their own files, from upload to download."""

import io
import re
import shutil
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import hypergeom

from core import analyse_attention, analyse_layers, delete_result, export_result, rank_embeddings
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import write_table
from tests.support.inputs import write
from tests.support.parallel import write_numbers
from tests.support.servers import own_copy
from tests.support.tagged import tagged_corpus

pytestmark = pytest.mark.browser
MARKUP = "![x](http://127.0.0.1:9/x) <b>bold</b>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with own_copy(tmp_path_factory.mktemp("own")) as server:
        yield server


@pytest.fixture(autouse=True)
def servers_home(home, server, monkeypatch):
    """Store the test's results in the server's home, and empty it afterwards."""
    monkeypatch.setenv("LAYERSCOPE_HOME", str(server.home))
    yield
    shutil.rmtree(server.home, ignore_errors=True)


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


def assert_shown_literally(tab, text):
    tab.sees(text)
    expect(tab.main.locator("img, b")).to_have_count(0)


def test_an_upload_runs_through_a_reload_to_a_result_and_a_download(tab, tiny, table, rows):
    unlabelled = [{"word": row["word"], "context": f"{row['context']} {MARKUP}"} for row in rows]
    write_table(table, [*unlabelled, {"word": MARKUP, "context": "Absent."}])
    tab.jump("layers-new")
    tab.press("Upload")
    tab.page.locator("input[type=file]").set_input_files(table)
    assert_shown_literally(tab, f'Row 42 is skipped: "{MARKUP}"')
    tab.type("Model: a Hugging Face name, or a folder", str(tiny("bert")))
    tab.sees("tiny-bert: nothing to download")
    tab.page.reload()
    tab.sees("Using words.csv")
    tab.sees("tiny-bert: nothing to download")
    tab.press("Start")
    expect(tab.page.get_by_role("button", name="Cancel")).to_be_visible()
    tab.page.reload()
    tab.press("Open the result")

    tab.assert_whole_screen(2)
    for path, charts in (("layers-dendrogram", 3), ("layers-pca", 3), ("layers-ranks", 2)):
        tab.go(path)
        tab.assert_whole_screen(charts)
    assert_shown_literally(tab, MARKUP)
    tab.go("layers-quality")
    assert len(table_of(tab.download("-vectors-"))) == 40


def test_a_new_name_is_shown_at_once_and_literally(tab, tiny, table, quick_kmeans):
    analyse_layers(table, tiny("bert"))
    tab.jump("results")
    tab.type("Name", MARKUP)
    expect(tab.widget("result").get_by_role("combobox")).to_have_value(MARKUP)
    tab.press("Delete…")
    tab.page.get_by_role("button", name="Delete it").click()
    assert_shown_literally(tab, f"Deleted: {MARKUP}")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_a_trained_models_charts_are_drawn_and_a_clicked_pair_leads_to_the_text(tab, tmp_path):
    write(tmp_path, {"a.conllu": tagged_corpus(), "tale.txt": patterned_text()})
    tagged = analyse_attention(tmp_path / "a.conllu", lemmas=True, **SMALL_MODEL)
    tale = analyse_attention(tmp_path / "tale.txt", **SMALL_MODEL)
    tab.jump(f"attention-map?result={tagged.id}")
    tab.assert_whole_screen(3)
    expect(tab.charts.first.locator(".role-legend-label")).to_have_text(["NOUN", "VERB", "DET"])

    tab.jump(f"attention-training?result={tale.id}&window=1")
    tab.assert_whole_screen(3)
    tab.go("attention-map")
    tab.assert_whole_screen(3)
    tab.choose(tab.widget("word").get_by_role("combobox"), "fox")
    tab.sees("“fox”")
    tab.go("attention-pairs")
    tab.charts.nth(1).locator('path[aria-label*="collocate: sleeps;"]').click()
    tab.sees("“fox” and “sleeps”")
    expect(tab.page.locator("mark").nth(15)).to_have_text(re.compile("fox|sleeps"))


def test_uploaded_files_run_to_a_sweep_and_a_layer_ablation_that_are_drawn(owner, tab, tmp_path):
    """AppTest fills in the forms and the browser draws, so that one sweep serves both."""
    owner.open_form("depth-new", *write_numbers(tmp_path / "numbers").iterdir())
    owner.set("Steps", 3)
    owner.set("Tokens per batch", 600)
    owner.set("Models to train, as encoder + decoder layers", "1x1,2x1")
    owner.press("Start")
    owner.finish_job()
    sweep = owner.parameters["result"]
    owner.go("depth-compare")
    assert "one seed each" in owner.lead
    assert "up to 600 tokens" in " ".join(owner.texts("small", owner.test.sidebar))
    assert len(owner.test.dataframe[0].value) == 40

    owner.go("depth-new")
    owner.choose("Model", "2+1")
    owner.press("Measure its layers")
    owner.finish_job()
    assert "failed to train" in owner.lead

    tab.jump(f"depth-inside?result={owner.parameters['result']}")
    tab.assert_whole_screen(7)
    for path, charts in (("depth-sweeps", 1), ("depth-grid", 3), ("depth-compare", 2)):
        tab.go(path)
        tab.assert_whole_screen(charts)
    assert tab.parameters["result"] == sweep
    expect(tab.page.get_by_test_id("stDataFrame")).to_be_visible()


def test_a_clicked_candidate_is_chosen_and_its_name_follows_the_result(tab, tiny, table):
    own = rank_embeddings(table, tiny("bert"))
    tab.jump(f"ranking-models?result={own.id}&details=True")
    candidate = tab.widget("choice").get_by_role("combobox")
    expect(candidate).to_have_value(re.compile(r"^1\. .*tiny-"))
    tab.choose(tab.widget("result").get_by_role("combobox"), "Ranking of 7 models")
    expect(candidate).to_have_value(re.compile("1. layer 11 of all-mpnet"))
    stock = tab.charts.nth(2).locator('path[aria-label*="choice: 324;"]').last
    tab.click_in_chart(stock)
    tab.expect_parameter("choice", 324)
    expect(tab.charts.nth(1)).to_contain_text("gpt2")
    tab.choose(candidate, "1. layer 11 of all-mpnet")
    expect(tab.charts.nth(1)).to_contain_text("all-mpnet")
    tab.settle()
    tab.click_in_chart(stock)
    tab.expect_parameter("choice", 324)


def test_an_iramuteq_corpus_leads_to_the_specificities_of_its_content_words(tab, public_data):
    upload(tab, "attention-new", public_data / "formats" / "manifeste_pc.txt")
    tab.choose(tab.main.get_by_role("combobox", name="Language"), "French")
    tab.press("Only count words")
    tab.unfold("More settings")
    tab.choose(tab.widget("keep").get_by_role("combobox"), "Content words")
    tab.sees("Function words left out")
    tab.choose(tab.main.get_by_role("combobox", name="Compare sub-corpora by"), "partie")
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
    tab.press("More settings")
    tab.press("Lemmas")
    tab.type("Words to study, with commas between them", "avoir")
    tab.type("Model: a Hugging Face name, or a folder", str(tiny("gpt2")))
    tab.sees("Uses to cluster")
    tab.sees("tiny-gpt2: nothing to download")
    tab.type("Uses of each word", "3")
    tab.sees("Uses of each word is 3")
    expect(tab.main.get_by_role("button", name="Start", exact=True)).to_be_disabled()
    tab.type("Uses of each word", "200")
    tab.sees("tiny-gpt2: nothing to download")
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


def test_a_zip_past_streamlits_usual_limit_is_imported(tab, tiny, table, tmp_path):
    result = analyse_layers(table, tiny("bert"))
    (zipped,) = export_result(result, tmp_path, as_zip=True)
    delete_result(result)
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr("padding", bytes(220 * 2**20))
    tab.jump("results")
    tab.page.locator("input[type=file]").set_input_files(zipped)
    tab.sees(f"Imported: {result.title}")
    zipped.unlink()


def test_back_returns_from_a_next_step_at_once(tab):
    tab.open("senses-uses?word=grave")
    tab.expect_parameter("result", "senses-[0-9a-f]+")
    before = tab.page.url
    tab.press("Map the words of this corpus")
    expect(tab.title).to_have_text("Compare attention with co-occurrence")
    expect(tab.page.get_by_role("button", name="Start")).to_be_in_viewport()
    tab.settle()
    tab.page.go_back()
    expect(tab.page).to_have_url(before)
