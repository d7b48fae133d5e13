"""Training a translation model against Joey NMT, and decoding with and without the cache."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import safetensors.torch
import torch
from torch import Tensor

from core.inputs.loading import load_parallel
from core.studies.depth.cells import Cell
from core.studies.depth.recipes import recipe_for
from core.studies.depth.running import training
from core.studies.depth.running.tasks import Finished, Hardware, Segment
from core.studies.depth.translator import decoding, scoring, vocabulary
from core.studies.depth.translator.model import Translator, padding_mask

from . import joey
from .rows import Row, faster, in_turns, require, time_to_reach, timed

_CELL, _STEPS = Cell("de-en", 3, 3, "post", 0), 500


class Uncached:
    """Replaces the cache: it encodes once, then decodes the whole prefix again for each token."""

    def __init__(self, model: Translator, source: Tensor, beam: int, max_length: int) -> None:
        self.ids, self.mask = source[:, :0], padding_mask(source)
        self.encoded = torch.zeros(*source.shape, model.recipe.width, device=source.device)
        for rows, encoded in decoding.encode_in_chunks(model, source):
            self.encoded[rows, : encoded.shape[1]] = encoded

    def select(self, sentences: Tensor, rows: Tensor) -> None:
        self.ids, self.encoded, self.mask = self.ids[rows], self.encoded[rows], self.mask[rows]


def _uncached_step(model: Translator, ids: Tensor, prefix: Uncached) -> Tensor:
    prefix.ids = torch.cat([prefix.ids, ids], dim=1)
    return model.decode(prefix.ids, prefix.encoded, prefix.mask)[:, -1]


def measure(device: str) -> Iterator[Row]:
    recipe = recipe_for("cpu", _STEPS, 1, "float32")
    data = vocabulary.encode(load_parallel("multi30k", "de", "en"), recipe.vocabulary)
    outputs, theirs = joey.train(recipe, _CELL, data, device)
    target, finished = scoring.bleu(outputs, data.references["dev"]), list[Finished]()

    def train(steps: int) -> tuple[bool, float]:
        longer, machine = replace(recipe, steps=steps), Hardware(device, None)
        done = training.train(Segment(_CELL, longer, data, machine, None, 1e9))
        assert isinstance(done, Finished)
        finished.append(done)
        return done.record["dev_bleu"] >= target, done.record["training_seconds"]

    steps, ours = time_to_reach(train, _STEPS)
    bleu = finished[-1].record["dev_bleu"]
    check = f"dev BLEU {bleu:.1f} in {steps} steps, against {target:.1f} in {_STEPS}"
    yield faster("A 3+3 model, to the same dev BLEU", ours, "Joey NMT", theirs, 1.5, check)

    model = Translator(recipe, data.size, _CELL.encoder, _CELL.decoder, _CELL.norm)
    model.load_state_dict(safetensors.torch.load(finished[-1].weights))

    @torch.inference_mode()
    def decode() -> tuple[list[list[int]], float]:
        return timed(partial(decoding.translate, model, data.sources["test"], 1))

    def decode_uncached() -> tuple[list[list[int]], float]:
        with (
            patch.object(decoding, "start_cache", Uncached),
            patch.object(Translator, "decode_step", _uncached_step),
        ):
            return decode()

    model.to(device).eval()
    (found, ours), (expected, theirs) = in_turns(decode, decode_uncached, rounds=10)
    same = sum(one == other for one, other in zip(found, expected, strict=True))
    check = require(same >= 0.995 * len(found), f"{same:,} of {len(found):,} are the same")
    yield faster("Decoding the test set", ours, "no key-value cache", theirs, 3, check)
