import json
import shutil

import numpy as np
import pytest
import torch
import transformers as hf

from core import LayerscopeError, prune_model
from core.models.loading import blockwise, checkpoints
from core.models.plan import Plan
from core.models.running import predictions
from core.models.running.outputs import block_states, load_to_cut
from core.models.running.predictions import token_losses
from core.models.tokenising.passages import Excerpt
from core.studies.pruning import search, sentences
from core.tasks.token_loss import TokenLoss
from tests.support.commands import refused_by, run_command
from tests.support.language_models import held_out_perplexity

SMALL = {"sample": 128, "most": 2}
PLAIN = SMALL | {"repair": False}


def test_the_command_gives_the_curve_of_a_plain_loop(with_head, prose):
    folder = with_head("llama")
    flags = ["--sample", 128, "--most", 2, "--no-repair", "--json"]
    done = run_command("prune", prose, "--model", folder, *flags)
    assert done.returncode == 0 and "on this CPU" in done.stderr
    found, result = json.loads(done.stdout), prune_model(prose, folder, **PLAIN)
    model = hf.AutoModelForCausalLM.from_pretrained(folder, use_cache=False)
    blocks = list(model.model.layers)

    def without(layers):
        model.model.layers = torch.nn.ModuleList(
            b for n, b in enumerate(blocks, 1) if n not in layers
        )
        return held_out_perplexity(model, result)

    assert found["perplexity"] == pytest.approx(without([]), rel=1e-4)
    for count, step in enumerate(found["curve"], start=1):
        assert len(step["dropped"]) == count and step["low"] < step["perplexity"] < step["high"]
        assert step["perplexity"] == pytest.approx(without(step["dropped"]), rel=1e-4)
        assert step["parameters"] == model.num_parameters()
        random = np.median(list(map(without, search.at_random(5, count, 0))))
        assert step["random"] == pytest.approx(random, rel=1e-4)
        assert step["score"] == step["unrepaired"] == step["perplexity"]
        assert step["first_layers"] == pytest.approx(without(range(6 - count, 6)), rel=1e-4)
    assert (found["kind"], found["metric"]) == ("decoder", "perplexity") and "test" not in found


def test_a_layer_that_does_nothing_costs_nothing_and_is_found_by_every_measure(
    with_head, prose, tmp_path
):
    """It is the last, whose output the library reports only after the final norm."""
    model = hf.AutoModelForCausalLM.from_pretrained(with_head("llama"))
    for output in (model.model.layers[4].self_attn.o_proj, model.model.layers[4].mlp.down_proj):
        output.weight.data.zero_()
    model.model.norm.weight.data.uniform_(0.1, 2)
    model.save_pretrained(folder := shutil.copytree(with_head("llama"), tmp_path / "idle"))
    result = prune_model(prose, folder, **SMALL)
    idle = result.layers().iloc[4]
    assert idle[["loss_increase", "block_influence", "cka"]].tolist() == pytest.approx(
        [0, 0, 1], abs=1e-6
    )
    step = result.to_json()["curve"][0]
    assert [step[rule] for rule in ("influence", "distance", "cka")] == pytest.approx(
        [result.whole("held-out")] * 3
    )


def test_a_try_runs_only_the_blocks_after_the_first_dropped_and_few_logits(with_head, monkeypatch):
    monkeypatch.setattr(predictions, "_HEAD_ROWS", 4)
    model = load_to_cut(checkpoints.resolve(with_head("gpt2")), "cpu")
    passages = TokenLoss(
        model, [Excerpt("The bank was closed today."), Excerpt("A knee.")], 30, 0
    ).passages
    plan = Plan((1, 2, 4, 5))
    expected, states, ran, rows = (
        token_losses(model, passages, plan),
        block_states(model, passages),
        [],
        [],
    )
    for number, block in enumerate(model.network.transformer.h, start=1):
        block.mlp.register_forward_hook(lambda *_, number=number: ran.append(number))
    model.network.lm_head.register_forward_hook(lambda _m, _x, y: rows.append(len(y)))
    found = token_losses(model, passages, plan, states)
    assert ran == [4, 5] and max(rows) == 4
    np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected), atol=1e-5)


