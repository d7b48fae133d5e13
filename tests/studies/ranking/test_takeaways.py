"""`embed` and `save-model`, against sentence-transformers and plain transformers."""

import json
import re
import shutil

import numpy as np
import pytest
import torch
import transformers as hf

from core import LayerscopeError, embed_table, rank_embeddings, save_model
from tests.support import odd_models, sentence_models, tiny_models
from tests.support.commands import run_command
from tests.support.helpers import write_table

NEW = [
    "  A cafe\u0301\u00a0loan.\r\n",
    "She hurt her knee [SEP] on  the stairs,\nand fell.",
    "the long road " * 30,
]
ODD = {
    "llama": {"num_key_value_heads": 1},
    "modernbert": {"local_attention": 4, "global_attn_every_n_layers": 2},
    "gemma3_text": {"num_key_value_heads": 1, "head_dim": 8, "sliding_window": 4},
    "gpt_neox": {},
}


def choice_of(result, layer, pooling, form="standardised"):
    return (
        result.ranking().query("layer == @layer and pooling == @pooling and form == @form").index[0]
    )


def assert_saved_model_gives_the_embedded_vectors(result, choice, folder):
    report = save_model(result, folder, choice)
    layer = result.ranking()["layer"][choice]
    assert report == {"folder": str(folder), "layers": list(range(1, layer + 1))}
    assert hf.AutoConfig.from_pretrained(folder).num_hidden_layers == layer
    found = sentence_models.encode(folder, NEW)
    np.testing.assert_allclose(found, result.embed(NEW, choice), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("family", "pooling"),
    [("bert", "first"), ("roberta", "mean"), ("albert", "last"), ("gpt2", "mean"), ("t5", "mean")],
)
def test_sentence_transformers_gives_the_ranked_vectors(
    family, pooling, tiny, text_table, tmp_path
):
    result = rank_embeddings(text_table, tiny(family), unit="text")
    choice = choice_of(result, 2, pooling, "projected" if pooling == "mean" else "standardised")
    assert_saved_model_gives_the_embedded_vectors(result, choice, tmp_path / "saved")


@pytest.mark.parametrize("model_type", ODD)
def test_a_final_norm_and_layer_types_survive_the_cut(model_type, tiny, text_table, tmp_path):
    folder = shutil.copytree(tiny("bert" if "bert" in model_type else "gpt2"), tmp_path / "model")
    odd_models.save_as(model_type, folder, **ODD[model_type])
    hf.AutoModel.from_pretrained(folder, dtype=torch.bfloat16).save_pretrained(folder)
    result = rank_embeddings(text_table, folder, unit="text")
    choice = choice_of(result, 2, "mean")
    assert_saved_model_gives_the_embedded_vectors(result, choice, tmp_path / "saved")


@pytest.mark.parametrize(
    ("family", "settings", "pooling"),
    [
        ("bert", {"pooling": "cls", "prompt": "the bank: "}, "first"),
        ("roberta", {"pooling": "mean", "prompt": "Query: ", "include_prompt": False}, "mean"),
        ("gpt2", {"pooling": "weightedmean"}, "weighted"),
        ("bert", {"pooling": ("mean", "max"), "dense": 8}, "own"),
    ],
)
def test_the_usual_embedding_is_that_of_sentence_transformers(
    family, settings, pooling, tiny, text_table, tmp_path
):
    folder = sentence_models.save(tiny(family), tmp_path / "model", **settings)
    result = rank_embeddings(text_table, folder, unit="text")
    choice, new = choice_of(result, 3, pooling, "stock"), ["A loan.", NEW[2].strip()]
    assert result.ranking().query("usual").index.tolist() == [choice]
    expected = sentence_models.encode(folder, new, normalize_embeddings=True)
    np.testing.assert_allclose(result.embed(new, choice), expected, atol=1e-4)
    assert_saved_model_gives_the_embedded_vectors(result, choice, tmp_path / "saved")


@pytest.mark.parametrize(
    ("family", "pooling"), [("gpt2", "last"), ("bert", "mean"), ("t5", "first")]
)
def test_the_snippet_for_words_gives_the_ranked_vectors(
    family, pooling, tiny, table, tmp_path, monkeypatch
):
    result = rank_embeddings(table, tiny(family))
    choice = choice_of(result, 2, pooling, "projected" if pooling == "mean" else "standardised")
    monkeypatch.chdir(save_model(result, tmp_path / "saved", choice)["folder"])
    snippet, names = (
        re.search("```python\n(.*)```", (tmp_path / "saved/README.md").read_text(), re.S),
        {},
    )
    exec(snippet[1], names)
    sentence = "The interesting mortgage failed."
    expected = result.embed([("mortgage", sentence)], choice)
    np.testing.assert_allclose([names["embed"](sentence, 16, 24)], expected, atol=1e-4)


