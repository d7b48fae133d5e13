"""A model's attention between subwords, merged into words and summed over passages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import safetensors.torch
import torch

from ...arrays import Arrays, Floats, Integers
from ...errors import LayerscopeError
from ...inputs.tokens import spaced
from ...models import loading
from ...models.checkpoints import Checkpoint
from ...models.devices import summing_device
from ...models.out_of_memory import OutOfMemoryRetry
from ...progress import Progress, saving_if_stopped
from ...store import checkpoints
from .text import Text

SECONDS_BETWEEN_SAVES = 30.0
_BATCH_WORDS, _GPU_BATCH_WORDS = 512, 4096
_MOST_CELLS = 2**28


@dataclass(frozen=True)
class Passage:
    """`queries` is (words, subwords), and averages. `keys` is (subwords, words + 2), and sums.

    The last two keys are what is set aside: the special tokens, and the first position.
    """

    ids: list[int]
    queries: Floats
    keys: Floats


def passage(model: loading.LoadedModel, words: Sequence[str]) -> Passage:
    parts = spaced(words)
    ends = np.cumsum([len(part) for part in parts])
    starts = ends - [len(word) for word in words]
    coded = model.tokenizer(
        "".join(parts), return_special_tokens_mask=True, return_offsets_mapping=True
    )
    if (length := len(coded["input_ids"])) > model.max_length:
        raise LayerscopeError(
            f'A passage of {len(words)} words is {length} tokens to "{model.name}", which reads '
            f"{model.max_length}. Choose a smaller window."
        )
    spans = np.array(coded["offset_mapping"]).reshape(-1, 2)
    special = np.array(coded["special_tokens_mask"], bool)
    holds = (spans[:, :1] < ends) & (spans[:, 1:] > starts)  # (subwords, words)
    # A subword that is only a space goes with the word after it.
    alone = np.flatnonzero(~holds.any(axis=1))
    holds[alone, np.searchsorted(ends, spans[alone, 0], "right").clip(max=len(words) - 1)] = True
    holds[special] = False
    first = (np.arange(length) == 0) & ~special
    keys = np.column_stack([holds & ~first[:, None], special, first])
    return Passage(coded["input_ids"], _shares(holds.T), _shares(keys))


def _shares(marks: np.ndarray) -> Floats:
    return (marks / marks.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)


def summed_attention(
    checkpoint: Checkpoint,
    sample: Text,
    types: Sequence[str],
    kept: int,
    device: str,
    key: str,
    progress: Progress,
) -> Arrays:
    """`words` is (layers, heads, kept, kept), query by key. `aside` is (layers, heads, 3).

    That is the attention to special tokens, to the first position, and in all. A stopped run goes
    on from the checkpoint named `key`.
    """
    report = partial(progress, f"Reading {checkpoint.name}")
    report(0, 0)
    model = loading.load(checkpoint, device, with_attention=True)
    if not model.tokenizer.is_fast:
        raise LayerscopeError(
            f'The tokenizer of "{model.name}" does not say which characters a token covers. '
            "Choose another model."
        )
    documents = sorted(np.split(sample.ids, sample.bounds[1:-1]), key=len, reverse=True)
    state, saved = checkpoints.load(key), time.monotonic()
    where = summing_device(model.device)
    sums = {n: t.to(where) for n, t in safetensors.torch.load(state).items()} if state else {}
    budget = _BATCH_WORDS if model.device == "cpu" else _GPU_BATCH_WORDS
    done = int(sums.pop("done", 0))
    retry = OutOfMemoryRetry("Choose the device cpu, or a smaller model or window.")

    def run(parts: int) -> tuple[list[Integers], list[Passage], tuple[torch.Tensor, ...]]:
        batch = documents[done : done + max(1, budget // parts // len(documents[done]))]
        read = [passage(model, [types[n - 1] for n in ids]) for ids in batch]
        return batch, read, model.attentions([{"input_ids": one.ids} for one in read])

    def save() -> str:
        checkpoints.save(key, safetensors.torch.save(sums | {"done": torch.tensor(done)}))
        return f"{done:,} of {len(documents):,} passages are saved, and Resume goes on from there."

    while done < len(documents):
        with saving_if_stopped(save):
            report(done, len(documents))
        batch, read, layers = retry(run)
        if not sums:
            heads = _heads(model.name, layers, max(len(one.ids) for one in read), kept)
            zeros = partial(torch.zeros, dtype=torch.float64, device=where)
            sums = {"words": zeros((*heads, kept, kept)), "aside": zeros((*heads, 3))}
        for line, (ids, one) in enumerate(zip(batch, read, strict=True)):
            _add(sums, ids, one, torch.stack([layer[line] for layer in layers]))
        done += len(batch)
        if done == len(documents) or time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
            save()
            saved = time.monotonic()
    return {name: table.cpu().numpy() for name, table in sums.items()}


def _heads(name: str, layers: Sequence[torch.Tensor], length: int, kept: int) -> tuple[int, int]:
    """The layers, and the heads in each, if they can be summed."""
    shapes: set[tuple[int, ...]] = {getattr(layer, "shape", ())[1:] for layer in layers}
    if len(shapes) != 1 or (shape := shapes.pop())[1:] != (length, length):
        raise LayerscopeError(
            f'The model "{name}" does not give each layer\'s attention between all its tokens. '
            "Choose another."
        )
    if (heads := len(layers) * shape[0]) * kept**2 > _MOST_CELLS:
        raise LayerscopeError(
            f'The {heads:,} heads of "{name}" would make tables too large for {kept} words. '
            f"Compare {int((_MOST_CELLS / heads) ** 0.5)} or fewer (--top)."
        )
    return len(layers), shape[0]


def _add(
    sums: dict[str, torch.Tensor], ids: Integers, read: Passage, attention: torch.Tensor
) -> None:
    """`attention` is (layers, heads, query, key), and may be padded."""
    where = sums["words"].device
    queries, keys = (torch.from_numpy(a).to(attention.device) for a in (read.queries, read.keys))
    merged = (queries @ attention[..., : len(keys), : len(keys)] @ keys).to(where)
    totals = merged.sum(-2, dtype=torch.float64)
    sums["aside"] += torch.cat([totals[..., -2:], totals.sum(-1, keepdim=True)], -1)
    present = np.unique(ids[ids <= sums["words"].shape[-1]])
    which = torch.from_numpy(present[:, None] == ids).to(where).float()  # (frequent words, places)
    rows = torch.from_numpy(present).to(where).long() - 1
    sums["words"][..., rows[:, None], rows] += which @ merged[..., :-2] @ which.T
