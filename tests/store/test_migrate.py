"""Results of earlier formats, as they are opened. tests/release checks that their values stay."""

import json
import re

import pandas as pd
import pytest
import safetensors.torch
import torch

import core
from core.export import files
from core.store import migrate, results
from core.store.stored import encode
from core.studies.attention.gpt.generation import generate
from core.studies.depth.translator.model import Translator
from tests.release.observing import FIXTURES
from tests.support.homes import ATTENTION, LAYERS, OTHER_LAYERS, contents, released
from tests.support.parallel import TINY

COUNTED, SWEEP_WITH_SEED_1 = "counted-cb99f604044e", "depth-a81540ae9fcb"


def latest(home, study):
    return released(home, min(FIXTURES.glob(f"7183475/results/{study}-*")).name, "7183475")


def test_opening_and_naming_a_result_leave_its_files_as_they_were(home):
    folder = released(home, LAYERS).folder
    before = contents(folder)
    core.tables(LAYERS)
    assert contents(folder) == before
    results.rename(results.find(LAYERS), "Mine")
    assert json.loads((folder / "manifest.json").read_bytes())["format"] == 1
    assert core.open_result(LAYERS).title == "Mine" and results.find_intact(LAYERS)
    core.delete_result(LAYERS)
    assert contents(home) == {}


def test_a_migrated_result_that_is_stored_again_is_not_migrated_twice(home, tmp_path):
    migrated = latest(home, "depth")
    again = results.write(tmp_path, migrated.manifest, migrated.read_all())
    assert again.manifest == migrated.manifest and again.manifest["format"] == migrate.FORMAT


@pytest.mark.parametrize(
    ("identifier", "fault"),
    [
        (LAYERS, "chosen by k-means"),
        (LAYERS, "model was not checked"),
        (OTHER_LAYERS, "decoder's first position"),
        ("comparison-e540b261ca24", "decoder's first position"),
        (COUNTED, "Only raw counts"),
    ],
)
def test_an_outdated_result_says_what_was_wrong(home, identifier, fault):
    assert fault in " ".join(released(home, identifier).outdated)


@pytest.mark.parametrize("study", ["counted", "depth", "inside"])
def test_a_result_that_today_would_be_the_same_is_not_outdated(home, study):
    assert latest(home, study).outdated == []


@pytest.mark.parametrize("study", ["layers", "comparison", "ranking"])
def test_only_a_users_own_rows_may_have_had_copies(home, study):
    own = latest(home, study)
    assert "near copies" in own.outdated[0]
    written = results.read_as_written(own.folder)
    source = written.manifest["input"] | {"name": "starter", "in_catalogue": True}
    public = migrate.migrate(written.changed(written.manifest | {"input": source}, {}))
    assert public.outdated == own.outdated[1:] and bool(public.outdated) == (study == "ranking")


@pytest.mark.parametrize(("device", "is_outdated"), [("cpu", True), ("cuda:0", False)])
def test_seeds_that_shared_their_dropout_are_outdated(home, tmp_path, device, is_outdated):
    path = FIXTURES / "dc01704" / "results" / SWEEP_WITH_SEED_1 / "manifest.json"
    manifest = json.loads(path.read_bytes())
    cells = [cell | {"seed": 1, "device": device} for cell in manifest["cells"]]
    recipe = manifest["recipe"] | {"dropout": 0.3}
    stored = released(home, SWEEP_WITH_SEED_1, cells=cells, recipe=recipe)
    assert ("same dropout" in " ".join(stored.outdated)) == is_outdated


def test_bleu_by_spaces_on_chinese_is_outdated(home):
    written = results.read_as_written(released(home, SWEEP_WITH_SEED_1).folder)
    lines = pd.DataFrame({"of": ["reference de-en"], "text": ["一二三四"]})
    parts = written.read_all() | {"translations.parquet": encode(lines)}
    assert not results.read_folder(written.folder).outdated
    assert "another tokeniser" in results.write(home, written.manifest, parts).outdated[0]


def test_the_report_of_an_outdated_result_says_so(home, monkeypatch):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    monkeypatch.setattr("core.figures.drawing.images", lambda figures, _: [svg] * len(figures))
    assert b"Only raw counts were tried" in files.report_of(released(home, COUNTED))


def test_a_stored_model_still_writes(home):
    released(home, ATTENTION)
    assert generate(core.open_result(ATTENTION), "the old", 5, 0)


def test_a_sweeps_kept_weights_load_under_their_earlier_names():
    def with_biases(*names):
        return [f"{name}.{kind}" for name in names for kind in ("weight", "bias")]

    attention, rest = ["own", "own_merge"], ["feed.0", "feed.2", "norms.0", "norms.1"]
    decoder = [*attention, "ask", "answer", "cross_merge", *rest, "norms.2"]
    layers = [f"encoder.0.{name}" for name in attention + rest]
    layers += [*(f"decoder.0.{name}" for name in decoder), "encoder_norm", "decoder_norm"]
    model = Translator(TINY, 20, 1, 1, "pre")
    named = zip(["pieces.weight", *with_biases(*layers)], model.parameters(), strict=True)
    earlier = {name: torch.full_like(weight, at) for at, (name, weight) in enumerate(named)}
    model.load_state_dict(migrate.translator_weights(earlier))
    assert all((weight == at).all() for at, weight in enumerate(model.parameters()))
    today = safetensors.torch.load(safetensors.torch.save(model.state_dict()))
    assert migrate.translator_weights(today).keys() == today.keys()


def test_the_models_of_an_earlier_sweep_are_not_trained_again(home, no_workers, monkeypatch):
    earlier = core.open_result(latest(home, "depth").id)
    monkeypatch.setattr("core.studies.depth.running.training.train", None)
    again = core.run_sweep(FIXTURES / "inputs" / "numbers", "de", "en", cells="1x1", steps=40)
    assert again.cells().loc[0, "dev_loss"] == earlier.cells().loc[0, "dev_loss"]


@pytest.mark.parametrize("study", ["pruning", "senses"])
def test_a_result_measured_on_rejoined_text_says_so(home, study):
    assert "measured on rejoined text" in " ".join(latest(home, study).outdated)


def test_a_corpus_that_was_stored_as_words_gives_its_lines(home):
    corpus = core.open_result(released(home, ATTENTION).id).corpus()
    original = (FIXTURES / "inputs" / "corpus.txt").read_text("utf-8")
    assert corpus.text == re.sub(r" ([.!])", r"\1", " ".join(original.split()))
    assert [corpus.written(n, n) for n in range(len(corpus.tokens))] == original.split()
