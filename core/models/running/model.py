"""A loaded model, and the one forward path of every study: the library's own modules, watched."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...arrays import Integers
from ...errors import LayerscopeError
from ..hardware import cpu
from ..hardware.devices import choose_device
from ..hardware.failures import first_line, is_out_of_memory
from ..hardware.out_of_memory import OutOfMemoryRetry
from ..loading import blockwise, kinds, networks
from ..loading.checkpoints import Checkpoint
from ..plan import Plan
from .batching import by_tokens
from .blocks import Layout, find_layout, input_of, states_of, wrapping

Inputs = dict[str, list[int]]
"""One text as the model takes it: `input_ids`, and any other value for each token."""
Read = Callable[[int, Tensor], object]
"""Is given a layer's number and its (texts, tokens, width), as soon as they are made."""
_CPU_BATCH_TOKENS = 512  # Small enough to stay in the processor's cache, with little padding.
_BLOCKWISE_BATCH_TOKENS = 1536  # Enough that reading a block takes far less time than running it.
_GPU_BATCH_TOKENS = 8192
_TRIAL_TOKENS = 6
_T = TypeVar("_T")


class _LastLayerRead(Exception):
    """Ends a forward pass whose later blocks and head are not needed."""


class Model:
    """Layers count from 1, and layer 0 is the first block's input.

    `network` has any head that was asked for; of an encoder-decoder it is only the encoder. `body`
    is the part of it that holds the text's blocks. A `pipeline` is a sentence-transformers model,
    whose first module then runs the network. `with_attention` picks the slower attention that
    returns its weights. If the model `is_blockwise`, each pass reads its weights from disk again.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        device: str,
        with_head: bool = False,
        with_attention: bool = False,
        pipeline: Any = None,
    ) -> None:
        self.name, self.device, self.pipeline = checkpoint.source, choose_device(device), pipeline
        self.precision = networks.working_precision(checkpoint, self.device)
        settings = {"attn_implementation": "eager"} if with_attention else {}
        config = pipeline[0].config if pipeline else None
        skeleton = networks.build_skeleton(
            checkpoint, with_head, config, dtype=getattr(torch, self.precision), **settings
        )
        self.checkpoint = checkpoint
        self.kind = "embedder" if pipeline else kinds.kind_of(skeleton.config, with_head)
        self.is_causal = kinds.is_causal(skeleton.config)
        self.is_encoder_decoder = networks.studied_part(skeleton) is not skeleton
        self._parameters = blockwise.count_parameters(networks.studied_part(skeleton))
        self.tokenizer = pipeline.tokenizer if pipeline else networks.load_tokenizer(checkpoint)
        self.network, self.is_blockwise = networks.load(checkpoint, skeleton, self.device)
        self.network.requires_grad_(False)
        self.body = networks.text_part(self.network)
        self.max_length = networks.max_length(self.body, self.tokenizer)
        if with_head and self.is_causal and self.kind != "decoder":  # It seeks the last real token.
            self.network.config.get_text_config().pad_token_id = self._filler
        if pipeline:
            pipeline[0].model = self.network
            for module in list(pipeline)[1:]:
                module.to(self.device, self.network.dtype)
        self._retry, self._replicas = OutOfMemoryRetry(), list[Model]()
        self.layout, self.width = self._find_layout()
        self.depth = self.layout.depth

    def parameter_count(self, plan: Plan) -> int:
        """Layers that share a block free no parameters."""
        blocks = [] if self.shares_blocks else self.blocks
        dropped = (block for layer, block in enumerate(blocks, 1) if layer not in plan.layers)
        added = sum(weights.numel() for weights in plan.dense.values())
        return self._parameters + added - sum(map(blockwise.count_parameters, dropped))

    @property
    def facts(self) -> dict[Any, Any]:
        """What a result records of it."""
        return {
            "name": self.checkpoint.name,
            "revision": self.checkpoint.revision,
            "kind": self.kind,
            "layers": self.depth,
        }

    @property
    def shares_blocks(self) -> bool:
        return len(self.blocks) != self.depth

    def unchanged_by(self, plan: Plan) -> int:
        """How many layers, from the first, give in this plan what they give in the whole model."""
        kept = sum(layer == place for place, layer in enumerate(plan.layers, 1))
        places = (
            name.removeprefix(f"{self.layout.blocks}.").split(".")[0] for name in plan.weights
        )
        return min(
            [kept, *(int(at) if at.isdecimal() and not self.shares_blocks else 0 for at in places)]
        )

    def as_if_last(self, layer: int, states: Tensor) -> Tensor:
        """Pass an earlier layer's states through the final norm, as a model cut there would."""
        is_normed = layer == self.depth or not self.layout.norm
        return states if is_normed else self.body.get_submodule(self.layout.norm)(states)

    def padded(self, batch: Sequence[Inputs]) -> dict[str, Any]:
        """Padding goes on the right, where it shifts no position."""
        rows = {name: [inputs[name] for inputs in batch] for name in batch[0]}
        rows.setdefault("attention_mask", [[1] * len(ids) for ids in rows["input_ids"]])
        fillers = {"input_ids": self._filler}
        return {
            name: pad_sequence(list(map(torch.tensor, own)), True, fillers.get(name, 0)).to(
                self.device
            )
            for name, own in rows.items()
        }

    def forward(
        self,
        features: dict[str, Any],
        plan: Plan | None = None,
        read: Read = lambda layer, states: None,
        *,
        finish: bool = True,
        start: tuple[int, Tensor] | None = None,
        only: tuple[Tensor, ...] | None = None,
        gradients: bool = False,
    ) -> Any:
        """Run a `padded` batch as the plan says, and `read` layer 0 and each of the plan's layers.

        With `finish`, the pass goes on through the final norm and any head, and returns the
        library's output; the model's last layer is then read after that norm. Without, it ends at
        the plan's last layer. `start` is a layer and its states, so that no earlier one is run.
        With `only`, the last block may compute just these (texts, tokens) after its attention. With
        `gradients`, those of the plan's weights that are parameters can be trained.
        """
        plan, linear = plan or Plan.first(self.depth), cpu.QuickLinear()
        layer = 0

        def run_block(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            nonlocal layer
            states = input_of(args, kwargs)
            if layer == 0 or layer in plan.layers:
                read(layer, states)
            if not finish and layer == max(plan.layers, default=0):
                raise _LastLayerRead
            layer += 1
            if only and layer == self.depth:
                linear.skip_after_attention(states.shape[:2], only)
            if start and layer <= start[0]:
                output = self.layout.as_output(start[1])
            elif layer in plan.layers:
                output = forward(*args, **kwargs)
            else:
                output = self.layout.as_output(states)
            if not finish and layer == self.depth:
                read(layer, states_of(output))
                raise _LastLayerRead
            return output

        def run_body(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            if not self.layout.blocks:  # No block can be skipped, but the library gives the states.
                output = forward(*args, **kwargs | {"output_hidden_states": True})
                for number in (0, *plan.layers):
                    read(number, output.hidden_states[number])
                return output
            output = forward(*args, **kwargs)
            if self.depth in plan.layers:
                read(self.depth, output[0])
            return output

        with ExitStack() as stack, torch.inference_mode(not gradients), suppress(_LastLayerRead):
            stack.enter_context(self._with_weights(plan))
            stack.enter_context(wrapping(self.blocks, run_block))
            stack.enter_context(wrapping([self.body], run_body))
            if self.device == "cpu" and not gradients:
                stack.enter_context(linear)
            return self.pipeline(features) if self.pipeline else self.network(**features)
        return None

    def in_batches(
        self, lengths: Sequence[int], work: Callable[["Model", Integers], Sequence[_T]]
    ) -> list[_T]:
        """Have `work` done on texts of these lengths, and give each one's output, in order.

        It is given a model that no other thread is using, and the indices of one batch's texts.
        """
        outputs = self._retry(partial(self._run_all, np.array(lengths), work)) if lengths else {}
        return [outputs[index] for index in range(len(lengths))]

    @property
    def has_workers(self) -> bool:
        return self.device == "cpu" and not self.is_blockwise

    @property
    def _filler(self) -> int:
        """A padding token may have been added to the tokenizer alone."""
        return (self.tokenizer.pad_token_id or 0) % getattr(self.body.config, "vocab_size", 1)

    @property
    def blocks(self) -> list[torch.nn.Module]:
        name = self.layout.blocks
        return list(self.body.get_submodule(name).children()) if name else []

    @contextmanager
    def _with_weights(self, plan: Plan) -> Iterator[None]:
        with ExitStack() as undo:
            for path, weights in plan.weights.items():
                owner, _, name = path.rpartition(".")
                own = getattr(module := self.body.get_submodule(owner), name)
                undo.callback(setattr, module, name, own)
                if not weights.requires_grad:
                    weights = torch.nn.Parameter(weights.to(own), requires_grad=False)
                setattr(module, name, weights)
            yield

    def _run_all(
        self, lengths: Integers, work: Callable[["Model", Integers], Sequence[_T]], divisor: int
    ) -> dict[int, _T]:
        budget = _GPU_BATCH_TOKENS
        if self.device == "cpu":
            budget = _BLOCKWISE_BATCH_TOKENS if self.is_blockwise else _CPU_BATCH_TOKENS
        batches = by_tokens(lengths, budget // divisor, self.can_pad)
        workers = min(torch.get_num_threads(), len(batches)) if self.has_workers else 1
        self._replicas += [self._replica() for _ in range(len(self._replicas) + 1, workers)]
        idle: SimpleQueue[Model] = SimpleQueue()
        for model in (self, *self._replicas):
            idle.put(model)
        outputs: dict[int, _T] = {}

        def run(chosen: Integers) -> None:
            model = idle.get()
            try:
                outputs.update(zip(chosen.tolist(), work(model, chosen), strict=True))
            finally:
                idle.put(model)

        if workers > 1:
            with cpu.single_threaded_workers() as threads:
                list(threads.map(run, reversed(batches)))  # So that they end on short texts.
        else:
            for chosen in batches:
                run(chosen)
        return outputs

    def _replica(self) -> "Model":
        """A copy for a thread. Its modules are its own, since some hold a batch's state."""
        processor = self.pipeline.processor if self.pipeline else None
        shared = (*self.network.parameters(), *self.network.buffers(), self.tokenizer, processor)
        return copy.deepcopy(self, {id(one): one for one in shared} | {id(self._replicas): []})

    def trial_texts(self) -> list[Inputs]:
        """Two short texts that differ only in their last token."""
        special = set(self.tokenizer.all_special_ids)
        ids = [n for n in range(min(len(self.tokenizer), 5000)) if n not in special]
        opening = ids[: _TRIAL_TOKENS - 1]
        return [{"input_ids": [*opening, last]} for last in ids[_TRIAL_TOKENS - 1 :][:2]]

    def is_close(self, found: Tensor, expected: Tensor) -> bool:
        """Whether vectors differ only by rounding, which is up to 5e-5 in a deep model."""
        limits = (1e-3 if self.precision == "float32" else 0.1) * expected.float().norm(dim=-1)
        return found.shape == expected.shape and bool(
            ((found - expected).float().norm(dim=-1) <= limits).all()
        )

    @cached_property
    def can_pad(self) -> bool:
        """Whether texts of different lengths may share a batch.

        They may not if tokens also mix outside masked attention, as in a convolution.
        """
        short = self.trial_texts()[0]["input_ids"]
        features = self.padded(
            [{"input_ids": ids} for ids in (short, (short * 3)[: self.max_length])]
        )
        refilled = features["input_ids"].where(features["attention_mask"] > 0, short[-1])
        padded, alone, other = (
            self._library_states(batch)[-1][0, :_TRIAL_TOKENS].float()
            for batch in (
                features,
                self.padded([{"input_ids": short}]),
                features | {"input_ids": refilled},
            )
        )
        # Other padding tokens leave the batch's shape and rounding alone, and so show a small leak.
        leak = (other - padded).norm() / padded.norm()
        return self.is_close(alone, padded) and bool(leak <= 1e-5)

    def _find_layout(self) -> tuple[Layout, int]:
        """Also returns the width of the hidden states."""
        features = self.padded(self.trial_texts())
        layout, states = find_layout(self.body, partial(self._library_states, features))
        if any(one.shape != (2, _TRIAL_TOKENS, states[0].shape[-1]) for one in states):
            raise self.refusal("its layers do not all give one vector of one width per token")
        if not states[-1].isfinite().all():
            raise self.not_finite()
        if self.is_causal and not self.is_close(*states[-1][:, :-1]):
            raise self.refusal("it is configured as a decoder, but its tokens see later ones")
        return layout, states[0].shape[-1]

    def _library_states(self, features: dict[str, Any]) -> Sequence[Tensor]:
        with self.refusing("it does not run on text alone"), torch.inference_mode():
            states = self.network(**features, output_hidden_states=True).hidden_states
            return [torch.as_tensor(one) for one in states]

    @contextmanager
    def refusing(self, cause: str) -> Iterator[None]:
        """Within this context, a trial run that fails is a refusal of the model."""
        try:
            with networks.quietly():
                yield
        except LayerscopeError:
            raise
        except Exception as error:  # Each family raises types of its own.
            if is_out_of_memory(error):
                raise
            if isinstance(error, RuntimeError) and self.device != "cpu":
                raise LayerscopeError(
                    f'Torch cannot run the model "{self.name}" on {self.device}: '
                    f"{first_line(error)}. Choose the device cpu."
                ) from None
            raise self.refusal(f"{cause} ({first_line(error)})") from None

    def refusal(self, cause: str) -> LayerscopeError:
        return LayerscopeError(f'The model "{self.name}" cannot be used: {cause}. Choose another.')

    def not_finite(self) -> LayerscopeError:
        return LayerscopeError(
            f'The model "{self.name}" gives values that are not finite. Its weights may be '
            "damaged, or its training may have diverged."
        )
