import numpy as np
import pytest
import torch

from core.inputs.parallel.splits import read_parallel
from core.studies.ablation import measuring
from core.studies.depth.running.training import dev_loss
from core.studies.depth.translator import vocabulary
from core.studies.depth.translator.model import Translator
from tests.support.parallel import TINY


@pytest.fixture
def data(numbers):
    return vocabulary.encode(read_parallel(numbers, "de", "en"), TINY.vocabulary)


def test_a_layer_that_adds_nothing_repeats_the_one_before_and_is_not_missed(data):
    torch.manual_seed(0)
    model = Translator(TINY, data.size, 3, 2, "pre").requires_grad_(False)
    for redundant in (model.encoder[1], model.decoder[0]):
        for weights in redundant.parameters():
            weights.zero_()
    found = {stack: measuring.hidden_states(model, stack, data) for stack in ("encoder", "decoder")}
    loss = dev_loss(model, data)
    assert found["encoder"].shape == (4, (data.sources["dev"].lengths - 1).sum(), TINY.width)
    for stack, wanted in (("encoder", [False, True, False]), ("decoder", [True, False])):
        assert list((np.diff(found[stack], axis=0) == 0).all(axis=(1, 2))) == wanted
        assert [other == loss for other in measuring.losses_without(model, stack, data)] == wanted
    assert dev_loss(model, data) == loss
