"""Retrieval, pairs and projections, against sentence-transformers alone."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer
from sklearn.metrics import ndcg_score

from core import embed_table, rank_embeddings, save_model, tables
from core.studies.ranking import cases, running
from core.studies.ranking.candidates import candidates_of
from core.tasks import retrieval
from core.tasks.retrieval import Retrieval
from tests.support import sentence_models, tiny_models
from tests.support.commands import refused_by, run_command

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PROMPTS = {"query": "loan: ", "document": "the knee: "}


@pytest.fixture
def search(texts):
    return pd.DataFrame({"query": [" ".join(t.split()[1:5]) for t in texts], "document": texts})


@pytest.fixture
def prompted(tiny, tmp_path):
    folder = sentence_models.save(tiny("bert"), tmp_path / "model", "mean")
    config = folder / "config_sentence_transformers.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"prompts": PROMPTS}))
    return folder


def ndcg(folder, search, documents):
    model = SentenceTransformer(str(folder))
    found = model.encode_query(list(search["query"])), model.encode_document(documents)
    return ndcg_score(np.eye(len(search), len(documents)), model.similarity(*found), k=10)


def test_a_search_is_scored_with_the_models_prompts_and_saved_with_them(
    search, prompted, tmp_path, monkeypatch
):
    for module in (retrieval, running):
        monkeypatch.setattr(module, "DOCUMENTS_AT_ONCE", 45)
    further = [
        row["context"]
        for row in tiny_models.starter_rows()[1::3]
        if row["context"] not in set(search["document"])
    ]
    result = rank_embeddings(search, prompted, documents=further)
    found, documents = result.to_json(), [*search["document"], *further]
    assert (found["task"], found["metric"]) == ("retrieval", "ndcg@10")
    assert found["baselines"]["bm25"] > 0.9 > 0.1 > found["baselines"]["chance"]
    assert found["baselines"]["usual"][str(prompted)] == pytest.approx(
        ndcg(prompted, search, documents)
    )
    assert any("Documents cut at the model's 30 tokens" in note for note in found["notes"])

    line = result.ranking().query("layer == 2 and pooling == 'first'")
    save_model(result, tmp_path / "saved", choice := line.index.item())
    assert ndcg(tmp_path / "saved", search, documents) == pytest.approx(line["uncorrected"].item())
    assert cases.table(result, choice)["score"].mean() == pytest.approx(line["uncorrected"].item())
    assert "Unchanged, the model scores" in (tmp_path / "saved" / "README.md").read_text()

    expected = SentenceTransformer(str(tmp_path / "saved")).encode_query(list(search["query"]))
    embed_table(result, search, tmp_path / "v.npy", choice, role="query")
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), expected, atol=1e-4)
    with refused_by("embed", "query, or document. Try --role document"):
        result.embed(["A loan."])


def test_a_prompt_is_taken_from_a_card_or_from_the_user(search, tiny, tmp_path):
    folder = sentence_models.save(tiny("bert"), tmp_path / "model", "mean")
    (folder / "README.md").write_text('Start each text with "query: " or "passage: ".')
    prompts = rank_embeddings(search, folder).model_of(1)["prompts"]
    assert prompts == {"query": "query: ", "document": "passage: "}
    own = rank_embeddings(search, folder, query_prompt="loan: ", document_prompt="")
    save_model(own, tmp_path / "saved", own.best_usual)
    model = SentenceTransformer(str(tmp_path / "saved"))
    expected = sentence_models.encode(folder, ["loan: Knee", "Knee"], normalize_embeddings=True)
    found = [model.encode_query("Knee"), model.encode_document("Knee")]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_pairs_are_scored_by_spearman_and_the_first_line_says_so(texts, tiny, tmp_path):
    folder = sentence_models.save(tiny("bert"), tmp_path / "model", "mean")
    pairs = pd.DataFrame({"first": texts[:20], "second": texts[20:], "score": np.arange(20) % 6})
    pairs.to_csv(path := tmp_path / "pairs.csv", index=False)
    done = run_command("rank", path, "--model", folder)
    assert done.stderr.startswith("Pairs: 20 pairs of texts, with scores from 0 to 5.")
    result = rank_embeddings(path, folder)
    first, second = (
        sentence_models.encode(folder, pairs[side], normalize_embeddings=True)
        for side in ("first", "second")
    )
    expected = spearmanr((first * second).sum(axis=1), pairs["score"]).statistic
    assert result.to_json()["baselines"]["usual"][str(folder)] == pytest.approx(expected)
    assert set(tables(result)["cases-1"]["first"]) == set(texts[:20])
    yes_or_no = list(pairs.assign(score=pairs["score"] > 2).itertuples(index=False, name=None))
    assert rank_embeddings(yes_or_no, folder).to_json()["metric"] == "average precision"


def test_a_projection_fitted_to_random_labels_scores_as_chance_does(tiny):
    texts = [row["context"] for row in tiny_models.starter_rows()]
    table = pd.DataFrame({"text": texts, "label": np.random.default_rng(0).integers(0, 10, 200)})
    result = rank_embeddings(table, tiny("bert"))
    projected = result.ranking().query("projection")["uncorrected"]
    assert projected.mean() == pytest.approx(result.to_json()["baselines"]["chance"], abs=0.015)


def test_rows_with_a_label_in_common_are_right_neighbours(tiny, rows, texts):
    labels = [[row["label"], *["urgent"] * (n % 2)] for n, row in enumerate(rows)]
    result = rank_embeddings(pd.DataFrame({"text": texts, "label": labels}), tiny("bert"))
    vectors = result.embed(texts, result.best_usual)
    nearest = (vectors @ vectors.T - 3 * np.eye(40)).argmax(axis=1)
    expected = np.mean([bool({*labels[at]} & {*labels[near]}) for at, near in enumerate(nearest)])
    assert result.ranking()["accuracy"][result.best_usual] == pytest.approx(expected)


@pytest.mark.real
def test_minilm_gets_its_published_score_on_the_sts_benchmark(public_data):
    found = rank_embeddings("stsb", MINILM).to_json()
    assert found["baselines"]["usual"][MINILM] == pytest.approx(0.8203, abs=1e-4)


@pytest.mark.real
def test_the_saved_model_beats_the_stock_one_on_rows_that_were_never_ranked(public_data, tmp_path):
    known, fresh = (pd.read_csv(public_data / "banking77" / f"{n}.csv") for n in ("train", "test"))
    known, fresh = known.groupby("category").sample(10, random_state=0), fresh[::2]
    save_model(rank_embeddings(known, MINILM), tmp_path / "saved")

    def is_right(name):
        model = SentenceTransformer(str(name))
        index, queries = (model.encode(list(rows["text"])) for rows in (known, fresh))
        nearest = model.similarity(queries, index).argmax(dim=1).numpy()
        return 1.0 * (known["category"].to_numpy()[nearest] == fresh["category"].to_numpy())

    gains = is_right(tmp_path / "saved") - is_right(MINILM)
    assert gains.mean() > 1.96 * gains.std() / np.sqrt(len(gains))


def test_shortening_gains_nothing_on_vectors_that_hold_no_answer():
    """Had a held-out query's document been left out of the fit, it would stand out."""
    count, generator = 150, np.random.default_rng(0)
    links = pd.DataFrame({"first": range(count), "second": range(count, 2 * count), "score": 1})
    task = Retrieval(np.arange(2 * count) < count, links, np.arange(count), seed=0)
    assert set(range(count, 2 * count)) <= set(task.texts_of(np.arange(10)))
    assert 11 not in task.texts_of(np.arange(10))
    vectors, facts = generator.normal(size=(2 * count, 300)), {"layers": 1, "poolings": ["mean"]}
    for one in candidates_of(task, lambda *_: vectors, facts, seed=0):
        assert task.score(one.outputs)[:, 0].mean() < 0.08
