import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import ttest_rel

from core import analyse_attention, open_result, try_counted_attention
from core.export import contents
from core.inputs.tokens import tokenise
from core.studies.attention import training
from core.studies.attention.settings import Architecture
from core.studies.counted.fixed import fixed_attention
from core.studies.counted.result import VARIANTS
from tests.support.corpora import SMALL_MODEL, documents_of, patterned_text, random_text
from tests.support.figures import drawn_texts
from tests.support.helpers import run_cli

SHAPE = Architecture(width=8, window=5, vocabulary=12)
TEXT = random_text([40, 3, 60], 12)


def test_fixed_weights_are_those_of_their_definitions():
    pairs = Counter(
        (document[at], earlier)
        for document in documents_of(TEXT)
        for at in range(len(document))
        for earlier in document[max(0, at - 4) : at]
    )
    ids = [11, 3, 0, 3, 11]
    rules = {
        "counted": lambda query, key: 1 + pairs[ids[query], ids[key]],
        "uniform": lambda query, key: 1,
        "distance": lambda query, key: 1 / (1 + query - key),
    }
    for variant, rule in rules.items():
        wanted = np.array([[rule(q, k) if k <= q else 0 for k in range(5)] for q in range(5)])
        found = fixed_attention(variant, TEXT, SHAPE)(torch.tensor([ids]))[0]
        np.testing.assert_allclose(found, wanted / wanted.sum(axis=1, keepdims=True), rtol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_variant_sees_a_later_token(variant):
    fixed = fixed_attention(variant, TEXT, SHAPE)
    model = training.untrained(replace(SHAPE, blocks=2), 0, "cpu", fixed=fixed).eval()
    ids = torch.from_numpy(np.random.default_rng(0).integers(0, 12, (20, 5)))
    for place in range(5):
        changed = ids.clone()
        changed[:, place] = (ids[:, place] + 1) % 12
        differs = (model(ids)[0] != model(changed)[0]).any(-1)
        assert not differs[:, :place].any() and differs[:, place:].all()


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
    assert len(states) == 24 and all(map(torch.equal, states[:12], states[12:]))
    assert (scores[0]["perplexity"] != scores[1]["perplexity"]).all()


def test_the_command_trains_twelve_models_and_the_learned_one_is_the_studys(tmp_path, home):
    (corpus := tmp_path / "tale.txt").write_text(patterned_text(), "utf-8")
    flags = [f"--{name}={value}" for name, value in SMALL_MODEL.items()]
    found = json.loads(run_cli("counted", corpus, *flags, "--json").stdout)
    result = open_result(found["id"])
    assert try_counted_attention(**result.arguments).id == result.id
    assert not any((home / "checkpoints").iterdir())
    table = result.by_seed("perplexity")
    assert len(found["runs"]) == len(set(table.to_numpy().ravel())) == 12
    usual = analyse_attention(corpus, **SMALL_MODEL, seed=2).to_json()["held_out"]
    assert table.loc[2, "learned"] == pytest.approx(usual["perplexity"], rel=1e-4)
    gap, margin = result.difference("counted", "uniform")
    interval = ttest_rel(table["counted"], table["uniform"]).confidence_interval()
    assert (gap - margin, gap + margin) == pytest.approx(tuple(interval))
    for figure in contents.sections(result)[0].figures:
        assert "From counts" in drawn_texts(figure)
