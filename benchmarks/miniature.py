"""Training the miniature GPT, against a plain PyTorch loop with a full softmax."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.inputs.loading import load_corpus
from core.progress import silent
from core.studies.attention.counts.text import UNKNOWN, Split, Text, Windows, split
from core.studies.attention.gpt import training
from core.studies.attention.gpt.plan import make_plan
from core.studies.attention.settings import BATCH, TrainingSettings

from .rows import Row, faster, time_to_reach, timed

_STEPS = 250
_SETTINGS = TrainingSettings(["shakespeare"], precision="float32")


class PlainGpt(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(_SETTINGS.vocabulary, _SETTINGS.width)
        self.positions = nn.Embedding(_SETTINGS.window, _SETTINGS.width)
        self.block = nn.TransformerEncoderLayer(
            _SETTINGS.width, _SETTINGS.heads, _SETTINGS.width, batch_first=True
        )
        self.output = nn.Linear(_SETTINGS.width, _SETTINGS.vocabulary)
        for embedding in (self.words, self.positions):
            nn.init.normal_(embedding.weight, std=0.02)

    def forward(self, text: Text, windows: Windows) -> tuple[Tensor, Tensor]:
        """Return the logits for each next word, and those words."""
        device = self.words.weight.device
        ids, inside = (
            torch.from_numpy(a).to(device) for a in text.gather(windows, _SETTINGS.window + 1)
        )
        mask = nn.Transformer.generate_square_subsequent_mask(_SETTINGS.window, device)
        states = self.block(self.words(ids[:, :-1]) + self.positions.weight, mask, is_causal=True)
        return self.output(states[inside[:, 1:]]), ids[:, 1:][inside[:, 1:]]


def _train_plainly(model: PlainGpt, text_split: Split) -> float:
    """Train with the same batches and learning rates as our own loop."""
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=training.WEIGHT_DECAY)
    for step in range(_STEPS):
        chosen = np.random.default_rng([0, step]).integers(len(text_split.examples), size=BATCH)
        loss = functional.cross_entropy(*model(text_split.training, text_split.examples[chosen]))
        optimiser.param_groups[0]["lr"] = training.learning_rate(step, _STEPS)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    return loss.item()


def _perplexity(model: PlainGpt, text_split: Split) -> float:
    losses = []
    with torch.inference_mode():
        for first in range(0, len(text_split.scored), BATCH):
            logits, words = model.eval()(
                text_split.held_out, text_split.scored[first : first + BATCH]
            )
            losses.append(
                functional.cross_entropy(logits, words, reduction="none")[words != UNKNOWN]
            )
    return torch.cat(losses).mean().exp().item()


def measure(device: str) -> Iterator[Row]:
    corpus = load_corpus(_SETTINGS.corpus)
    text_split = split(Text.of(corpus, _SETTINGS.vocabulary), _SETTINGS.window)
    torch.manual_seed(0)
    plain = PlainGpt().to(device)
    theirs = timed(lambda: _train_plainly(plain, text_split))[1]
    target, scores = _perplexity(plain, text_split), []

    def train(steps: int) -> tuple[bool, float]:
        plan = make_plan(corpus, replace(_SETTINGS, steps=steps))
        trained = training.train(plan, text_split, None, device, silent)
        scores.append(training.held_out_scores(trained.model, text_split)["perplexity"])
        return scores[-1] <= target, trained.seconds

    steps, ours = time_to_reach(train, _STEPS)
    check = f"perplexity {scores[-1]:.0f} in {steps} steps, against {target:.0f} in {_STEPS}"
    yield faster("Miniature GPT, to the same perplexity", ours, "a plain loop", theirs, 3, check)
