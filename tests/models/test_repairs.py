"""Refitting against scikit-learn's ridge regression, and distilling that stops and goes on."""

import numpy as np
import pytest
import torch
import transformers as hf
from sklearn.linear_model import Ridge

from core.models.editing import distilling
from core.models.editing.refitting import Refitter
from core.models.editing.ridge import ridge, ridge_with_bias
from core.models.loading import checkpoints
from core.models.plan import Plan
from core.models.running.outputs import block_states, load_to_cut
from core.models.tokenising.passages import Excerpt
from core.progress import silent
from core.tasks.token_loss import TokenLoss
from tests.support import tiny_models


def penalty(inputs):
    rows, features = inputs.shape
    return np.clip(0.3 * features / rows, 0.01, 1) * float((inputs**2).sum()) / features


@pytest.mark.parametrize("rows", [5, 40, 900])
def test_ridge_regression_is_scikit_learns(rows):
    generator = torch.Generator().manual_seed(rows)
    inputs, targets = (1 + torch.randn(rows, n, generator=generator).double() for n in (12, 3))
    expected = Ridge(penalty(inputs), fit_intercept=False).fit(inputs, targets)
    np.testing.assert_allclose(ridge(inputs, targets), expected.coef_, atol=1e-8)
    expected = Ridge(penalty(inputs - inputs.mean(0))).fit(inputs, targets)
    for found, own in zip(
        ridge_with_bias(inputs, targets), (expected.coef_, expected.intercept_), strict=True
    ):
        np.testing.assert_allclose(found, own, atol=1e-8)


def loaded(folder):
    model = load_to_cut(checkpoints.resolve(folder), "cpu")
    texts = [Excerpt(row["context"]) for row in tiny_models.starter_rows()[::2]]
    return model, TokenLoss(model, texts, 30, 0)


@torch.no_grad()
def test_a_decoders_block_is_refitted_as_its_definition_says(with_head):
    model, task = loaded(with_head("llama"))
    plain, hidden, states = hf.AutoModelForCausalLM.from_pretrained(with_head("llama")), [], []
    matrix = plain.model.layers[1].mlp.down_proj
    matrix.register_forward_hook(lambda _, inputs, __: hidden.append(inputs[0][0]))
    for passage in task.passages:
        states.append(
            torch.cat(plain(torch.tensor([passage.ids]), output_hidden_states=True).hidden_states)
        )
    own, wanted = torch.cat(states, dim=1)[[2, 4]]
    sizes = wanted.norm(dim=1, keepdim=True)
    inputs = torch.cat(hidden) / sizes
    change = Ridge(penalty(inputs), fit_intercept=False).fit(inputs, (wanted - own) / sizes).coef_
    plan = Refitter(model, task.passages, torch.float32).plan((1, 2, 5))
    assert list(plan.weights) == ["layers.1.mlp.down_proj.weight"]
    np.testing.assert_allclose(*plan.weights.values(), matrix.weight.numpy() + change, atol=2e-3)


@pytest.mark.parametrize("family", ["bert", "modernbert", "gpt2", "gpt_neox", "gemma2", "opt"])
@pytest.mark.parametrize("layers", [(1, 3, 4, 5), (2, 3)])
def test_refitting_brings_other_texts_nearer_to_the_whole_model(family, layers, with_head):
    model, task = loaded(with_head(family))
    fitted, others = task.passages[10:], task.passages[:10]

    def error(plan):
        total = 0
        for text, whole in zip(others, block_states(model, others), strict=True):
            found = {}
            model.forward(model.padded([text.inputs]), plan, found.__setitem__, finish=False)
            total += (found[layers[-1]][0] - whole[-1]).square().sum()
        return total

    assert error(Refitter(model, fitted, torch.float32).plan(layers)) < 0.9 * error(Plan(layers))


def test_distilling_that_is_stopped_goes_on_to_the_same_weights(with_head):
    model, task = loaded(with_head("llama"))
    start, batches = Plan((1, 3, 5)), distilling.batches_of(model, task.passages, 0)

    def distil(progress):
        losses = iter(range(0, -99, -1))
        return distilling.distil(
            model,
            start,
            batches,
            lambda _: next(losses) - 99 * len(seen),
            "distilling-" + "0" * 24,
            progress,
        )

    def stop(stage, done, total):
        if done == 5:
            raise KeyboardInterrupt

    seen = []
    expected, steps = distil(silent)
    with pytest.raises(KeyboardInterrupt) as stopped:
        distil(stop)
    found, _ = distil(lambda stage, done, total: seen.append(done))
    assert "saved at step 5" in stopped.value.__notes__[0] and seen == list(range(5, steps))
    assert found.fingerprint == expected.fingerprint != start.fingerprint


def test_distilling_stops_when_held_back_text_gains_nothing(with_head):
    model, task = loaded(with_head("gpt2"))
    start, batches = Plan((1, 3, 5)), distilling.batches_of(model, task.passages, 0)
    found, steps = distilling.distil(
        model, start, batches, lambda _: 1, "distilling-" + "0" * 24, silent
    )
    assert found is start and steps <= len(batches) / 2
