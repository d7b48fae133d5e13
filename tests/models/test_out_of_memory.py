"""A device with little memory is stood in for by layers that refuse large batches."""

import shutil

import numpy as np
import pytest
import torch

from core import LayerscopeError, analyse_attention, analyse_layers
from core.inputs.parallel.splits import read_parallel
from core.studies.attention.gpt import model as miniature
from core.studies.depth.cells import Cell
from core.studies.depth.recipes import Recipe
from core.studies.depth.running import training
from core.studies.depth.running.tasks import Hardware, Segment
from core.studies.depth.translator import vocabulary
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.parallel import write_numbers


@pytest.fixture
def short_of_memory(monkeypatch, home):
    """Runs the work with room for all, then with room for `most` rows in a batch."""

    def both(work, most):
        roomy, refused, forward = work(), [], torch.nn.LayerNorm.forward

        def limited(self, x):
            if len(x) > most:
                refused.append(len(x))
                raise torch.OutOfMemoryError
            return forward(self, x)

        shutil.rmtree(home, ignore_errors=True)
        monkeypatch.setattr(torch.nn.LayerNorm, "forward", limited)
        tight = work()
        assert refused
        np.testing.assert_allclose(tight, roomy, rtol=2e-3, atol=1e-5)

    return both


def test_word_vectors_are_the_same_in_smaller_batches(short_of_memory, tiny, table, quick_kmeans):
    short_of_memory(lambda: analyse_layers(table, tiny("gpt2")).word_vectors(3), 5)


@pytest.mark.parametrize("pretrained", [False, True])
def test_attention_is_the_same_in_smaller_batches(
    short_of_memory, pretrained, tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr(miniature, "_DROPOUT", 0.0)
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(100), "utf-8")
    settings = {"model": tiny("gpt2"), "window": 6} if pretrained else SMALL_MODEL | {"blocks": 2}
    short_of_memory(lambda: analyse_attention(corpus, **settings).attention(), 32)


def test_a_cell_trains_the_same_in_smaller_batches(short_of_memory, tmp_path):
    recipe = Recipe(
        16, 32, 2, 0.0, 0.5, 80, 128, 5e-3, 4, "linear", 0.1, None, 8, precision="float32"
    )
    data = vocabulary.encode(read_parallel(write_numbers(tmp_path / "n"), "de", "en"), 80)
    machine = Hardware("cpu", None)
    leg = Segment(Cell("de-en", 1, 1, "post", 0), recipe, data, machine, None, 1e9)

    def losses():
        return [[look["loss"], look["dev_loss"]] for look in training.train(leg).record["curve"]]

    short_of_memory(losses, 50)


def test_a_model_that_never_fits_is_explained(tiny, table, monkeypatch):
    def never(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr("core.models.running.model.Model._run_all", never)
    with pytest.raises(LayerscopeError, match="even with tiny batches"):
        analyse_layers(table, tiny("bert"))
