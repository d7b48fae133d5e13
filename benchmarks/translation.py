"""One translation cell against Joey NMT, and its decoding against the same without a cache."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import safetensors.torch
import torch
from torch import Tensor

from core.inputs.parallel_catalogue import load_parallel
from core.studies.depth import decoding, scoring, training, vocabulary
from core.studies.depth.cells import Cell
from core.studies.depth.model import Translator, real_tokens
from core.studies.depth.recipes import recipe_for
from core.studies.depth.tasks import Finished, Hardware, Segment
from core.studies.depth.writer import Writer, encoded_parts

from . import joey
from .rows import Row, faster, in_turns, require, time_to_reach, timed

_CELL, _STEPS = Cell("de-en", 3, 3, "post", 0), 500


class Uncached:
    """A `Writer` that encodes once, then runs the decoder over the whole output for each piece."""

    def __init__(self, model: Translator, source: Tensor, beam: int, longest: int) -> None:
        self.model, self.ids, self.mask = model, source[:, :0], real_tokens(source)
        self.to_scores = model.pieces.weight.T.contiguous()
        self.encoded = source.new_zeros(*source.shape, model.pieces.embedding_dim).float()
        for rows, encoded in encoded_parts(model, source):
            self.encoded[rows, : encoded.shape[1]] = encoded

    def scores_after(self, pieces: Tensor) -> Tensor:
        self.ids = torch.cat([self.ids, pieces[:, None]], dim=1)
        states = self.model.decode(self.ids, self.encoded, self.mask)
        return states[:, -1] @ self.to_scores

    def keep(self, sentences: Tensor, rows: Tensor) -> None:
        self.ids, self.encoded, self.mask = self.ids[rows], self.encoded[rows], self.mask[rows]


def measure(device: str) -> Iterator[Row]:
    recipe = recipe_for("cpu", _STEPS, 1, "float32")
    data = vocabulary.encode(load_parallel("multi30k", "de", "en"), recipe.pieces)
    written, theirs = joey.train(recipe, _CELL, data, device)
    wanted, finished = scoring.bleu(written, data.references["dev"], "en"), list[Finished]()

    def train(steps: int) -> tuple[bool, float]:
        longer, machine = replace(recipe, steps=steps), Hardware(device, None)
        done = training.train(Segment(_CELL, longer, data, machine, None, 1e9))
        assert isinstance(done, Finished)
        finished.append(done)
        return done.record["dev_bleu"] >= wanted, done.record["training_seconds"]

    steps, ours = time_to_reach(train, _STEPS)
    bleu = finished[-1].record["dev_bleu"]
    check = f"dev BLEU {bleu:.1f} in {steps} steps, against {wanted:.1f} in {_STEPS}"
    yield faster("A 3+3 cell, to the same dev BLEU", ours, "Joey NMT", theirs, 1.5, check)

    model = Translator(recipe, data.size, _CELL.encoder, _CELL.decoder, _CELL.norm)
    model.load_state_dict(safetensors.torch.load(finished[-1].weights))

    @torch.inference_mode()
    def decoded(kind: type) -> tuple[list[list[int]], float]:
        with patch.object(decoding, "Writer", kind):
            return timed(partial(decoding.translate, model, data.sources["test"], 1))

    model.to(device).eval()
    (found, ours), (expected, theirs) = in_turns(
        partial(decoded, Writer), partial(decoded, Uncached), rounds=10
    )
    same = sum(one == other for one, other in zip(found, expected, strict=True))
    check = require(same >= 0.995 * len(found), f"{same:,} of {len(found):,} are the same")
    yield faster("Decoding the test set", ours, "no key-value cache", theirs, 3, check)
