"""A zip holds all that its result needs, once the result and its uploads have been deleted."""

import shutil

import numpy as np
import pytest

import core
from core.inputs.reading.uploads import keep_together, keep_upload
from core.store import archives
from core.studies.sharing import published
from tests.release.observing import FIXTURES
from tests.support.corpora import patterned_text
from tests.support.homes import released

pytestmark = pytest.mark.usefixtures("quick_kmeans", "no_workers")


def through_a_zip(result, tmp_path):
    (path,) = core.export_result(result, tmp_path, as_zip=True)
    core.delete_result(result)
    assert not list(tmp_path.glob("home/uploads/*"))
    return core.import_result(path)


def uploaded(folder):
    return keep_together({file.name: file.read_bytes() for file in folder.iterdir()})


def test_a_sweep_on_uploaded_text_can_be_ablated(numbers, tmp_path):
    sweep = core.run_sweep(uploaded(numbers), "de", "en", pairs="en-fr", cells="1x1", steps=3)
    ablation = core.look_inside(through_a_zip(sweep, tmp_path), "1x1:en-fr")
    swept = sweep.cells().set_index("pair").loc["en-fr", "dev_loss"]
    assert ablation.to_json()["dev_loss"] == pytest.approx(swept, abs=1e-4)


def test_so_can_one_that_the_release_stored_without_its_text(home, tmp_path):
    (folder,) = FIXTURES.glob("7183475/results/depth-*")
    (upload,) = FIXTURES.glob("7183475/uploads/*/upload")
    source = released(tmp_path / "other", folder.name, "7183475").manifest["input"]
    released(home, folder.name, "7183475", input=source | {"source": str(uploaded(upload))})
    sweep = through_a_zip(core.open_result(folder.name), tmp_path)
    swept = sweep.cells().loc[0, "dev_loss"]
    assert core.look_inside(sweep, "1x1").to_json()["dev_loss"] == pytest.approx(swept, abs=0.05)


def test_a_ranking_finds_its_models_folders_though_they_have_one_name(tiny, text_table, tmp_path):
    models = [shutil.copytree(tiny(name), tmp_path / name / "final") for name in ("bert", "gpt2")]
    upload = keep_upload("texts.csv", text_table.read_bytes())
    ranking = core.rank_embeddings(upload, models, unit="text")
    choices = ranking.ranking().drop_duplicates("model").index
    before = [ranking.embed(["A river."], choice) for choice in choices]
    imported = through_a_zip(ranking, tmp_path)
    assert set(imported.ranking()["model"]) == {"final", "final (2)"}
    for choice, vectors in zip(choices, before, strict=True):
        np.testing.assert_allclose(imported.embed(["A river."], choice), vectors)
    assert core.save_model(imported, tmp_path / "saved")["layers"]


def test_on_another_machine_a_models_folder_is_found_by_its_name(
    tiny, text_table, tmp_path, monkeypatch
):
    model = shutil.copytree(tiny("bert"), tmp_path / "models" / "my model")
    ranking = core.rank_embeddings(text_table, [model], unit="text")
    (path,) = core.export_result(ranking, tmp_path, as_zip=True)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    imported = core.import_result(path)
    with pytest.raises(core.LayerscopeError, match="from the folder that holds it"):
        imported.embed(["A river."])
    monkeypatch.chdir(model.parent)
    np.testing.assert_allclose(imported.embed(["A river."]), ranking.embed(["A river."]))


def test_a_corpus_can_be_counted_again_for_other_words(tmp_path):
    upload = keep_upload("tale.txt", patterned_text().encode())
    imported = through_a_zip(core.analyse_attention(upload, counts_only=True, top=5), tmp_path)
    again = core.analyse_attention(imported.id, counts_only=True, words="fox,king,tree")
    assert set(again.to_json()["words"]) == {"fox", "king", "tree"}


def test_a_whole_result_replaces_a_visitors_copy_and_not_the_reverse(sample, tmp_path):
    own = sample("layers")
    (whole,) = core.export_result(own, tmp_path, as_zip=True)
    (light := tmp_path / "light.zip").write_bytes(archives.pack(published(own.stored, False)))
    core.delete_result(own)
    found = ["context" in core.import_result(path).words for path in (light, whole, light)]
    assert found == [False, True, True]


def test_the_ranked_rows_can_be_embedded_without_their_file(tiny, text_table, tmp_path):
    upload = keep_upload("texts.csv", text_table.read_bytes().replace(b"\n", b"\n,\n", 1))
    ranking = core.rank_embeddings(upload, [tiny("bert")], unit="text")
    core.embed_table(ranking, upload, tmp_path / "before.npy")
    imported = through_a_zip(ranking, tmp_path)
    assert core.embed_table(imported, imported.id, tmp_path / "after.npy")["unusable"] == 1
    np.testing.assert_allclose(np.load(tmp_path / "after.npy"), np.load(tmp_path / "before.npy"))
