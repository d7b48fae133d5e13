"""A repaired decoder against ReplaceMe and LinearPatch, and GPT-2 against its published accuracy.

Both peers are written here from their papers, and fitted on the text that ours is.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from scipy.linalg import hadamard
from torch import Tensor

from core import prune_model
from core.models.editing.refitting import Refitter
from core.models.loading.checkpoints import resolve
from core.models.plan import Plan
from core.models.running.model import Model
from core.models.running.outputs import block_states, load_to_cut
from core.models.tokenising.passages import Passage
from core.studies.pruning import reading, scoring
from core.studies.pruning.settings import PruningSettings
from core.studies.pruning.trials import Trials
from core.tasks.token_loss import TokenLoss

from .rows import Row, require, watched

_MODEL, _LARGE = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-1.7B"
_PUBLISHED = 0.3256  # By lm-evaluation-harness.


def _repair_text(model: Model, settings: PruningSettings) -> list[Passage]:
    texts = reading.read(settings, "decoder").texts
    return TokenLoss(model, texts.repair, texts.length, settings.seed).passages


def _closest_run(states: Tensor, count: int) -> int:
    """Both drop the run of layers whose input and output are nearest. Gives the layer before it."""
    befores = range(1, len(states) - count)
    return max(
        befores, key=lambda at: torch.cosine_similarity(states[at], states[at + count]).mean()
    )


def _replace_me(model: Model, states: Tensor, mlp_outputs: Tensor, before: int, count: int) -> Plan:
    """Least squares from the output of the MLP before the gap, folded into its last matrix."""
    wanted = states[before + count] - (states[before] - mlp_outputs)
    transform = torch.linalg.lstsq(mlp_outputs.double(), wanted.double()).solution.float()
    name = f"layers.{before - 1}.mlp.down_proj.weight"
    layers = Plan.first(model.depth, range(before + 1, before + count + 1)).layers
    return Plan(layers, {name: transform.T @ model.body.get_parameter(name).cpu()})


def _mlp_outputs(model: Model, texts: list[Passage], states: list[Tensor], layer: int) -> Tensor:
    found: list[Tensor] = []
    mlp: Any = model.blocks[layer - 1].mlp
    with mlp.register_forward_hook(lambda _mlp, _inputs, output: found.append(output[0].cpu())):
        for text, own in zip(texts, states, strict=True):
            start = layer - 1, own[None, layer - 1].to(model.device)
            model.forward(model.padded([text.inputs]), Plan((layer,)), finish=False, start=start)
    return torch.cat(found)


def _linear_patch(states: Tensor, before: int, count: int) -> Tensor:
    """Scale each channel to its size after the gap, between two Hadamard rotations."""
    width = states.shape[-1]
    size = width & -width  # The width is no power of two, so a small rotation mixes the blocks.
    across = np.linalg.qr(np.random.default_rng(0).normal(size=(width // size,) * 2))[0]
    rotation = torch.tensor(np.kron(across, hadamard(size) / size**0.5), dtype=torch.float32)
    given, wanted = ((states[at] @ rotation).abs() for at in (before, before + count))
    return rotation * (wanted.sum(dim=0) / given.sum(dim=0)) @ rotation.T


def _against_peers(device: str) -> Iterator[Row]:
    options: dict[str, Any] = {"test": "lambada", "test_rows": 200, "most": 6}
    result = prune_model("semcor", _MODEL, **options, device=device, recompute=True)
    model, read = load_to_cut(resolve(_MODEL), device), reading.read(result.settings, "decoder")
    assert read.test
    held_out = Trials(model, TokenLoss(model, read.texts.held_out, read.texts.length, 1))
    both: list[Trials[Any]] = [held_out, Trials(model, scoring.test_of(model, read.test, 0))]
    texts = _repair_text(model, result.settings)
    by_text = block_states(model, texts)
    states = torch.cat([own[:, 1:] for own in by_text], dim=1)  # The first position is an outlier.
    is_later = torch.cat([torch.arange(len(one)) > 0 for one in texts])
    for count in range(1, result.most + 1):
        before = _closest_run(states, count)
        outputs = _mlp_outputs(model, texts, by_text, before)[is_later]
        replaced, patch = (
            _replace_me(model, states, outputs, before, count),
            _linear_patch(states, before, count),
        )
        found = []
        for trials in both:
            patched = [
                {before: torch.cat([own[before, :1], own[before, 1:] @ patch])}
                for own in trials.states(0)
            ]
            every = (
                trials.outputs(result.plan(count)),
                trials.outputs(replaced),
                trials.task.run(model, trials.texts, Plan(replaced.layers), patched),
            )
            found.append(trials.task.compare(list(map(trials.task.score, every)), seed=0))
        perplexity, accuracy, gap = np.exp(found[0].scores), found[1].scores, found[1].difference()
        ours, *peers = (f"{p:.1f}, {a:.1%}" for p, a in zip(perplexity, accuracy, strict=True))
        yield Row(
            f"SmolLM2-135M without {count} layers: perplexity, and accuracy on LAMBADA",
            ours,
            f"ReplaceMe: {peers[0]}; LinearPatch: {peers[1]}",
            f"accuracy {gap.value:+.1%} ({gap.low:+.1%} to {gap.high:+.1%})",
            "better than ReplaceMe on both",
            perplexity[0] < perplexity[1] and gap.value > 0,
            require(np.isclose(perplexity[0], result.step(count)["score"], 1e-3), "as stored"),
        )


def _lambada(device: str) -> Row:
    model = load_to_cut(resolve("openai-community/gpt2"), device)
    rows = reading.read_test("lambada", "decoder", 10_000)
    task = scoring.test_of(model, rows, 0)
    accuracy = task.score(task.outputs_of(model))[:, 0].mean()
    is_same = abs(accuracy - _PUBLISHED) < 5e-4
    return Row(
        "GPT-2 on LAMBADA",
        f"{accuracy:.4f}",
        f"published: {_PUBLISHED}",
        "",
        "the same",
        is_same,
        f"{len(rows.items):,} rows",
    )


def measure(device: str) -> Iterator[Row]:
    yield from _against_peers(device)
    yield _lambada(device)
    printed, gigabytes, seconds = watched("-m", "benchmarks.decoders", device)
    check = f"{printed.strip()}, in {seconds / 60:.0f} min"
    yield Row("Refitting SmolLM2-1.7B", f"{gigabytes:.2f} GB", "", "", "6 GB", gigabytes < 6, check)


if __name__ == "__main__":
    large = load_to_cut(resolve(_LARGE), sys.argv[1])
    repair = _repair_text(large, PruningSettings("semcor", _LARGE))
    plan = Refitter(large, repair, torch.bfloat16).plan(Plan.first(24, (12, 13, 15)).layers)
    print(f"{len(plan.weights)} matrices on {sum(map(len, repair)):,} tokens")
