import json
import shutil

import numpy as np
import pytest
import torch

from core import LayerscopeError, look_inside, run_sweep
from core.export import contents
from core.studies.ablation import sentences
from tests.support.commands import run_command
from tests.support.figures import drawn_texts


def test_the_model_measured_is_the_one_scored_whether_kept_or_trained_again(
    numbers, no_workers, home
):
    sweep = run_sweep(numbers, "de", "en", cells="2x1,1x1", steps=10)
    generator = torch.get_rng_state()
    found = json.loads(run_command("inside", sweep.id, "--cell", "2x1", "--json").stdout)
    assert torch.get_rng_state().equal(generator), "a notebook's random numbers are left alone"
    assert found["dev_loss"] == pytest.approx(sweep.cells()["dev_loss"].iloc[1], rel=1e-5)
    assert np.shape(found["encoder"]) == (3, 3) and len(found["layers"]) == 3

    shutil.rmtree(home / "checkpoints")
    stages = set()
    again = look_inside(sweep, "2x1", recompute=True, progress=lambda s, *_: stages.add(s))
    assert "Training the models" in stages and again.id == found["id"]
    assert again.to_json()["dev_loss"] == pytest.approx(found["dev_loss"], abs=0.02)
    assert "wrong source sentence" in sentences.redundant_layers(again)
    for view in contents.report_views(again):
        for figure in view.figures:
            assert {"Layer", "Number of layers"} & set(drawn_texts(figure))
    assert (again.layers()["block_influence"] > 0).all()

    with pytest.raises(LayerscopeError, match="Among those it has: 1x1"):
        look_inside(sweep, "3x3")
    with pytest.raises(LayerscopeError, match="is not a sweep"):
        look_inside(again.id, "1x1")
    (numbers / "dev.en").write_text("one\n" * 30)
    kept = look_inside(sweep, "1x1").to_json()["dev_loss"]
    assert kept == pytest.approx(sweep.cells()["dev_loss"].iloc[0], abs=0.02), "on its own copy"
