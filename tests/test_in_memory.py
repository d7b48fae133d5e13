"""Data and models given from a notebook give the results that their files do."""

import sys

import datasets
import nbformat
import numpy as np
import pandas as pd
import pytest
import torch
import transformers as hf
from sentence_transformers import SentenceTransformer

import core
from core.environment import ROOT
from tests.support import sentence_models
from tests.support.corpora import patterned_text


def test_a_table_in_any_form_ranks_as_its_file_does(text_table, tiny):
    table = pd.read_csv(text_table)
    expected = core.rank_embeddings(text_table, tiny("bert"), unit="text").ranking()
    numbered = datasets.Dataset.from_pandas(table).class_encode_column("label")
    for data in (table, numbered, list(table.itertuples(index=False, name=None))):
        found = core.rank_embeddings(data, tiny("bert"), unit="text", seed=np.int64(0))
        assert found.ranking().equals(expected) and found.labels == sorted(set(table["label"]))
    with pytest.raises(core.LayerscopeError, match="one split of the data set: train"):
        core.rank_embeddings(datasets.DatasetDict(train=numbered), tiny("bert"))


def test_a_list_of_strings_is_texts_unless_it_names_files(texts, tiny, tmp_path, quick_kmeans):
    result = core.analyse_layers(texts, tiny("bert"), sample=np.int32(20))
    assert result.unit == "text" and set(result.words["context"]) < set(texts)
    tales = [patterned_text(30, seed) for seed in range(2)]
    for name, tale in zip("ab", tales, strict=True):
        (tmp_path / f"{name}.txt").write_text(tale, "utf-8")
    files = [str(tmp_path / f"{name}.txt") for name in "ab"]
    counts = [core.analyse_attention(one, counts_only=True) for one in (pd.Series(tales), files)]
    assert counts[0].cooccurrence(np.int64(2)).equals(counts[1].cooccurrence(2))
    with pytest.raises(core.LayerscopeError, match="no such file"):
        core.analyse_attention(["one.txt", "two.txt"])


def test_a_table_is_embedded_row_for_row(text_table, tiny, tmp_path):
    result = core.rank_embeddings(text_table, tiny("bert"), unit="text")
    new = ["A loan.", None, "Her knee."]
    expected = result.embed(new)
    for data in (pd.DataFrame({"text": new}, [7, 3, 5]), datasets.Dataset.from_dict({"text": new})):
        np.testing.assert_allclose(result.embed(data, np.int64(1)), expected, atol=1e-6)
    core.embed_table(result, new, tmp_path / "v.npy")
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), expected, atol=1e-6)


def test_parallel_text_may_be_a_table(numbers, no_workers):
    sides = {code: (numbers / f"train.{code}").read_text().splitlines() for code in ("de", "en")}
    data = datasets.Dataset.from_dict({"translation": pd.DataFrame(sides).to_dict("records")})
    sweep = core.run_sweep(data, "de", "en", cells="1x1", seeds=np.arange(2), steps=np.int64(2))
    assert sweep.cells()["seed"].tolist() == [0, 1]


def test_a_loaded_model_is_read_as_it_is_now_and_left_alone(table, tiny, home, quick_kmeans):
    model = hf.AutoModel.from_pretrained(tiny("bert")).train()
    model.config.dtype = None
    expected = core.analyse_layers(table, tiny("bert")).word_vectors(2)
    np.testing.assert_allclose(core.analyse_layers(table, model).word_vectors(2), expected, 0, 1e-5)
    with torch.no_grad():
        model.encoder.layer[1].output.LayerNorm.bias += 1
    changed = core.analyse_layers(table, (model, hf.AutoTokenizer.from_pretrained(tiny("bert"))))
    np.testing.assert_allclose(changed.word_vectors(2), expected + 1, atol=1e-5)
    assert model.config.dtype is None
    assert model.training and changed.title.startswith("tiny-bert on")
    core.delete_result(changed)
    assert len(list(home.glob("uploads/**/model.safetensors"))) == 1
    with pytest.raises(core.LayerscopeError, match="A dict is no model"):
        core.analyse_layers(table, {})


def test_a_loaded_embedder_keeps_its_modules_and_can_be_saved(text_table, tiny, tmp_path):
    folder = sentence_models.save(tiny("bert"), tmp_path / "embedder", "cls", dense=8)
    loaded, named = (
        core.rank_embeddings(text_table, one, unit="text")
        for one in (SentenceTransformer(str(folder)), folder)
    )
    assert loaded.ranking().drop(columns="model").equals(named.ranking().drop(columns="model"))
    random_state = torch.get_rng_state()
    core.save_model(loaded.id, tmp_path / "saved")
    assert torch.get_rng_state().equal(random_state)
    found = sentence_models.encode(tmp_path / "saved", ["A loan."])
    np.testing.assert_allclose(found, named.embed(["A loan."]), atol=1e-4)


@pytest.mark.real
def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "layerscope.core", core)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in nbformat.read(ROOT / "docs" / "example.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    np.testing.assert_allclose(names["saved"].encode(names["new"]), names["vectors"], atol=1e-4)
