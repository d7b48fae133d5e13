"""A sweep on stand-ins for GPUs, and the dropout that its seeds draw."""

import math
import os
from dataclasses import asdict, replace

import pytest
import torch
from torch._subclasses import FakeTensor, FakeTensorMode

from core import LayerscopeError
from core.inputs.parallel.splits import read_parallel
from core.progress import silent
from core.studies.depth import notes
from core.studies.depth.cells import Cell
from core.studies.depth.plan import Plan
from core.studies.depth.running import hardware, scheduling, training, workers
from core.studies.depth.running.tasks import Finished, Hardware, Paused, Segment
from core.studies.depth.translator.vocabulary import encode
from tests.support.cards import MPS_FULL, pretend
from tests.support.parallel import TINY, write_numbers

CELL = Cell("de-en", 1, 1, "post", 0)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return read_parallel(write_numbers(tmp_path_factory.mktemp("text") / "numbers"), "de", "en")


@pytest.fixture(scope="module")
def segment(text):
    recipe = replace(TINY, steps=2, dropout=0.3, precision="float32")
    return Segment(
        CELL, recipe, encode(text, TINY.vocabulary), Hardware("cpu", None), None, math.inf
    )


def test_gradients_are_clipped_in_a_way_that_mps_supports(segment, monkeypatch):
    clip, devices = torch.nn.utils.clip_grad_norm_, []

    def also_on_mps(parameters, *arguments, **options):
        with FakeTensorMode() as mode:
            weights, gradient = (
                FakeTensor(mode, meta, torch.device("mps:0")) for meta in meta_tensors
            )
            weights.grad = gradient
            devices.append(clip([weights], *arguments, **options).device.type)
        return clip(parameters, *arguments, **options)

    meta_tensors = [torch.empty(3, device="meta") for _ in range(2)]
    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", also_on_mps)
    assert training.train(segment).record["status"] == "done"
    assert devices == ["mps", "mps"]


def test_a_model_too_large_for_mps_is_explained(segment, monkeypatch):
    def full(*_):
        raise MPS_FULL

    pretend(monkeypatch, {"mps": None})
    monkeypatch.setattr(torch.nn.Module, "to", full)
    with pytest.raises(LayerscopeError, match="does not fit in the memory of mps"):
        training.train(replace(segment, hardware=Hardware("mps", None)))


def test_a_worker_makes_its_card_the_current_one(monkeypatch):
    tried, current = pretend(monkeypatch, {"cuda:0": None, "cuda:1": None}), []
    monkeypatch.setattr(torch.cuda, "set_device", current.append)
    with hardware.claim(Hardware("cuda:1", None)) as device:
        assert [device] == tried == current == ["cuda:1"]


def test_each_card_has_one_process_of_its_own(text, segment, monkeypatch, caplog):
    def two_segments(segment):
        used = f"{(segment.state or b'').decode()} {os.getpid()}/{segment.hardware.device}"
        if segment.state is None:
            return Paused(used.encode(), 0.5)
        return Finished({"used": used.split()}, [], [])

    cards = ["cuda:0", "cuda:1"]
    monkeypatch.setattr(workers, "present_devices", lambda: cards)
    monkeypatch.setattr(workers, "find_devices", lambda *_: (cards, ["A third card fails."]))
    monkeypatch.setattr(scheduling, "run_segment", two_segments)
    cells = [replace(CELL, seed=seed) for seed in range(12)]
    plan, data = Plan(segment.recipe, cells, {"de-en": text}), {"de-en": segment.data}
    with workers.on_this_machine("auto", 1, 0) as pool:
        finished = dict(scheduling.train_cells(plan, cells, data, pool, silent))
    used = {tuple(one.split("/")) for done in finished.values() for one in done.record["used"]}
    processes, devices = zip(*used, strict=True)
    assert sorted(devices) == cards and len(set(processes)) == 2
    assert caplog.messages == ["A third card fails."]


def test_two_cards_are_one_way_of_training():
    def on(*devices):
        cells = [{"precision": "float32", "device": device} for device in devices]
        facts = {"recipe": asdict(TINY), "timing": {"busy": 0}, "cells": cells}
        return list(notes.on_training(facts))

    assert on("cuda:0", "cuda:1") == []
    assert "2 in float32 on cuda, 1 in float32 on cpu" in on("cuda:0", "cuda:1", "cpu")[0]


def test_every_seed_and_step_draws_its_own_dropout(segment, monkeypatch):
    logits, draws = training._logits, []

    def watch(model, *batch):
        if model.training:
            draws.append(tuple(torch.rand(4).tolist()))
        return logits(model, *batch)

    monkeypatch.setattr(training, "_logits", watch)
    monkeypatch.setattr(training, "_score", lambda *_: None)
    for seed in range(3):
        training.train(replace(segment, cell=replace(CELL, seed=seed)))
    assert len(set(draws)) == len(draws) == 6
    for step in (1, 2):
        torch.manual_seed(step)
        assert draws[step - 1] == tuple(torch.rand(4).tolist())
