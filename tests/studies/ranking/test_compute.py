import json

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from core import LayerscopeError, analyse_layers, make_gallery, rank_embeddings, tables
from core.models.loading import networks
from core.store.results import read_folder
from core.studies.ranking import sentences
from core.studies.ranking.result import RankingResult
from tests.support import tiny_models
from tests.support.commands import run_command
from tests.support.helpers import write_table


def agreement(similarities, labels):
    """Each label has ten rows, so an item is scored on nine neighbours."""
    labels = np.array(labels)
    np.fill_diagonal(similarities, -np.inf)
    nearest = np.argsort(-similarities, axis=1)[:, :9]
    return (labels[nearest] == labels[:, None]).mean()


def test_the_command_ranks_every_model_layer_and_pooling(tiny, text_table):
    models = ["--model", tiny("bert"), "--model", tiny("gpt2")]
    done = run_command("rank", text_table, *models, "--json")
    assert done.stderr.startswith("Labelled rows: 40 whole texts, with 4 labels.")
    assert done.returncode == 0 and "tiny-bert: nothing to download; about" in done.stderr
    found = json.loads(done.stdout)
    plain = [line for line in found["ranking"] if line["form"] == "standardised"]
    listed = sorted((line["model"], line["layer"], line["pooling"]) for line in plain)
    poolings = {tiny("bert"): ("first", "last", "mean"), tiny("gpt2"): ("last", "mean")}
    assert listed == sorted(
        (str(m), n, p) for m in poolings for n in (1, 2, 3) for p in poolings[m]
    )
    first, *others = found["ranking"]
    assert first["tied"] and first["cost"] == min(n["cost"] for n in found["ranking"] if n["tied"])
    assert [line["score"] for line in others] == sorted((n["score"] for n in others), reverse=True)
    assert all(line["low"] <= line["score"] <= line["high"] for line in found["ranking"])
    usual = [(line["layer"], line["pooling"]) for line in found["ranking"] if line["usual"]]
    assert usual == [(3, "mean")] * 2 and len(found["baselines"]["usual"]) == 2


def test_the_scores_are_those_of_the_embedded_vectors(tiny, text_table, texts, rows):
    result = rank_embeddings(text_table, tiny("gpt2"), unit="text")
    labels = [row["label"] for row in rows]
    for choice, line in result.ranking().query("not projection").iterrows():
        vectors = result.embed(texts, choice)
        assert line["uncorrected"] == pytest.approx(agreement(vectors @ vectors.T, labels))
        assert line["score"] <= line["uncorrected"] + 1e-9
    counts = TfidfVectorizer(token_pattern=r"[\w'-]+", sublinear_tf=True).fit_transform(texts)
    expected = agreement((counts @ counts.T).toarray(), labels)
    assert result.to_json()["baselines"]["tfidf"] == pytest.approx(expected, abs=0.03)
    assert result.to_json()["baselines"]["chance"] == pytest.approx(9 / 39, abs=0.01)


def test_an_encoders_words_score_as_they_do_in_layers(tiny, table, quick_kmeans):
    ranking = rank_embeddings(table, tiny("bert")).ranking()
    found = ranking.query("pooling == 'mean' and form == 'standardised'")
    found = found.sort_values("layer")["uncorrected"]
    np.testing.assert_allclose(found, analyse_layers(table, tiny("bert")).to_json()["neighbours"])


def test_adding_a_model_runs_only_that_model(tiny, text_table, monkeypatch):
    rank_embeddings(text_table, [tiny("bert"), tiny("t5")], unit="text")
    load, loaded = networks.load, []
    monkeypatch.setattr(networks, "load", lambda *given: loaded.append(given[0]) or load(*given))
    rank_embeddings(text_table, [tiny("bert"), tiny("gpt2"), tiny("t5")], unit="text")
    assert [checkpoint.source for checkpoint in loaded] == [str(tiny("gpt2"))]


def test_random_labels_are_said_to_be_at_chance(tiny, tmp_path):
    starter = tiny_models.starter_rows()
    labels = np.random.default_rng(0).permutation([row["label"] for row in starter])
    shuffled = [row | {"label": label} for row, label in zip(starter, labels, strict=True)]
    table = write_table(tmp_path / "random.csv", shuffled)
    result = rank_embeddings(table, [tiny("bert"), tiny("gpt2"), tiny("t5")], unit="text")
    found = result.to_json()
    assert found["ranking"][0]["low"] <= found["baselines"]["chance"] <= found["ranking"][0]["high"]
    assert sentences.advice(result).startswith("No model does better than chance")


def test_a_row_that_one_model_cannot_read_is_dropped_for_all(tiny, text_table, rows):
    extra = [{"text": "銀行", "label": "finance"}, {"text": "No label.", "label": ""}]
    write_table(text_table, [{"text": r["context"], "label": r["label"]} for r in rows] + extra)
    result = rank_embeddings(text_table, [tiny("gpt2"), tiny("bert")], unit="text")
    assert [row["row"] for row in result.to_json()["skipped"]] == [42]
    assert len(result.words) == 40 and "Row 43: no label" in result.to_json()["notes"][0]
    assert {len(result.details(choice)["neighbours"]) for choice in result.candidates.index} == {40}


@pytest.mark.parametrize(
    ("label", "message"),
    [(lambda n: "", "has no labels"), (lambda n: "one", "two labels or more"), (str, "it has 0")],
)
def test_labels_that_cannot_be_scored_are_refused_before_any_model(
    text_table, texts, label, message
):
    write_table(text_table, [{"text": text, "label": label(n)} for n, text in enumerate(texts)])
    with pytest.raises(LayerscopeError, match=message):
        rank_embeddings(text_table, "no/such-model/at-all", unit="text")


def test_an_item_among_another_label_is_listed(tiny, tmp_path):
    kinds = {"money": "the bank loan {}", "body": "{} her left knee hurt badly today"}
    table = [{"text": form.format(n), "label": k} for k, form in kinds.items() for n in range(15)]
    table[3]["label"] = "body"
    result = rank_embeddings(write_table(tmp_path / "t.csv", table), tiny("bert"), unit="text")
    found = tables(result)["neighbours-1"].set_index("row")
    assert found.query("among != ''")["among"].to_dict() == {5: "money"}
    assert set(map(int, found["neighbour_rows"][5].split())) <= set(range(2, 17)) - {5}
    assert found.groupby("cluster").size().tolist() == [15, 15]


def test_a_published_copy_has_no_text_and_can_still_embed(tiny, text_table, texts, tmp_path):
    result = rank_embeddings(text_table, [tiny("bert"), tiny("roberta")], unit="text")
    make_gallery(tmp_path / "gallery", [result.id])
    published = RankingResult(read_folder(tmp_path / "gallery" / result.id))
    assert published.words["word"][0] == "row 2" and "context" not in published.words
    assert texts[0] not in json.dumps(published.manifest)
    left_out = next(n for n in published.candidates.index if not published.has_details(n))
    assert left_out > 3
    with pytest.raises(LayerscopeError, match="--recompute"):
        published.embed(texts, left_out)
