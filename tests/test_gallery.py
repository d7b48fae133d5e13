import json
import tomllib
from itertools import product

import pytest

from core import LayerscopeError, analyse_layers, environment
from core.export.contents import read
from core.gallery import publishing, recipe
from core.models import checkpoints
from core.progress import silent
from core.store import results
from core.studies.depth.result import DepthResult
from core.studies.layers.result import LayersResult
from tests.support.helpers import run_cli


def shipped(study):
    return [stored for stored in results.scan()[0] if stored.study == study]


def test_every_shipped_result_is_whole_and_in_the_recipe():
    listed = tomllib.loads((environment.DATA / "gallery.toml").read_text("utf-8"))
    found, problems = results.scan()
    assert not problems and all(results.find_intact(stored.id) for stored in found)
    assert sum(f.stat().st_size for f in environment.GALLERY.rglob("*.*")) <= 40 * 10**6
    wanted = {pair for item in listed["layers"] for pair in product(item["words"], item["models"])}
    layers = list(map(LayersResult, shipped("layers")))
    assert sorted((r.arguments["words"], r.arguments["model"]) for r in layers) == sorted(
        (words, model) for words, model in wanted if model not in publishing.not_computed()
    )
    for result in layers:
        assert ("context" in result.words) == result.catalogue_entry.ships


def test_any_two_shipped_models_on_a_word_set_can_be_compared():
    compared = {r.arguments["words"]: r.models for r in map(read, shipped("comparison"))}
    for result in map(LayersResult, shipped("layers")):
        assert result.arguments["model"] in compared[result.arguments["words"]]


def test_the_shipped_sweep_is_finished_and_holds_no_text():
    (sweep,) = map(DepthResult, shipped("depth"))
    cells = sweep.cells()
    assert len(cells) == 56 and not sweep.pending
    assert cells.query("pair == 'de-en'")["bleu"].max() >= 28
    assert list(sweep.stored.manifest["files"]) == ["counts.npz"]


def test_a_model_that_cannot_be_had_is_listed_and_the_rest_go_on(
    tiny, table, tmp_path, monkeypatch
):
    def absent(name):
        raise checkpoints.ModelNotFoundError(name, "no hub")

    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    monkeypatch.setattr(checkpoints, "_hub", absent)
    listed = {"layers": [{"words": [table], "models": ["no/model", tiny("bert")]}]}
    lines = list(recipe.build(listed, silent))
    assert lines[0].startswith("Not computed") and lines[1] == "tiny-bert on words.csv"
    assert publishing.not_computed() == ["no/model"]


def test_a_gallery_of_ones_own_has_no_paths_and_text_only_on_request(tiny, table, tmp_path):
    assert "no result of your own" in run_cli("gallery", "--to", tmp_path / "mine").stderr
    own = analyse_layers(table, tiny("bert"))
    for flags in ([], ["--with-text"]):
        done = run_cli("gallery", "--to", tmp_path / "mine", *flags, "--json")
        assert json.loads(done.stdout) == {"ids": [own.id]}
        copy = LayersResult(results.read_folder(tmp_path / "mine" / own.id))
        assert copy.to_json() == own.to_json() and ("context" in copy.words) == bool(flags)
    assert copy.stored.manifest["command"] == "layerscope layers words.csv --model tiny-bert"
    assert tmp_path.parent.name not in json.dumps(copy.stored.manifest)


def test_a_gallery_copy_drops_the_bulk_and_recompute_restores_it(
    tiny, table, tmp_path, monkeypatch
):
    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    listed = {"layers": [{"words": [table], "models": [tiny("bert")]}]}
    assert list(recipe.build(listed, silent)) == ["tiny-bert on words.csv"]
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    light = analyse_layers(table, tiny("bert"))
    assert light.stored.in_gallery
    with pytest.raises(LayerscopeError, match="--recompute"):
        light.word_vectors(2)
    own = analyse_layers(table, tiny("bert"), recompute=True)
    assert own.id == light.id and own.word_vectors(2).shape == (40, 16)
