"""The results that come with Layerscope."""

import json
import tomllib
from itertools import product

import pytest

from core import environment
from core.gallery import publishing, summaries
from core.store import results
from core.studies.attention import sentences
from core.studies.attention.gpt.plan import preset_steps
from core.studies.depth.result import DepthResult
from core.studies.layer_measures import MEASURES
from core.studies.layers.result import LayersResult
from core.studies.registry import read
from core.studies.sharing import published


def shipped(study):
    return [stored for stored in results.scan()[0] if stored.study == study]


def test_every_shipped_result_is_whole_and_in_the_recipe():
    listed = tomllib.loads((environment.DATA / "gallery.toml").read_text("utf-8"))
    found, problems = results.scan()
    assert not problems and all(results.find_intact(stored.id) for stored in found)
    assert sum(f.stat().st_size for f in environment.GALLERY.rglob("*.*")) <= 55 * 10**6
    wanted = {pair for item in listed["layers"] for pair in product(item["words"], item["model"])}
    layers = list(map(LayersResult, shipped("layers")))
    assert sorted((r.settings.words, r.settings.model) for r in layers) == sorted(
        (words, model) for words, model in wanted if model not in publishing.not_computed()
    )
    for result in layers:
        assert ("context" in result.words) == result.catalogue_entry.ships
        assert result.unit == "word" or result.words["word"].str.fullmatch(r"row \d+").all()
        assert result.facts["measures"] == list(MEASURES)


def test_each_shipped_model_on_a_word_set_can_be_compared_with_bert():
    comparisons = list(map(read, shipped("comparison")))
    for result in map(LayersResult, shipped("layers")):
        pair = {result.settings.model, "google-bert/bert-base-cased"}
        own = [one for one in comparisons if one.settings.words == result.settings.words]
        assert result.unit == "text" or any(pair <= set(one.models) for one in own)


def test_each_task_has_a_shipped_ranking_of_four_models_with_no_text():
    found = list(map(read, shipped("ranking")))
    assert {result.task for result in found} == {"labels", "retrieval", "pairs"}
    for result in found:
        assert len(result.names) >= 4 and all(map(result.has_details, result.deciding))
        assert "context" not in result.words
        assert result.words["word"].str.fullmatch(r"row \d+").all()


def test_the_shipped_sweeps_are_finished_and_hold_no_text():
    sweeps = list(map(DepthResult, shipped("depth")))
    assert {sweep.steps("de-en"): len(sweep.cells()) for sweep in sweeps} == {1200: 69, 4800: 9}
    for sweep in sweeps:
        assert not sweep.pending
        assert sweep.cells().query("pair == 'de-en'")["bleu"].max() >= 28
        assert list(sweep.manifest["files"]) == ["counts.npz"]


def test_each_shipped_model_beats_the_baseline_and_has_no_text_or_weights():
    found = list(map(read, shipped("attention")))
    assert {r.settings.corpus[0] for r in found} == {"shakespeare", "cicero", "macron", "semcor"}
    assert all(result.corpus() is None and not result.weights for result in found)
    for result in (result for result in found if not result.model):
        manifest = result.manifest
        assert "does not beat" not in sentences.quality(result)
        assert manifest["attention_total"] == pytest.approx(manifest["query_positions"], rel=1e-6)
        preset = "quick" if result.parts else "full"
        assert result.settings.steps == preset_steps(preset, manifest["input"]["tokens"], 20)


def test_the_shipped_uses_have_no_sentences():
    found = list(map(read, shipped("senses")))
    assert len(found) == 2 and all("context" not in result.uses() for result in found)


def test_the_stored_summaries_are_those_of_the_shipped_results():
    def rounded(text):
        return json.loads(text, parse_float=lambda number: pytest.approx(float(number), abs=1e-4))

    stored = (environment.GALLERY / summaries.FILE).read_text("utf-8")
    advice = "Run: python -m core.gallery.summaries"
    assert json.loads(json.dumps(summaries.of_gallery())) == rounded(stored), advice


def test_the_shipped_results_are_published_copies_in_todays_format():
    for stored in results.scan()[0]:
        assert results.read_as_written(stored.folder).manifest == stored.manifest
        has_our_text = stored.study == "trace" or stored.has("moved.parquet")
        assert not stored.has("moved.parquet") or stored.manifest["input"]["name"] == "starter"
        assert published(stored, has_our_text).manifest == stored.manifest
        assert not stored.outdated
