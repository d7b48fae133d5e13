"""Choosing a device and running out of its memory, with stand-ins for the GPUs."""

import numpy as np
import pytest
import torch

from core import LayerscopeError, analyse_attention, analyse_layers
from core.models.hardware.devices import choose_device, find_devices
from core.models.hardware.out_of_memory import OutOfMemoryRetry
from core.models.loading import checkpoints
from core.models.running.model import Model
from core.models.vectors.word_encoder import Selection, WordEncoder
from tests.support.cards import MPS_FULL, NO_KERNEL, pretend
from tests.support.corpora import SMALL_MODEL, patterned_text

FULL = [
    torch.OutOfMemoryError(),
    MPS_FULL,
    RuntimeError("Invalid buffer size: 18.00 GiB"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
]


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.fixture
def bert(tiny):
    return Model(checkpoints.resolve(tiny("bert")), "cpu")


def test_the_device_is_the_best_that_works(monkeypatch, caplog):
    tried = pretend(monkeypatch, {"cuda:0": None, "cuda:1": None, "mps": None})
    assert choose_device("auto") == "cuda" and tried == ["cuda:0"]
    assert [choose_device(name) for name in ("cuda:0", "mps", "cpu")] == ["cuda:0", "mps", "cpu"]
    assert find_devices("auto", every_card=True) == (["cuda:0", "cuda:1"], [])
    assert not caplog.text
    with pytest.raises(LayerscopeError, match="Choose from: auto, cuda, mps, cpu, cuda:0, cuda:1"):
        choose_device("cuda:2")


def test_a_card_that_fails_is_passed_over_unless_it_is_asked_for(monkeypatch, caplog):
    pretend(monkeypatch, {"cuda:0": NO_KERNEL, "cuda:1": None, "cuda:2": FULL[0]})
    assert choose_device("auto") == choose_device("cuda") == "cuda:1"
    assert "cannot run on cuda:0: CUDA error: no kernel image" in caplog.text
    working, (old, full) = find_devices("auto", every_card=True)
    assert working == ["cuda:1"] and "Install a torch" in old and "Free its memory" in full
    with pytest.raises(LayerscopeError, match=r"cannot run on cuda:0.*choose the device cpu"):
        choose_device("cuda:0")


def test_a_result_says_once_why_it_was_computed_on_the_cpu(monkeypatch, caplog, tiny, tmp_path):
    pretend(monkeypatch, {"cuda:0": NO_KERNEL})
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(20), "utf-8")
    manifest = analyse_attention(corpus, model=tiny("bert"), window=6).manifest
    (note,) = (note for note in manifest["notes"] if "no kernel image" in note)
    assert manifest["device"] == "cpu" and note.endswith("Using cpu instead.")
    assert caplog.messages == [note]
    chosen = analyse_attention(corpus, model=tiny("bert"), window=5, device="cpu")
    assert note not in chosen.manifest["notes"]


def test_an_operation_that_a_device_lacks_is_not_blamed_on_the_model(bert, monkeypatch):
    bert.device, lacking = "mps", raising(NotImplementedError("no aten::x"))
    with (
        pytest.raises(LayerscopeError, match=r"on mps: no aten::x\. Choose the device cpu"),
        bert.refusing("it fails"),
    ):
        lacking()


@pytest.mark.parametrize("error", FULL, ids=repr)
def test_batches_shrink_for_every_form_of_the_out_of_memory_error(error, bert, monkeypatch):
    sentences = [Selection({"input_ids": [5, 6, 7 + n] * 10}, [3]) for n in range(12)]
    roomy, forward, refused = WordEncoder(bert).hidden_states(sentences), bert.network.forward, []

    def limited(input_ids, **others):
        if len(input_ids) > 3:
            refused.append(len(input_ids))
            raise error
        return forward(input_ids, **others)

    monkeypatch.setattr(bert.network, "forward", limited)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    np.testing.assert_allclose(WordEncoder(bert).hidden_states(sentences), roomy, atol=1e-5)
    assert refused


def test_other_errors_are_not_taken_for_a_lack_of_memory():
    with pytest.raises(RuntimeError, match="no kernel"):
        OutOfMemoryRetry()(raising(NO_KERNEL))


@pytest.mark.parametrize("error", FULL[:2], ids=repr)
def test_a_lack_of_memory_outside_any_batch_is_explained(error, tiny, table, tmp_path, monkeypatch):
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(100), "utf-8")
    monkeypatch.setattr(Model, "forward", raising(error))
    with pytest.raises(LayerscopeError, match="out of memory"):
        analyse_layers(table, tiny("bert"))
    monkeypatch.setattr(torch.nn.Module, "to", raising(error))
    with pytest.raises(LayerscopeError, match=r"GB, and does not fit in the free memory"):
        analyse_layers(table, tiny("bert"))
    with pytest.raises(LayerscopeError, match=r"out of memory\. Choose the device cpu"):
        analyse_attention(corpus, **SMALL_MODEL)
