"""A user's choices stay, labels follow them, and downloads are what the screen shows."""

import pytest

from core import analyse_layers, delete_result, run_sweep
from core.inputs.catalogue.item_sources import source_in_words
from core.jobs import records
from tests.support.helpers import result_id, write_table
from tests.support.parallel import write_numbers


def test_the_maps_exclusions_and_axes_outlast_punctuation_and_another_screen(visitor):
    visitor.open("attention-map?without=%2C&without=thee&axes=1-3")
    visitor.set("punctuation", False)
    visitor.set("without", [",", "thee", "thou"])
    visitor.set("punctuation", True)
    visitor.go("attention-pairs")
    visitor.go("attention-map")
    assert not {",", "thee", "thou"} & set(visitor.table("attention-map")["word"])
    assert "“,” “thou” “thee”" in visitor.title_of_chart() and visitor.parameters["axes"] == "1-3"


def test_a_budget_outlasts_the_language_pair(visitor):
    visitor.open("depth-grid?parameters=800000")
    visitor.set("pair", "en-fr")
    assert "No model fits" in visitor.lead and "The smallest has" in visitor.text


def test_choosing_the_second_as_the_first_swaps_them(visitor):
    visitor.open("depth-compare?first=2x6-pre&second=6x2-pre")
    visitor.set("first", "6x2-pre")
    assert (visitor.widget("first").value, visitor.widget("second").value) == ("6x2-pre", "2x6-pre")


def test_the_best_layers_mark_follows_the_result(visitor):
    visitor.open("layers-quality?layer=10")
    assert "Layer 10 (best)" in visitor.widget("layer").options
    visitor.set("result", result_id("SmolLM2-135M on wordnet4"))
    assert "Layer 10 (best)" not in visitor.widget("layer").options


def test_the_dendrograms_table_has_the_groups_and_their_stability(visitor):
    visitor.open("layers-dendrogram?linkage=average&groups=5")
    table = visitor.table("dendrogram-average")
    groups = table[table["is_group"]]
    assert set(groups["layers"]) == {"1", "2–4", "5–8", "9–11", "12"}
    assert f"{groups['stability'].astype(float).min():.0%}" in visitor.lead


def test_heads_that_hardly_differ_have_nearly_the_same_colour(visitor):
    visitor.open("attention-heads")
    low, *_, high = visitor.charts[0]["layer"][0]["encoding"]["fill"]["scale"]["domain"]
    assert high - low >= 0.29


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("wordnet:12445628-n:definition", "WordNet's definition of noun sense 12445628"),
        ("semcor:br-a01:3", "sentence 3 of SemCor's text br-a01"),
        ("yahoo:train_2_82", "Yahoo! Answers question train_2_82"),
        ("my notes", "my notes"),
    ],
)
def test_a_source_is_spelt_out(source, words):
    assert source_in_words(source) == words


def test_skipped_rows_are_listed_with_their_reasons(owner, tiny, table, rows):
    write_table(table, [*rows, {"word": "absent", "context": "It is not here.", "label": "x"}])
    analyse_layers(table, tiny("bert"))
    owner.open("layers-heatmaps")
    assert any('Row 42: "absent"' in line for line in owner.texts("small", owner.test.sidebar))


def test_the_label_column_can_be_chosen_alone(owner, table, rows):
    write_table(table, [row | {"side": "ab"[n % 2]} for n, row in enumerate(rows)])
    owner.open_form("layers-new", table)
    owner.set("Column for label", "side")
    assert "40 rows, 2 labels" in owner.text


def test_a_job_says_when_its_result_was_there_already_and_goes_with_it(owner, tiny, table, home):
    first = analyse_layers(table, tiny("bert"))
    manifest = first.stored.folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace(first.manifest["created"][:4] + "-", "2020-"))
    owner.open_form("layers-new", table.rename(table.with_name("other.csv")))
    owner.name_model(tiny("bert"))
    owner.press("Start")
    owner.work_on_job()
    assert f"run already, as “{first.title}”" in owner.text
    delete_result(first)
    owner.run()
    assert not owner.widgets("Open the result") and not records.list_jobs()


def test_layer_ablation_offers_to_run_on_the_users_own_sweep(owner, tmp_path):
    sweep = run_sweep(write_numbers(tmp_path / "numbers"), "de", "en", cells="1x1", steps=2)
    owner.open("depth-sweeps")
    owner.go("depth-inside")
    assert sweep.title in owner.texts("info")[0]
    owner.set("Model", "1+1 post-norm, de-en, seed 0")
    owner.press("Measure its layers")
    (job,) = records.list_jobs()
    assert job.request["title"] == "Layer ablation of 1+1 post-norm, de-en, seed 0"
    assert job.request["arguments"]["sweep"] == sweep.id
