"""Sentences to subwords: one SentencePiece BPE vocabulary for both languages."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import sentencepiece

from ....arrays import Integers
from ....errors import LayerscopeError
from ....inputs.parallel.splits import ParallelText
from ..recipes import MAX_TOKENS

PAD, UNKNOWN, START, END = 0, 1, 2, 3
_MAX_TRAINING_LINES = 2_000_000


@dataclass(frozen=True)
class Sentences:
    """Tokenised sentences, end to end. Sentence n is `ids[bounds[n]:bounds[n + 1]]`, with END."""

    ids: Integers
    bounds: Integers

    @classmethod
    def of(cls, sentences: Sequence[list[int]]) -> "Sentences":
        ids = np.fromiter(chain.from_iterable([*one, END] for one in sentences), np.int32)
        return cls(ids, np.cumsum([0, *(len(one) + 1 for one in sentences)]))

    @cached_property
    def lengths(self) -> Integers:
        return np.diff(self.bounds)

    def padded(self, chosen: Integers) -> Integers:
        """The chosen sentences as (sentences, tokens), padded to the longest."""
        starts, ends = self.bounds[chosen], self.bounds[chosen + 1]
        positions = starts[:, None] + np.arange((ends - starts).max())
        ids = self.ids.take(positions, mode="clip")
        return np.where(positions < ends[:, None], ids, PAD).astype(np.int64)


@dataclass(frozen=True)
class Encoded:
    """A tokenised language pair, by split. `model` is SentencePiece's; `references` are raw."""

    model: bytes
    size: int
    sources: dict[str, Sentences]
    targets: dict[str, Sentences]
    references: dict[str, list[str]]
    too_long: int

    def detokenise(self, outputs: list[list[int]]) -> list[str]:
        return sentencepiece.SentencePieceProcessor(model_proto=self.model).decode(outputs)


def _train_tokeniser(text: ParallelText, subwords: int) -> bytes:
    train = text.splits["train"]
    lines = [side for pair in train[:: 1 + 2 * len(train) // _MAX_TRAINING_LINES] for side in pair]
    characters = len(set(chain.from_iterable(lines)))
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=written,
        model_type="bpe",
        # A script with thousands of characters needs a subword for each.
        vocab_size=max(subwords, characters + subwords // 2),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        max_sentence_length=2**16,
        pad_id=PAD,
        unk_id=UNKNOWN,
        bos_id=START,
        eos_id=END,
        num_threads=1,
        minloglevel=2,
    )
    return written.getvalue()


def encode(text: ParallelText, subwords: int) -> Encoded:
    """Learn a vocabulary of about `subwords` entries, and tokenise every split with it."""
    model = _train_tokeniser(text, subwords)
    tokeniser = sentencepiece.SentencePieceProcessor(model_proto=model)
    sources, targets, too_long = {}, {}, 0
    for split, pairs in text.splits.items():
        coded = list(
            zip(*(tokeniser.encode(list(side)) for side in zip(*pairs, strict=True)), strict=True)
        )
        if split == "train":
            coded = [pair for pair in coded if max(map(len, pair)) <= MAX_TOKENS]
            too_long = len(pairs) - len(coded)
            if not coded:
                raise LayerscopeError(
                    f"{text.name}: every training pair is longer than {MAX_TOKENS} tokens. "
                    "Put one sentence on each line."
                )
        # A very long dev or test sentence is truncated, but scored against its whole reference.
        sources[split] = Sentences.of([source[: 4 * MAX_TOKENS] for source, _ in coded])
        targets[split] = Sentences.of([target[: 4 * MAX_TOKENS] for _, target in coded])
    references = {split: [target for _, target in text.splits[split]] for split in ("dev", "test")}
    return Encoded(model, tokeniser.get_piece_size(), sources, targets, references, too_long)
