import json

import numpy as np
import pytest
import torch
from scipy.stats import ttest_rel

from core import analyse_attention, open_result, try_counted_attention
from core.export import contents
from core.inputs.text.tokens import tokenise
from core.studies.attention.gpt import training
from tests.support.commands import run_command
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.figures import drawn_texts
from tests.support.results import repeat


def test_no_variant_learns_or_counts_anything_of_the_held_out_text(tmp_path, monkeypatch):
    """Reversing the held-out blocks keeps the vocabulary, and must change only the scores."""
    tokens = np.array(tokenise(patterned_text(150)))
    held = np.arange(len(tokens)) // (len(tokens) // 100) % 10 == 5
    probe, states, score = torch.arange(24).reshape(4, 6) % 15, [], training.held_out_scores

    def watch(model, split, *most):
        states.extend([model.eval()(probe)[0]] * (not most))
        return score(model, split, *most)

    monkeypatch.setattr(training, "held_out_scores", watch)
    scores = []
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(" ".join(tokens), "utf-8")
        scores.append(try_counted_attention(tmp_path / name, **SMALL_MODEL | {"steps": 3}).runs())
        tokens[held] = tokens[held][::-1]
    assert len(states) == 36 and all(map(torch.equal, states[:18], states[18:]))
    assert (scores[0]["perplexity"] != scores[1]["perplexity"]).all()


def test_the_command_trains_eighteen_models_and_the_learned_one_is_the_studys(tmp_path, home):
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(), "utf-8")
    settings = SMALL_MODEL | {"steps": 5}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    found = json.loads(run_command("counted", corpus, *flags, "--json").stdout)
    result = open_result(found["id"])
    assert repeat(result).id == result.id
    assert not any((home / "checkpoints").iterdir())
    table = result.by_seed("perplexity")
    assert len(found["runs"]) == len(set(table.to_numpy().ravel())) == 18
    usual = analyse_attention(corpus, **settings, seed=2).to_json()["held_out"]
    assert table.loc[2, "learned"] == pytest.approx(usual["perplexity"], rel=1e-4)
    gap, margin = result.difference("counted", "uniform")
    interval = ttest_rel(table["counted"], table["uniform"]).confidence_interval()
    assert (gap - margin, gap + margin) == pytest.approx(tuple(interval))
    perplexity, _, curves = contents.report_views(result)[0].figures
    assert "Raw counts" in drawn_texts(perplexity) and "Raw counts" in drawn_texts(curves)
