import json

import numpy as np
import pytest
from scipy.stats import spearmanr

from core import LayerscopeError, analyse_layers, compare_models, make_gallery
from core.export import contents
from core.studies.comparison import sentences
from tests.support import tiny_models
from tests.support.commands import run_command
from tests.support.figures import drawn_texts
from tests.support.helpers import write_table
from tests.support.plain import unbiased_cka
from tests.support.results import repeat

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def test_a_comparison_follows_from_each_models_own_vectors(tiny, table, tmp_path):
    models = [str(tiny("bert")), str(tiny_models.save("gpt2", tmp_path / "deep", depth=5))]
    result = compare_models(table, models)
    bert, deep = (analyse_layers(table, model) for model in models)
    x, y = (r.word_vectors(n).to_numpy(float) for r, n in ((bert, 2), (deep, 4)))
    found = result.similarity(*models)
    assert found.shape == (3, 5) and found.loc[2, 4] == pytest.approx(unbiased_cka(x, y), abs=1e-6)
    rho = spearmanr(bert.ranks[1], deep.ranks[3]).statistic
    assert result.similarity(*models[::-1], "spearman").loc[4, 2] == pytest.approx(rho, abs=1e-6)
    assert result.matches(0, 1, "unbiased")["match"].tolist() == found.idxmax(axis=1).tolist()
    assert repeat(result).id == result.id
    heatmap, best_matches, *_ = contents.report_views(result)[0].figures
    assert "Layer of deep" in drawn_texts(heatmap) and "deep" in drawn_texts(best_matches)
    assert len(contents.tables(result)["pairs"]) == 15


def test_a_row_that_one_model_cannot_read_is_left_out_for_all(tiny, table, rows, tmp_path):
    models = [tiny("gpt2"), tiny("bert")]
    more = write_table(tmp_path / "more.csv", [{"word": "水", "context": "Cold 水."}, *rows])
    with_it, without = (compare_models(words, models).to_json() for words in (more, table))
    assert [item["row"] for item in with_it["skipped"]] == [2]
    np.testing.assert_allclose(with_it["pairs"][0]["rv"], without["pairs"][0]["rv"], atol=1e-5)


def test_an_untrained_model_is_seeded_and_is_the_baseline(tiny, table, tmp_path, monkeypatch):
    trained = tiny_models.save("bert", tmp_path / "trained", seed=7)
    models = [str(trained), str(tiny("gpt2")), f"untrained:{trained}"]
    done = run_command("compare", table, *(f"--model={model}" for model in models), "--json")
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    result = compare_models(table, models)
    baseline = result.similarity(models[0], models[2])
    np.testing.assert_allclose(json.loads(done.stdout)["pairs"][1]["unbiased"], baseline, atol=1e-5)
    assert baseline.to_numpy().max() < 0.99
    said = sentences.match(result, 0, 1, "unbiased", 2)
    assert f"untrained trained reaches {baseline.loc[2].max():.3f}" in said
    make_gallery(tmp_path / "site")
    assert tmp_path.parent.name not in (tmp_path / "site" / result.id / "manifest.json").read_text()
    with pytest.raises(LayerscopeError, match="two or more different models"):
        compare_models(table, [trained, trained])
