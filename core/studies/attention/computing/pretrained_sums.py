"""A pretrained model's attention between subwords, merged into words and summed over passages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np
import safetensors.torch
import torch

from ....arrays import Arrays, Floats, Integers
from ....errors import LayerscopeError
from ....inputs.corpora.corpus import Corpus
from ....models.hardware.devices import summing_device
from ....models.hardware.out_of_memory import OutOfMemoryRetry
from ....models.loading.checkpoints import Checkpoint
from ....models.running.model import Model
from ....models.tokenising.conversations import in_template
from ....progress import Progress, saving_if_stopped
from ....store import checkpoints
from ..counts.text import Text, slot_table
from ..gpt.sizes import require_tables_fit

SECONDS_BETWEEN_SAVES = 30.0
_BATCH_WORDS, _GPU_BATCH_WORDS = 512, 4096


@dataclass(frozen=True)
class Sample:
    """The passages to read, as the documents of `text`, and the numbers of the `kept` types.

    Each starts at one of the `openings` of the `corpus`. If that has parts, `units` has each
    passage's unit, of `unit_count`.
    """

    text: Text
    corpus: Corpus
    openings: Integers
    kept: Integers
    units: Integers | None = None
    unit_count: int = 0


@dataclass(frozen=True)
class Passage:
    """A passage's token ids, and the two matrices that merge its subwords' attention into words.

    `queries` is (words, subwords), and averages over each word's subwords. `keys` is (subwords,
    words + 2), and sums. Its last two columns set aside the special tokens and the first position.
    """

    ids: list[int]
    queries: Floats
    keys: Floats


def passage(model: Model, corpus: Corpus, opening: int, closing: int) -> Passage:
    """Tokenise the text of these positions as it is written, and find each word's subwords.

    A conversation goes through the model's chat template, whose own tokens count as special.
    """
    positions = np.arange(opening, closing + 1)
    text, shifts = corpus.written(opening, closing), -corpus.starts[opening]
    said = np.array([[0, len(text)]])
    if chat := in_template(model.tokenizer, corpus.conversation(opening, closing)):
        text, said = chat.text, chat.spans
        turn_openings = np.append(
            opening, corpus.turns[(corpus.turns > opening) & (corpus.turns <= closing)]
        )
        turn = turn_openings.searchsorted(positions, side="right") - 1
        shifts = (said[:, 0] - corpus.starts[turn_openings])[turn]
    starts, ends = corpus.starts[positions] + shifts, corpus.ends[positions] + shifts
    encoding = model.tokenizer(
        text,
        add_special_tokens=not chat,
        split_special_tokens=not model.tokenizer.chat_template,
        return_special_tokens_mask=True,
        return_offsets_mapping=True,
    )
    if (length := len(encoding["input_ids"])) > model.max_length:
        raise LayerscopeError(
            f'A passage of {len(positions)} words is {length} tokens to "{model.name}", which '
            f"reads {model.max_length}. Choose a smaller window."
        )
    spans = np.array(encoding["offset_mapping"]).reshape(-1, 2)
    is_said = ((spans[:, :1] < said[:, 1]) & (spans[:, 1:] > said[:, 0])).any(axis=1)
    special = np.array(encoding["special_tokens_mask"], bool) | ~is_said
    in_word = (spans[:, :1] < ends) & (spans[:, 1:] > starts)  # (subwords, words)
    # A subword that is only a space goes with the word after it.
    spaces = np.flatnonzero(~in_word.any(axis=1))
    next_words = np.searchsorted(ends, spans[spaces, 0], "right").clip(max=len(positions) - 1)
    in_word[spaces, next_words] = True
    in_word[special] = False
    first = (np.arange(length) == 0) & ~special
    keys = np.column_stack([in_word & ~first[:, None], special, first])
    return Passage(encoding["input_ids"], _normalise_rows(in_word.T), _normalise_rows(keys))


def _normalise_rows(marks: np.ndarray) -> Floats:
    return (marks / marks.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)


def summed_attention(
    checkpoint: Checkpoint,
    sample: Sample,
    device: str,
    key: str,
    progress: Progress,
) -> Arrays:
    """Sum each head's attention between the kept words, over a sample's passages.

    `words` is (layers, heads, query word, key word). `aside` is (layers, heads, 3): the attention
    to special tokens, to the first position, and in all. `units`, if the sample has them, is the
    heads' mean in each. A stopped run resumes from the checkpoint named `key`.
    """
    report = partial(progress, f"Reading {checkpoint.name}")
    report(0, 0)
    model = Model(checkpoint, device, with_attention=True)
    if not model.tokenizer.is_fast:
        raise LayerscopeError(
            f'The tokenizer of "{model.name}" does not say which characters a token covers. '
            "Choose another model."
        )
    text, kept = sample.text, len(sample.kept)
    order = np.argsort(-np.diff(text.bounds), kind="stable")
    documents = [text.ids[text.bounds[number] : text.bounds[number + 1]] for number in order]
    slots = slot_table(sample.kept)
    state, last_save = checkpoints.load(key), time.monotonic()
    sum_device = summing_device(model.device)
    sums = {n: t.to(sum_device) for n, t in safetensors.torch.load(state).items()} if state else {}
    budget = _BATCH_WORDS if model.device == "cpu" else _GPU_BATCH_WORDS
    done = int(sums.pop("done", 0))
    retry = OutOfMemoryRetry("Choose the device cpu, or a smaller model or window.")

    def run_batch(divisor: int) -> tuple[list[Integers], list[Passage], tuple[torch.Tensor, ...]]:
        batch = documents[done : done + max(1, budget // divisor // len(documents[done]))]
        placed = zip(sample.openings[order[done : done + len(batch)]], batch, strict=True)
        passages = [passage(model, sample.corpus, at, at + len(ids) - 1) for at, ids in placed]
        if not model.can_pad:
            equal = list(takewhile(lambda one: len(one.ids) == len(passages[0].ids), passages))
            batch, passages = batch[: len(equal)], equal
        features = model.padded([{"input_ids": one.ids} for one in passages])
        output = model.forward(features | {"output_attentions": True})
        return batch, passages, getattr(output, "attentions", None) or ()

    def save() -> str:
        checkpoints.save(key, safetensors.torch.save(sums | {"done": torch.tensor(done)}))
        return f"{done:,} of {len(documents):,} passages are saved, and Resume goes on from there."

    while done < len(documents):
        with saving_if_stopped(save):
            report(done, len(documents))
        batch, passages, layers = retry(run_batch)
        if not sums:
            longest = max(len(one.ids) for one in passages)
            shape = _layers_and_heads(model.name, layers, longest, kept)
            zeros = partial(torch.zeros, dtype=torch.float64, device=sum_device)
            sums = {"words": zeros((*shape, kept, kept)), "aside": zeros((*shape, 3))}
            if sample.units is not None:
                sums["units"] = torch.zeros(sample.unit_count, kept, kept, device=sum_device)
        for row, (word_ids, one) in enumerate(zip(batch, passages, strict=True)):
            unit = None if sample.units is None else int(sample.units[order[done + row]])
            attention = torch.stack([layer[row] for layer in layers]).float()
            _add_passage(sums, slots.take(word_ids, mode="clip"), unit, one, attention)
        done += len(batch)
        if done == len(documents) or time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES:
            save()
            last_save = time.monotonic()
    return {name: tensor.cpu().numpy() for name, tensor in sums.items()}


def _layers_and_heads(
    name: str, layers: Sequence[torch.Tensor], length: int, kept: int
) -> tuple[int, int]:
    """Count the layers and the heads in each, refusing attention that cannot be summed."""
    shapes: set[tuple[int, ...]] = {getattr(layer, "shape", ())[1:] for layer in layers}
    if len(shapes) != 1 or (shape := shapes.pop())[1:] != (length, length):
        raise LayerscopeError(
            f'The model "{name}" does not give each layer\'s attention between all its tokens. '
            "Choose another."
        )
    require_tables_fit(len(layers) * shape[0], kept)
    return len(layers), shape[0]


def _add_passage(
    sums: dict[str, torch.Tensor],
    slots: Integers,
    unit: int | None,
    passage: Passage,
    attention: torch.Tensor,
) -> None:
    """Add one passage's `attention`, of (layers, heads, query, key) and maybe padded, to `sums`."""
    device = sums["words"].device
    queries = torch.from_numpy(passage.queries).to(attention.device)
    keys = torch.from_numpy(passage.keys).to(attention.device)
    merged = (queries @ attention[..., : len(keys), : len(keys)] @ keys).to(device)
    totals = merged.sum(-2, dtype=torch.float64)
    sums["aside"] += torch.cat([totals[..., -2:], totals.sum(-1, keepdim=True)], -1)
    present = np.unique(slots[slots > 0])
    one_hot = torch.from_numpy(present[:, None] == slots).to(device).float()  # (present, words)
    rows = torch.from_numpy(present).to(device).long() - 1
    between = one_hot @ merged[..., :-2] @ one_hot.T
    sums["words"][..., rows[:, None], rows] += between
    if unit is not None:
        sums["units"][unit, rows[:, None], rows] += between.mean(dim=(0, 1))
