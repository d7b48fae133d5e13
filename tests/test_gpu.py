"""Each study on CUDA against the same study on the CPU."""

import numpy as np
import pytest
import torch

import core
from core.models.loading import blockwise
from core.studies.registry import STUDIES
from tests.support.corpora import SMALL_MODEL, patterned_text

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("quick_kmeans", "no_workers")]
TRAINING = SMALL_MODEL | {"precision": "float32"}
SWEEP = {"cells": "2x1", "steps": 30, "precision": "float32"}
TALES = [patterned_text(200, seed) for seed in range(3)]


@pytest.fixture
def studies(table, text_table, prose, numbers, tiny, with_head):
    """For each: a run on a device, the numbers to compare, and by what share they may differ.

    Training differs more, since each device draws its own dropout.
    """
    bert, gpt2 = tiny("bert"), tiny("gpt2")

    def sweep(device):
        return core.run_sweep(numbers, "de", "en", **SWEEP, device=device)

    return {
        "layers": (
            lambda device: core.analyse_layers(table, gpt2, device=device),
            lambda result: result.word_vectors(3),
            1e-3,
        ),
        "comparison": (
            lambda device: core.compare_models(table, [bert, gpt2], device=device),
            lambda result: result.similarity(*result.models),
            1e-3,
        ),
        "ranking": (
            lambda device: core.rank_embeddings(text_table, bert, unit="text", device=device),
            lambda result: result.ranking().sort_values(["layer", "pooling"])["uncorrected"],
            0.02,
        ),
        "pruning": (
            lambda device: core.prune_model(prose, with_head("llama"), sample=128, device=device),
            lambda result: [*result.layers()["loss_increase"], *np.log(result.curve()["score"])],
            1e-2,
        ),
        "distilling": (
            lambda device: core.prune_model(prose, bert, sample=128, distil=1, device=device),
            lambda result: result.curve()["score"],
            0.1,
        ),
        "trace": (
            lambda device: core.trace_sentence("The river ran by the", gpt2, device=device),
            lambda result: result.predictions()["probability"],
            1e-2,
        ),
        "senses": (
            lambda device: core.cluster_uses(prose, "the", bert, uses=30, device=device),
            lambda result: result.to_json()["words"][0]["silhouette"],
            1e-2,
        ),
        "attention": (
            lambda device: core.analyse_attention(TALES, **TRAINING, device=device),
            lambda result: result.attention(),
            0.1,
        ),
        "pretrained attention": (
            lambda device: core.analyse_attention(prose, model=bert, window=6, device=device),
            lambda result: result.attention(),
            1e-3,
        ),
        "counted": (
            lambda device: core.try_counted_attention(TALES, **TRAINING, device=device),
            lambda result: result.runs()["perplexity"],
            0.1,
        ),
        "depth": (sweep, lambda result: result.cells()["dev_loss"], 0.1),
        "inside": (
            lambda device: core.look_inside(sweep("cpu"), "2x1", device=device),
            lambda result: result.to_json()["dev_loss"],
            1e-3,
        ),
    }


def assert_agree(run, numbers, share, tmp_path, monkeypatch):
    found = {}
    for device in ("cuda", "cpu"):  # Each has a home of its own, so that nothing is reused.
        monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / device))
        result = run(device)
        assert result.manifest["device"].startswith(device)
        found[device] = np.asarray(numbers(result), float)
    assert np.linalg.norm(found["cuda"] - found["cpu"]) <= share * np.linalg.norm(found["cpu"])


needs_card = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


@needs_card
@pytest.mark.parametrize("study", [*STUDIES, "pretrained attention", "distilling"])
def test_a_study_gives_the_cpus_numbers(study, studies, tmp_path, monkeypatch):
    assert_agree(*studies[study], tmp_path, monkeypatch)


@needs_card
@pytest.mark.parametrize("study", ["layers", "pruning"])
def test_a_model_sent_a_block_at_a_time_does_too(study, studies, tmp_path, monkeypatch):
    monkeypatch.setattr(blockwise, "LARGE_BYTES", 0)
    monkeypatch.setattr(blockwise, "fits_on_card", lambda size, device: False)
    assert_agree(*studies[study], tmp_path, monkeypatch)
