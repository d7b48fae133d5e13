"""Models that padding changes or that nest their length."""

import shutil

import numpy as np
import pytest
import torch

from core import analyse_attention, analyse_layers
from core.models.loading import checkpoints
from core.models.running.batching import by_tokens
from core.models.running.model import Model
from core.models.vectors.word_encoder import Selection, WordEncoder
from core.studies.attention.computing import pretrained_sums
from tests.support.corpora import patterned_text
from tests.support.helpers import write_table
from tests.support.odd_models import save_as, save_multimodal

pytestmark = pytest.mark.usefixtures("quick_kmeans")
CONVOLUTION = {"embedding_size": 16, "initializer_range": 0.3}


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny("bert"), tmp_path / "model")


def load(folder):
    return Model(checkpoints.resolve(folder), "cpu")


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("convbert", CONVOLUTION), ("convbert", {"embedding_size": 16}), ("fnet", {})],
)
def test_batches_equal_sentences_run_one_by_one(folder, model_type, settings):
    model, generator = load(save_as(model_type, folder, **settings)), np.random.default_rng(0)
    rows = [generator.integers(4, 90, length).tolist() for length in (9, 3, 30, 9, 4, 3)]
    run = WordEncoder(model)
    found = run.hidden_states([Selection({"input_ids": row}, [len(row) - 1]) for row in rows])
    assert not model.can_pad
    for row, states in zip(rows, found, strict=True):
        with torch.no_grad():
            alone = model.network(torch.tensor([row]), output_hidden_states=True).hidden_states
        np.testing.assert_allclose(states[0], torch.cat(alone)[:, -1], atol=1e-4)


@pytest.mark.parametrize("family", ["bert", "roberta", "albert", "gpt2", "t5", "bart"])
def test_the_usual_models_are_still_padded(family, tiny):
    assert load(tiny(family)).can_pad


def test_batches_without_padding_hold_one_length_and_keep_to_the_budget():
    batches = by_tokens(np.array([3, 5, 3, 3, 9, 5]), 8, pad=False)
    assert [batch.tolist() for batch in batches] == [[0, 2], [3], [1], [5], [4]]


def test_attention_is_summed_without_padding(folder, tmp_path, monkeypatch):
    save_as("convbert", folder, **CONVOLUTION)
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(30), "utf-8")

    def attention(**settings):
        return analyse_attention(corpus, model=folder, window=6, **settings).attention()

    batched = attention()
    monkeypatch.setattr(pretrained_sums, "_BATCH_WORDS", 1)
    one_by_one = attention(recompute=True)
    np.testing.assert_allclose(batched, one_by_one, atol=1e-4)
    monkeypatch.setattr(pretrained_sums, "_BATCH_WORDS", 10**4)
    monkeypatch.setattr(Model, "can_pad", True)
    assert not np.allclose(attention(recompute=True), one_by_one, atol=1e-3)


def test_a_multimodal_model_reads_contexts_of_its_real_length(folder, rows, tmp_path):
    save_multimodal(folder, positions=700)
    long = rows[0] | {"context": "a " * 600 + rows[0]["context"]}
    table = write_table(tmp_path / "long.csv", [long, *rows[1:]])
    result = analyse_layers(table, folder)
    assert result.facts["model"]["max_length"] == 700
    assert "cropped" not in str(result.manifest["notes"])


def test_a_length_is_found_under_its_other_name(folder):
    assert (
        load(save_as("mpt", folder, max_seq_len=900, max_position_embeddings=0)).max_length == 900
    )


def test_rounding_that_depends_on_a_batchs_shape_is_not_taken_for_a_leak(tiny):
    model = load(tiny("bert"))
    last = model.network.encoder.layer[-1].output
    last.register_forward_hook(lambda _module, _args, output: output * (1 + 1e-4 * len(output)))
    assert model.can_pad
