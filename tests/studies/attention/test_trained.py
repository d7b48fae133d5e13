"""The Attention study with a miniature GPT trained on the corpus."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy.stats import pearsonr

from core import analyse_attention
from core.inputs.text.tokens import tokenise
from core.models.options import BFLOAT16_NOTE
from core.studies.attention.gpt import training
from core.studies.attention.gpt.generation import generate
from core.studies.attention.gpt.plan import preset_steps
from core.studies.attention.sentences import summary
from core.studies.attention.settings import WINDOWS
from tests.support.commands import run_command
from tests.support.corpora import SMALL_MODEL
from tests.support.results import repeat


def test_the_model_learns_the_pattern_and_generates_it(corpus):
    result = analyse_attention(corpus, width=32, window=6, steps=400)
    scores = result.to_json()["held_out"]
    assert scores["perplexity"] < 2 < 10 < scores["unigram_perplexity"]
    assert scores["accuracy"] > 0.7 > 0.3 > scores["unigram_accuracy"]
    assert result.curve["step"].iloc[[0, -1]].tolist() == [0, 400]
    generated = generate(result, "zebra . the red", 3, seed=0)
    assert generated.continuation[0] == "fox" and generated.unknown == ["zebra"]
    np.testing.assert_allclose(generated.attention.sum(-1), np.ones((2, 6)), rtol=1e-5)


def test_an_approximation_that_changes_scores_can_be_turned_off_and_says_so(corpus):
    usual, full, bfloat16 = (
        analyse_attention(corpus, **SMALL_MODEL, **change)
        for change in ({}, {"softmax": "full"}, {"precision": "bfloat16"})
    )
    scores = [one.to_json()["held_out"]["perplexity"] for one in (usual, full, bfloat16)]
    assert len(set(scores)) == 3 and scores[2] == pytest.approx(scores[0], rel=0.05)
    said = [" ".join(summary(one)) for one in (usual, full)]
    assert ["adaptive softmax" in text for text in said] == [True, False]
    assert BFLOAT16_NOTE in bfloat16.to_json()["notes"] != usual.to_json()["notes"]
    assert "--softmax full" in full.manifest["command"] and "softmax full" in full.title
    assert repeat(full).id == full.id != usual.id
    assert len(generate(full, "the red", 3, seed=0).continuation) == 3


def test_the_reported_numbers_follow_from_the_tables(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL)
    found, manifest = result.to_json(), result.manifest
    counted = Counter(tokenise(" ".join(file.read_text("utf-8") for file in corpus.iterdir())))
    assert found["tokens"] == counted.total() and set(found["words"]) == set(counted)
    frequencies = [counted[word] for word in found["words"]]
    assert frequencies == sorted(frequencies, reverse=True)
    assert f"only {len(counted)} words" in found["notes"][0]
    queries = (counted.total() - 2 * 5) * 6
    assert manifest["query_positions"] == queries
    assert result.attention().to_numpy().sum() == pytest.approx(queries, rel=1e-5)
    above = np.triu_indices(len(counted), 1)
    for window in WINDOWS:
        counts = result.cooccurrence(window).to_numpy()[above]
        r = pearsonr(result.attention().to_numpy()[above], counts).statistic
        assert found["pearson"][str(window)] == pytest.approx(r)
        r = pearsonr(np.outer(frequencies, frequencies)[above], counts).statistic
        assert found["controls"]["frequency"][str(window)] == pytest.approx(r)
    drift = result.drift.query("measure == 'pearson'").groupby("step")["r"].agg(list)
    np.testing.assert_allclose(drift[0], list(found["controls"]["untrained"].values()), atol=1e-5)
    np.testing.assert_allclose(drift[40], list(found["pearson"].values()), atol=1e-5)


def test_a_stopped_run_resumes_to_the_very_same_numbers(corpus, monkeypatch, home):
    unbroken = analyse_attention(corpus, **SMALL_MODEL)
    weights, curve = unbroken.weights, unbroken.curve
    shutil.rmtree(home)
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    steps = []

    def stop_once(stage, done, total):
        if stage == "Training":
            steps.append(done)
            if len(steps) == 18:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse_attention(corpus, **SMALL_MODEL, progress=stop_once)
    resumed = analyse_attention(corpus, **SMALL_MODEL, progress=stop_once)
    assert steps == [*range(18), *range(17, 40)]
    assert all(np.array_equal(resumed.weights[name], weights[name]) for name in weights)
    assert resumed.curve.equals(curve)
    fewer = analyse_attention(corpus, **SMALL_MODEL, top=8, progress=stop_once)
    assert len(fewer.to_json()["words"]) == 8 and len(steps) == 41


def test_a_small_corpus_gets_fewer_steps():
    steps = [preset_steps("full", tokens, 20) for tokens in (500, 64_000, 10**7)]
    assert steps == [50, 300, 6000]


def test_the_command_prints_json_and_trains_nothing_the_second_time(corpus):
    command = ("attention", *corpus.iterdir(), "--steps", 5, "--top", 10, "--width", 8)
    first = run_command(*command, "--json")
    found = json.loads(first.stdout)
    assert len(found["words"]) == 10 and "on this CPU" in first.stderr
    for table in (found["pearson"], *found["controls"].values()):
        assert list(table) == ["1", "2", "5", "10", "20", "40"]
    again = run_command(*command)
    assert found["id"] in again.stdout and "Training" not in again.stderr
