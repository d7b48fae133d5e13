import math
from dataclasses import replace

import pytest
import torch

from core.inputs.parallel.splits import read_parallel
from core.studies.depth.cells import Cell
from core.studies.depth.recipes import PRESETS
from core.studies.depth.running import training
from core.studies.depth.running.tasks import Finished, Hardware, Paused, Segment
from core.studies.depth.running.workers import run_segment
from core.studies.depth.translator.vocabulary import encode
from tests.support.parallel import TINY, write_numbers

CPU = Hardware("cpu", None)


@pytest.fixture(scope="module")
def segment(tmp_path_factory):
    numbers = write_numbers(tmp_path_factory.mktemp("text") / "numbers")
    data = encode(read_parallel(numbers, "de", "en"), TINY.vocabulary)
    return Segment(Cell("de-en", 1, 2, "post", 0), TINY, data, CPU, None, math.inf)


def without_time(finished):
    return finished.record | {"training_seconds": 0}, finished.outputs


def test_a_model_learns_to_translate_in_reverse(segment):
    recipe = replace(TINY, steps=350, dropout=0.0, peak_rate=1e-2, beam=3)
    done = run_segment(replace(segment, recipe=recipe, cell=Cell("de-en", 1, 2, "pre", 0)))
    record = done.record
    assert record["bleu"] > 85 and record["chrf"] > 85 and record["dev_bleu"] > 85
    assert record["mismatched_loss"] > record["dev_loss"] + 1
    assert "tok:13a" in record["bleu_signature"] and "nc:6" in record["chrf_signature"]
    assert (
        sum(a == b for a, b in zip(done.outputs, segment.data.references["test"], strict=True)) > 30
    )


def test_where_the_segments_end_changes_nothing_and_the_seed_does(segment):
    segment = replace(segment, recipe=replace(TINY, steps=10))
    unbroken = run_segment(segment)
    outcome, count = Paused(None, 0), 0
    while isinstance(outcome, Paused):
        outcome, count = run_segment(replace(segment, state=outcome.state, seconds=0)), count + 1
    assert count == 10
    assert without_time(Finished.from_bytes(outcome.to_bytes())) == without_time(unbroken)
    other = run_segment(replace(segment, cell=replace(segment.cell, seed=1)))
    assert other.record["dev_loss"] != unbroken.record["dev_loss"]


def test_epochs_of_batches_by_tokens_take_as_many_steps_as_there_are_batches(segment, monkeypatch):
    shapes, logits = [], training._logits

    def watch(model, source, target):
        shapes.extend([(*source.shape, target.shape[1])] * model.training)
        return logits(model, source, target)

    monkeypatch.setattr(training, "_logits", watch)
    done = run_segment(
        replace(segment, recipe=replace(TINY, steps=None, epochs=2, batch_tokens=2000))
    )
    assert done.record["steps"] == len(shapes) and sum(rows for rows, *_ in shapes) == 2 * 1500
    assert 1900 < max(rows * max(lengths) for rows, *lengths in shapes) <= 2000


def test_the_model_scored_is_the_best_on_dev(segment, monkeypatch):
    losses, weights, scored = iter([5, 4, 2, 3, 3, 3, 3, 3]), [], []

    def dev_loss(model, data, mismatched=False):
        (scored if mismatched else weights).append(model.embedding.weight.clone())
        return 9 if mismatched else next(losses)

    monkeypatch.setattr(training, "dev_loss", dev_loss)
    assert run_segment(segment).record["chosen_step"] == 9
    assert torch.equal(scored[0], weights[2]) and not torch.equal(scored[0], weights[-1])


def test_a_runaway_learning_rate_is_reported_as_divergence(segment):
    done = run_segment(replace(segment, recipe=replace(TINY, peak_rate=1e30)))
    assert done.record["status"] == "diverged" and "bleu" not in done.record


def test_the_paper_preset_trains_and_decodes(tmp_path):
    text = read_parallel(write_numbers(tmp_path / "numbers"), "de", "en")
    text = replace(text, splits={split: pairs[:4] for split, pairs in text.splits.items()})
    recipe = replace(PRESETS["paper"], steps=3, precision="float32")
    data = encode(text, recipe.vocabulary)
    done = run_segment(Segment(Cell("de-en", 1, 1, "post", 0), recipe, data, CPU, None, math.inf))
    losses = [point["dev_loss"] for point in done.record["curve"]]
    assert losses[2] < losses[0] and len(done.outputs) == 4
