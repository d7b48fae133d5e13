import shutil
from dataclasses import replace

import pytest

from core import LayerscopeError, environment, run_sweep
from core.gallery.publishing import publish
from core.store.results import scan
from core.studies.depth import sentences, views
from core.studies.depth.analysis.verdicts import verdicts
from core.studies.depth.charts import comparison, costs, sweeps
from core.studies.depth.result import DepthResult
from core.studies.depth.running import scheduling
from core.studies.depth.running.workers import run_segment
from tests.support.figures import drawn_texts
from tests.support.results import repeat

TINY_SWEEP = {"source": "de", "target": "en", "precision": "float32"}


@pytest.fixture
def segments(no_workers, monkeypatch):
    """The training segments that have been run so far."""
    ran = []

    def record(segment):
        ran.append(segment)
        return run_segment(segment)

    monkeypatch.setattr(scheduling, "run_segment", record)
    return ran


def own_sweep():
    return next(DepthResult(s) for s in scan()[0] if s.study == "depth" and not s.in_gallery)


def test_a_cell_is_trained_once_across_sweeps_and_the_gallery(
    numbers, segments, tmp_path, monkeypatch
):
    first = run_sweep(numbers, cells="1x1,2x1", steps=2, **TINY_SWEEP)
    second = run_sweep(numbers, cells=["1x1", "1x1:en-fr"], norms="post,pre", steps=2, **TINY_SWEEP)
    assert len(segments) == 2 + 3 and list(second.pairs) == ["de-en", "en-fr"]
    assert repeat(second).id == second.id and len(segments) == 5

    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    publish(first.stored, environment.GALLERY, featured=False)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    wider = run_sweep(numbers, cells="1-2x1,1x2", steps=2, **TINY_SWEEP)
    assert (
        len(segments) == 6
        and views.translations(wider, wider.table.iloc[0], wider.table.iloc[1]) is None
    )
    whole = repeat(wider, recompute=True)
    assert (
        len(segments) == 8
        and len(views.translations(whole, whole.table.iloc[0], whole.table.iloc[1])) == 40
    )


def test_an_approximation_that_changes_scores_makes_other_cells_and_says_so(numbers, segments):
    usual = run_sweep(numbers, cells="1x1", steps=3, **TINY_SWEEP)
    assert not any("scores" in note for note in usual.to_json()["notes"])
    for change, flag, phrase in (
        ({"precision": "bfloat16"}, "--precision bfloat16", "bfloat16 is quicker"),
        ({"batch_tokens": 500}, "--batch-tokens 500", "up to 500 tokens"),
    ):
        other = repeat(usual, **change)
        assert other.cells()["dev_loss"].item() != usual.cells()["dev_loss"].item()
        assert flag in other.manifest["command"] and other.title != usual.title
        assert any(phrase in note for note in other.to_json()["notes"])
        assert repeat(other).id == other.id != usual.id
    assert len(segments) == 3


def test_a_stopped_sweep_shows_pending_cells_and_loses_no_finished_segment(
    numbers, segments, monkeypatch, home
):
    expected = run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP).cells()
    shutil.rmtree(home)
    segments.clear()
    monkeypatch.setattr(scheduling, "SEGMENT_SECONDS", 0)
    save = scheduling.checkpoints.save

    def stop_once(name, content):
        if len(segments) == 9:
            raise KeyboardInterrupt
        save(name, content)

    monkeypatch.setattr(scheduling.checkpoints, "save", stop_once)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP)
    assert own_sweep().pending == 1 and own_sweep().to_json()["cells"][1]["bleu"] is None
    resumed = run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP)
    assert len(segments) == 12 + 1
    assert resumed.cells()[["dev_loss", "chrf"]].equals(expected[["dev_loss", "chrf"]])


def test_a_diverged_cell_is_shown_and_the_rest_go_on(numbers, segments, monkeypatch):
    def unlucky(segment):
        wild = replace(segment.recipe, peak_rate=1e30)
        return run_segment(replace(segment, recipe=wild) if segment.cell.encoder == 1 else segment)

    monkeypatch.setattr(scheduling, "run_segment", unlucky)
    result = run_sweep(numbers, cells="1x1,2x2,6x6,2x2:seed1", steps=2, **TINY_SWEEP)
    assert result.cells()["status"].tolist() == ["diverged", "failed", "failed", "failed"]
    assert sentences.unfinished(result) == ["Of 4 models: 1 diverged, 3 failed to train."]
    scores = result.scores
    designs, (one, other) = scores.designs, (scores.of(d) for _, d in scores.designs.iterrows())
    figures = [
        sweeps.depth_sweeps(result, verdicts(scores, "de-en")),
        costs.grid(result.table, designs, "bleu", designs[:1]),
        costs.against_cost(designs, designs[:0], "speed", "dev_bleu"),
        comparison.learning_curves(result, {"a": one, "b": other}),
        comparison.difference(scores.resampled(one), scores.difference(one, other), "a"),
    ]
    texts = [drawn_texts(figure) for figure in figures]
    assert all(texts) and {"×", "!"} <= set(texts[0]) and "×" in texts[1]


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"target": None}, "both a source and a target"),
        ({"experiments": 5}, "no experiment"),
        ({"norms": "none"}, "post, pre or both"),
        ({"preset": "huge"}, "quick, cpu, paper"),
        ({"batch_tokens": 5}, "from 128"),
        ({"precision": "half"}, "auto, float32, bfloat16"),
        ({"beam": 0}, "from 1 to 20"),
        ({"scheduler": "nonsense://"}, "No dask scheduler"),
    ],
)
def test_a_bad_setting_says_what_is_needed(numbers, settings, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        run_sweep(numbers, **TINY_SWEEP | {"cells": "1x1"} | settings)
