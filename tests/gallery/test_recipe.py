import pytest

from core import LayerscopeError, analyse_layers, environment
from core.gallery import publishing, recipe
from core.models.loading import checkpoints, hub
from core.progress import silent
from core.store import results

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def test_a_model_that_cannot_be_had_is_listed_and_the_rest_go_on(
    tiny, table, tmp_path, monkeypatch
):
    def absent(name, revision):
        raise hub.ModelNotFoundError(name, "no hub")

    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    monkeypatch.setattr(checkpoints, "_from_hub", absent)
    listed = {"layers": [{"words": [table], "model": ["no/model", tiny("bert")]}]}
    lines = list(recipe.build(listed, silent))
    assert lines[0].startswith("Not computed") and lines[1] == "tiny-bert on words.csv"
    assert publishing.not_computed() == ["no/model"]


def test_a_gallery_copy_drops_the_bulk_and_recompute_restores_it(
    tiny, table, tmp_path, monkeypatch
):
    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    listed = {"layers": [{"words": [table], "model": [tiny("bert")]}]}
    assert list(recipe.build(listed, silent)) == ["tiny-bert on words.csv"]
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    light = analyse_layers(table, tiny("bert"))
    assert light.stored.in_gallery
    with pytest.raises(LayerscopeError, match="--recompute"):
        light.word_vectors(2)
    own = analyse_layers(table, tiny("bert"), recompute=True)
    assert own.id == light.id and own.word_vectors(2).shape == (40, 16)


def test_a_gallery_result_keeps_its_id_when_its_method_changes(tiny, table, tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "GALLERY", gallery := tmp_path / "gallery")
    listed = {"layers": [{"words": [table], "model": [tiny("bert")]}]}
    list(recipe.build(listed, silent))
    (first,) = map(results.read_folder, gallery.glob("layers-*"))
    monkeypatch.setattr("core.studies.layers.compute._METHOD_VERSION", 99)
    list(recipe.build(listed, silent))
    (second,) = map(results.read_folder, gallery.glob("layers-*"))
    assert second.id == first.id and second.manifest["key"] != first.manifest["key"]
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    assert analyse_layers(table, tiny("bert")).stored.folder == first.folder
