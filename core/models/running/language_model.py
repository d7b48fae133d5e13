"""A model with its language-model head, run with any of its layers left out."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...arrays import Floats, Integers
from ...errors import LayerscopeError
from ..hardware import cpu
from ..hardware.failures import first_line, is_out_of_memory
from ..loading import networks
from ..loading.blockwise import count_parameters
from ..loading.checkpoints import Checkpoint
from ..loading.networks import LoadedModel
from ..tokenising import passages
from ..tokenising.passages import Excerpt, Passage
from .inspection import trial_inputs
from .routing import BlocksDone, Route, Router
from .runner import Runner

_HEAD_ROWS = 256  # All the tokens' logits at once would outweigh a small model.


class LanguageModel:
    """A decoder, or an encoder with a masked-word head. Layers count from 1."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self.model = networks.load(checkpoint, device, with_head=True)
        body = Runner(replace(self.model, network=self.model.network.base_model))
        built = body.architecture
        self.depth, self.is_decoder = built.depth, built.is_causal
        if built.blocks is None:
            raise self._refusal("its layers are not one list of blocks")
        if not self.is_decoder and self.model.tokenizer.mask_token_id is None:
            raise self._refusal("it is an encoder, and its tokenizer has no mask token")
        self._runner = Runner(self.model)
        self._runner.can_pad = body.can_pad
        ids = trial_inputs(self.model)[0]["input_ids"]
        trial = Passage(ids, list(range(len(ids))), ids, [])
        logits = self.model.forward([{"input_ids": ids}]).logits[0]
        self._blocks = body.model.network.get_submodule(built.blocks)
        self.model.network.router = Router(self._blocks, built.depth)  # A replica has its own.
        self._check_routing(trial, _losses(logits, trial.targets))

    def parameters_without(self, dropped: Collection[int]) -> int:
        """Count the model's parameters. Layers that share a block free none."""
        blocks = list(self._blocks.children())
        freed = [blocks[layer - 1] for layer in dropped] if len(blocks) == self.depth else []
        return self.model.parameter_count - sum(map(count_parameters, freed))

    def passages(self, texts: Sequence[Excerpt], length: int, seed: int) -> list[Passage]:
        """Tokenise texts, each cut to `length` tokens. Any with nothing to predict is left out."""
        tokenizer, generator = self.model.tokenizer, np.random.default_rng(seed)
        length = min(length, self.model.max_length)
        found = (
            passages.to_continue(tokenizer, one, length, self.model.max_length)
            if self.is_decoder
            else passages.to_fill(tokenizer, one.text, length, generator)
            for one in texts
        )
        return [passage for passage in found if passage.targets]

    def states(self, texts: Sequence[Passage]) -> list[Tensor]:
        """Each passage's (layers + 1, tokens, width): every layer's input, then the last's output.

        None has passed the final norm.
        """

        def run(model: LoadedModel, chosen: Integers) -> list[Tensor]:
            batch = [texts[at] for at in chosen]
            states = torch.stack(_through_blocks(model, batch, Route(keeps_inputs=True)), dim=1)
            return [own[:, : len(one)].cpu() for own, one in zip(states, batch, strict=True)]

        return self._runner.in_batches(list(map(len, texts)), run)

    def losses(
        self,
        texts: Sequence[Passage],
        dropped: Collection[int] = (),
        states: Sequence[Tensor] = (),
    ) -> list[Floats]:
        """Each passage's loss on each of its targets, in nats, without the `dropped` layers.

        Given the passages' `states`, no layer before the first dropped one is run again.
        """
        first = min(dropped, default=self.depth + 1) if states else 1

        def run(model: LoadedModel, chosen: Integers) -> list[Floats]:
            batch, start = [texts[at] for at in chosen], None
            if states:
                own = [states[at][first - 1] for at in chosen]
                start = pad_sequence(own, batch_first=True).to(model.device)
            (last,) = _through_blocks(model, batch, Route(dropped, first, start))
            rows = torch.cat([row[one.positions] for row, one in zip(last, batch, strict=True)])
            targets = [target for one in batch for target in one.targets]
            parts = zip(self._logits(model, rows), range(0, len(rows), _HEAD_ROWS), strict=True)
            found = [_losses(logits, targets[at : at + _HEAD_ROWS]) for logits, at in parts]
            return np.split(np.concatenate(found), np.cumsum([len(p.targets) for p in batch])[:-1])

        return self._runner.in_batches(list(map(len, texts)), run)

    def likeliest(self, ids: list[int], at: int, dropped: Collection[int], count: int) -> list[int]:
        """The tokens that the model thinks likeliest at one position, the likeliest first."""
        (last,) = _through_blocks(self.model, [Passage(ids, [], [], [])], Route(dropped))
        return next(self._logits(self.model, last[0, [at]]))[0].topk(count).indices.tolist()

    def _logits(self, model: LoadedModel, rows: Tensor) -> Iterator[Tensor]:
        """Pass the last block's (rows, width) through all that follows it, a few rows at a time.

        Each row goes in as a text of one token, which skips every block.
        """
        for part in rows.split(_HEAD_ROWS):
            route = Route(first=self.depth + 1, start=part[:, None], stops_after_blocks=False)
            model.network.router.route = route
            with _quickly(model):
                logits = model.forward([{"input_ids": [0]}] * len(part)).logits
            yield logits[:, 0]

    def _check_routing(self, trial: Passage, expected: Floats) -> None:
        """Starting at a later layer from its stored input must give the loss of a plain pass."""
        try:
            found = self.losses([trial], [self.depth + 1], self.states([trial]))[0]
            self.losses([trial], [1])
        except (RuntimeError, ValueError, TypeError, IndexError) as error:
            if is_out_of_memory(error):
                raise
            raise self._refusal(f"it fails when a block is skipped ({first_line(error)})") from None
        tolerance = 1e-3 if self.model.precision == "float32" else 0.5
        if not self.model.network.router.passes_states_on:
            raise self._refusal("it does work of its own between its blocks")
        if not np.allclose(found, expected, rtol=0, atol=tolerance):
            raise self._refusal("its head needs more than the last block's output")

    def _refusal(self, cause: str) -> LayerscopeError:
        return LayerscopeError(
            f'Layers cannot be dropped from the model "{self.model.name}": {cause}. Choose another.'
        )


def _quickly(model: LoadedModel) -> ExitStack:
    stack = ExitStack()
    if model.device == "cpu":
        stack.enter_context(cpu.QuickLinear())
    return stack


def _through_blocks(model: LoadedModel, batch: Sequence[Passage], route: Route) -> list[Tensor]:
    model.network.router.route = route
    with _quickly(model), suppress(BlocksDone):
        model.forward([{"input_ids": passage.ids} for passage in batch])
    return route.states


def _losses(logits: Tensor, targets: list[int]) -> Floats:
    wanted = torch.tensor(targets, device=logits.device)
    return functional.cross_entropy(logits.float(), wanted, reduction="none").cpu().numpy()
