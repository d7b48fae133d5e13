import json
import shutil

import numpy as np
import pytest
import torch

from core import LayerscopeError, look_inside, run_sweep
from core.export import contents
from core.inputs.parallel import read_parallel
from core.studies.ablation import measuring, sentences
from core.studies.depth import vocabulary
from core.studies.depth.model import Translator
from core.studies.depth.training import dev_loss
from tests.support.figures import drawn_texts
from tests.support.helpers import run_cli
from tests.support.parallel import TINY


@pytest.fixture
def data(numbers):
    return vocabulary.encode(read_parallel(numbers, "de", "en"), TINY.pieces)


def test_a_layer_that_adds_nothing_repeats_the_one_before_and_costs_nothing(data):
    torch.manual_seed(0)
    model = Translator(TINY, data.size, 3, 2, "pre").requires_grad_(False)
    for idle in (model.encoder[1], model.decoder[0]):
        for weights in idle.parameters():
            weights.zero_()
    found, loss = measuring.states(model, data), dev_loss(model, data)
    assert found["encoder"].shape == (4, (data.sources["dev"].lengths - 1).sum(), TINY.width)
    for half, wanted in (("encoder", [False, True, False]), ("decoder", [True, False])):
        assert list((np.diff(found[half], axis=0) == 0).all(axis=(1, 2))) == wanted
        assert [other == loss for other in measuring.losses_without(model, half, data)] == wanted
    assert dev_loss(model, data) == loss


def test_variation_is_the_share_that_is_not_the_mean():
    layers = np.array([[[3, 4], [3, 4]], [[1, 0], [-1, 0]], [[1, 1], [1, -1]]])
    assert measuring.variation(layers).tolist() == [0, 1, 0.5]


def test_the_cell_read_is_the_one_scored_whether_kept_or_trained_again(numbers, home):
    sweep = run_sweep(numbers, "de", "en", cells="2x1,1x1", steps=30)
    found = json.loads(run_cli("inside", sweep.id, "--cell", "2x1", "--json").stdout)
    assert found["dev_loss"] == pytest.approx(sweep.cells()["dev_loss"].iloc[1], rel=1e-5)
    assert np.shape(found["encoder"]) == (3, 3) and len(found["layers"]) == 3

    shutil.rmtree(home / "checkpoints")
    stages = set()
    again = look_inside(sweep, "2x1", recompute=True, progress=lambda s, *_: stages.add(s))
    assert "Training the models" in stages and again.id == found["id"]
    assert again.to_json()["dev_loss"] == pytest.approx(found["dev_loss"], abs=0.02)
    assert "of 2 encoder layers" in sentences.idle_layers(again)
    for section in contents.sections(again):
        assert all("Layer" in drawn_texts(figure) for figure in section.figures)

    with pytest.raises(LayerscopeError, match="Among those it has: 1x1"):
        look_inside(sweep, "3x3")
    with pytest.raises(LayerscopeError, match="is not a sweep"):
        look_inside(again.id, "1x1")
    (numbers / "dev.en").write_text("one\n" * 30)
    with pytest.raises(LayerscopeError, match="has changed since the sweep"):
        look_inside(sweep, "1x1")
