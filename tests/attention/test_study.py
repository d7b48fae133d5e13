import json
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy.stats import pearsonr

from core import LayerscopeError, analyse_attention
from core.inputs.tokens import tokenise
from core.models.options import BFLOAT16_NOTE
from core.store.results import scan
from core.studies.attention import concordance, paired_maps, pairs, sentences, training
from core.studies.attention.generation import generate
from core.studies.attention.result import AttentionResult
from core.studies.attention.sentences import summary
from core.studies.attention.settings import ADAPTIVE_NOTE, WINDOWS, preset_steps
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import run_cli


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "tales").mkdir()
    for seed in (0, 1):
        (tmp_path / "tales" / f"{seed}.txt").write_text(patterned_text(seed=seed), "utf-8")
    return tmp_path / "tales"


def test_the_model_learns_the_pattern_and_generates_it(corpus):
    result = analyse_attention(corpus, width=32, window=6, steps=400)
    scores = result.to_json()["held_out"]
    assert scores["perplexity"] < 2 < 10 < scores["unigram_perplexity"]
    assert scores["accuracy"] > 0.7 > 0.3 > scores["unigram_accuracy"]
    assert result.curve["step"].iloc[[0, -1]].tolist() == [0, 400]
    generated = generate(result, "zebra . the red", 3, seed=0)
    assert generated.continuation[0] == "fox" and generated.unknown == ["zebra"]
    np.testing.assert_allclose(generated.attention.sum(-1), np.ones((2, 6)), rtol=1e-5)


def test_a_speed_up_that_changes_scores_can_be_turned_off_and_says_so(corpus):
    usual, full, narrow = (
        analyse_attention(corpus, **SMALL_MODEL, **change)
        for change in ({}, {"softmax": "full"}, {"precision": "bfloat16"})
    )
    scores = [one.to_json()["held_out"]["perplexity"] for one in (usual, full, narrow)]
    assert len(set(scores)) == 3 and scores[2] == pytest.approx(scores[0], rel=0.05)
    assert ADAPTIVE_NOTE in summary(usual) and ADAPTIVE_NOTE not in summary(full)
    assert BFLOAT16_NOTE in narrow.to_json()["notes"] != usual.to_json()["notes"]
    assert "--softmax full" in full.stored.manifest["command"] and "softmax full" in full.title
    assert analyse_attention(**full.arguments).id == full.id != usual.id
    assert len(generate(full, "the red", 3, seed=0).continuation) == 3


def test_the_reported_figures_follow_from_the_tables(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL)
    found, manifest = result.to_json(), result.stored.manifest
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


def test_a_concordance_has_a_line_for_each_count(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL, blocks=2)
    assert result.heads[-1] == "Layer 2, head 2"
    text, counts = result.corpus(), result.cooccurrence(10)
    for word, partner in (("red", "fox"), ("the", "the"), ("noir", "the")):
        found = concordance.occurrences(text, *map(result.words.index, (word, partner)), 10)
        assert len(found) == counts.loc[word, partner]
        lines = concordance.lines(text, found, 5)
        assert all({a, b} == {word, partner} for a, b in lines[["first", "second"]].to_numpy())


def test_pair_ratios_compare_shares_and_respect_the_minimum(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL)
    words = result.most_frequent(300, punctuation=False)
    table = pairs.pair_table(result, words, None, 40)
    assert "." not in {*table["word"], *table["partner"]}
    assert np.average(table["ratio"], weights=table["count"]) == pytest.approx(1)
    favoured, neglected = pairs.extremes(table, 400, 5)
    assert min(*favoured["count"], *neglected["count"]) >= 400
    assert favoured["ratio"].min() > 1 > neglected["ratio"].max()
    partners = pairs.partners(result, words, result.words.index("red"), None, 1)
    assert partners.nlargest(1, "count_residual")["partner"].item() == "fox"


def test_a_word_without_partners_is_dropped_from_the_map_and_named(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL)
    words = [result.words.index(word) for word in ("the", "red", "fox", "old", "king", "well")]
    assert paired_maps.atlas(result, words, 0, 1, (0, 1)).dropped == ["well"]
    with pytest.raises(LayerscopeError, match="Too few"):
        paired_maps.atlas(result, words[-2:], 0, 1, (0, 1))


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"heads": 3}, "multiple of 3"),
        ({"softmax": "hard"}, "adaptive or full"),
        ({"precision": "half"}, "auto, float32, bfloat16"),
        ({"softmax": "full", "model": "any"}, "Leave out --softmax"),
        ({"steps": 0}, "steps is 0"),
        ({"top": 10**6}, "from 5 to 2,000"),
        ({"preset": "slow"}, "quick or full"),
        ({"window": 256}, "too small.*at least 5,140 tokens"),
    ],
)
def test_a_bad_setting_says_what_is_needed(corpus, settings, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        analyse_attention(corpus / "0.txt", **settings)


def test_a_small_corpus_gets_fewer_steps():
    steps = [preset_steps("full", tokens, 20) for tokens in (500, 64_000, 10**7)]
    assert steps == [50, 300, 6000]


def test_the_command_prints_json_and_trains_nothing_the_second_time(corpus):
    command = ("attention", *corpus.iterdir(), "--steps", 5, "--top", 10, "--width", 8)
    first = run_cli(*command, "--json")
    found = json.loads(first.stdout)
    assert len(found["words"]) == 10 and "on this CPU" in first.stderr
    for table in (found["pearson"], *found["controls"].values()):
        assert list(table) == ["1", "2", "5", "10", "20", "40"]
    again = run_cli(*command)
    assert found["id"] in again.stdout and "Training" not in again.stderr


def test_each_shipped_model_beats_the_baseline_and_has_no_text_or_weights():
    shipped = [AttentionResult(stored) for stored in scan()[0] if stored.study == "attention"]
    assert {r.arguments["corpus"][0] for r in shipped} == {"shakespeare", "cicero", "macron"}
    assert all(result.corpus() is None and not result.weights for result in shipped)
    for result in (result for result in shipped if not result.model):
        manifest = result.stored.manifest
        assert "does not beat" not in sentences.quality(result)
        assert manifest["attention_total"] == pytest.approx(manifest["query_positions"], rel=1e-6)
        assert result.arguments["steps"] == preset_steps("full", manifest["input"]["tokens"], 20)