@pytest.mark.parametrize("family", ["gemma3_text", "bert"])
def test_a_block_at_a_time_and_several_threads_change_nothing(
    family, with_head, prose, tmp_path, monkeypatch
):
    folder = shutil.copytree(with_head(family), tmp_path / "model")
    loader = hf.AutoModelForMaskedLM if family == "bert" else hf.AutoModelForCausalLM
    loader.from_pretrained(folder, dtype=torch.bfloat16).save_pretrained(folder)
    monkeypatch.setattr("core.models.running.model._CPU_BATCH_TOKENS", 40)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
    loaded = prune_model(prose, folder, **SMALL)
    layers, curve = loaded.layers(), loaded.curve()[["dropped", "parameters"]]
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "other"))
    monkeypatch.setattr(blockwise, "LARGE_BYTES", 0)
    mapped = prune_model(prose, folder, **SMALL)
    np.testing.assert_allclose(mapped.layers().astype(float), layers.astype(float), atol=1e-4)
    assert mapped.curve()[["dropped", "parameters"]].equals(curve)


def test_a_stopped_search_tries_nothing_twice(with_head, prose, monkeypatch):
    tried = []

    def counting(model, texts, plan, states=()):
        if len(texts) > 1 and len(states):
            tried.append((tuple(texts[0].ids), plan.fingerprint))
        return token_losses(model, texts, plan, states)

    def stop(stage, done, total):
        if done == 8:
            raise KeyboardInterrupt

    monkeypatch.setattr("core.tasks.token_loss.token_losses", counting)
    with pytest.raises(KeyboardInterrupt):
        prune_model(prose, with_head("gpt2"), **SMALL, progress=stop)
    assert len(tried) >= 6
    prune_model(prose, with_head("gpt2"), **SMALL)
    assert len(set(tried)) == len(tried) > 15


def test_a_budget_in_perplexity_gives_the_most_layers_within_it(sample):
    result = sample("pruning")
    result._curve["perplexity"] = result.whole("held-out") * np.array([1.3, 1.2])
    assert [result.most_within(rise) for rise in (0.1, 0.25, 0.5)] == [0, 2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"most": 3}, "from 1 to 2 can be dropped. Try --most 2"),
        ({"distil": 3}, "from 1 to 2 can be dropped. Try --distil 2"),
        ({"distil": 2, "most": 1}, "at most 1 may go. Try --most 2"),
        ({"test": "banking77"}, "no test for this decoder"),
    ],
)
def test_what_cannot_be_measured_is_refused(options, message, tiny, prose):
    with refused_by("prune", message):
        prune_model(prose, tiny("gpt2"), **options)


def test_a_stock_model_must_be_of_the_same_kind(tiny, prose):
    with pytest.raises(LayerscopeError, match="embedder, and not decoder"):
        prune_model(prose, tiny("gpt2"), against=tiny("bert"))


def test_the_advice_needs_the_whole_interval_and_a_quicker_stock_model_wins(tiny, with_head, prose):
    result = prune_model(prose, with_head("gpt2"), against=tiny("gpt2"), **PLAIN)
    scores = result.scores
    scores.loc[scores["variant"] == "small", "kept_low"] = np.tile([0.96, 0.9], 2)
    scores.loc[scores["variant"] == "stock", "kept_low"] = 0.92
    result.sizes["speed_up"], result.facts["against"][0]["speed_up"] = [1, 1.2, 1.5], 1.3
    assert [result.advised(keep) for keep in (0.99, 0.95, 0.9)] == [0, 1, 2]
    assert [result.better_buy(keep) for keep in (0.95, 0.91, 0.9)] == [None, 0, None]
    said = [sentences.answer(result, keep).split(":")[0] for keep in (0.95, 0.91)]
    assert said == [
        "Keep 4 of 5 layers",
        "Use the off-the-shelf tiny-gpt2 instead",
    ]
    assert sentences.answer(result, 0.99).startswith("No smaller model is sure to keep 99%")