def test_embed_keeps_a_row_for_each_row_and_reads_the_rankings_columns(tiny, rows, tmp_path):
    split = [{"a": r["context"][:9], "b": r["context"][9:], "topic": r["label"]} for r in rows]
    table = write_table(tmp_path / "old.csv", split)
    result = rank_embeddings(table, tiny("bert"), unit="text", columns={"text": ["a", "b"]})
    new = [{"b": "loan", "a": "The", "id": 1}, {}, {"a": "銀行", "id": 3}, {"b": "Knee"}]
    arguments = [write_table(tmp_path / "new.csv", new), "--to", tmp_path / "out" / "v.npy"]
    done = run_command("embed", result.id, *arguments, "--choice", result.best_usual, "--json")
    assert json.loads(done.stdout).items() >= {"rows": 4, "width": 16, "unusable": 2}.items()
    assert "Row 3 gets a vector of NaN" in done.stderr and "Row 4 gets" in done.stderr
    expected = result.embed(["The loan", "", None, "Knee"], result.best_usual)
    np.testing.assert_allclose(np.load(tmp_path / "out" / "v.npy"), expected, atol=1e-5)
    assert np.isnan(expected).all(axis=1).tolist() == [False, True, True, False]

    with pytest.raises(LayerscopeError, match='has no column "b"'):
        embed_table(result, write_table(table, [{"a": "x", "title": "y"}]), tmp_path / "no.npy")


def test_a_dimension_that_never_varies_is_left_out(tiny, text_table, tmp_path):
    model = hf.AutoModel.from_pretrained(tiny("bert"))
    norm = model.encoder.layer[-1].output.LayerNorm
    norm.weight.data[:2] = torch.tensor([0, 1e-9])
    model.save_pretrained(folder := shutil.copytree(tiny("bert"), tmp_path / "model"))
    result = rank_embeddings(text_table, folder, unit="text")
    vectors = result.embed(NEW, choice_of(result, 3, "mean"))
    assert not vectors[:, :2].any() and vectors[:, 2:].all()
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_what_cannot_be_done_is_refused_and_nothing_is_lost(tiny, text_table, sample, tmp_path):
    model = shutil.copytree(tiny("bert"), tmp_path / "model")
    result, before = rank_embeddings(text_table, model, unit="text"), text_table.read_bytes()
    refusals = {
        "from 1 to 15": ["embed", result.id, text_table, "--to", "v.npy", "--choice", 0],
        "not the name of a .npy file": ["embed", result.id, text_table, "--to", text_table],
        "is in use": ["save-model", result.id, "--to", model],
        "result of rank": ["save-model", sample("layers").id, "--to", tmp_path / "new"],
    }
    for message, arguments in refusals.items():
        done = run_command(*arguments)
        assert done.returncode == 2 and message in done.stderr
    assert text_table.read_bytes() == before and not (tmp_path / "new").exists()
    tiny_models.save("bert", model, seed=1)
    with pytest.raises(LayerscopeError, match="have changed since"):
        result.embed(NEW)


def test_a_model_that_changes_when_it_is_cut_is_not_saved(tiny, text_table, tmp_path):
    """Mixing its layers' two groups depends on how many layers there are."""
    folder = shutil.copytree(tiny("albert"), tmp_path / "model")
    odd_models.save_as(
        "albert", folder, num_hidden_layers=4, num_hidden_groups=2, initializer_range=0.3
    )
    result = rank_embeddings(text_table, folder, unit="text")
    with pytest.raises(LayerscopeError, match="no longer gives the ranked vectors"):
        save_model(result, tmp_path / "out" / "saved", choice_of(result, 2, "mean"))
    assert not (tmp_path / "out").exists()


def test_an_encoder_that_cannot_be_loaded_alone_is_not_saved(tiny, text_table, tmp_path):
    with pytest.raises(LayerscopeError, match="encoder-decoder"):
        save_model(rank_embeddings(text_table, tiny("bart"), unit="text"), tmp_path / "saved")


@pytest.mark.real
@pytest.mark.parametrize(
    "model", ["sentence-transformers/all-MiniLM-L6-v2", "openai-community/gpt2"]
)
def test_a_real_model_is_saved_with_its_vectors(model, text_table, tmp_path):
    result = rank_embeddings(text_table, model, unit="text")
    assert result.to_json()["ranking"][0]["low"] > 2 * result.to_json()["baselines"]["chance"]
    choice = choice_of(result, 6, "mean")
    assert_saved_model_gives_the_embedded_vectors(result, choice, tmp_path / "saved")
