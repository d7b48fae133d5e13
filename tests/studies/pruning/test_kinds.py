"""Each kind of model on its task. The saved folder, in plain libraries, must get the same score."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
import transformers as hf
from scipy.stats import spearmanr
from sentence_transformers import CrossEncoder, SentenceTransformer

from core import LayerscopeError, export_result, prune_model, save_model
from core.studies.pruning import sentences
from tests.support import language_models
from tests.support.commands import refused_by, run_command
from tests.support.helpers import write_table
from tests.support.language_models import TOPICS


def saved(result, count, tmp_path):
    return save_model(result, tmp_path / f"saved-{count}", drop=count)["folder"]


def neighbour_agreement(folder, test):
    vectors = SentenceTransformer(str(folder)).encode(list(test["text"]), normalize_embeddings=True)
    nearest = np.argsort(9 * np.eye(len(test)) - vectors @ vectors.T, axis=1)[:, :10]
    labels = test["label"].to_numpy()
    return (labels[nearest] == labels[:, None]).mean()


def test_an_embedder_is_refitted_distilled_and_saved(served, split, tmp_path):
    (texts, test), folder = split, served("embedder")
    flags = ["--test", test, "--distil", 2, "--sample", 128, "--against", folder, "--json"]
    done = run_command("prune", texts, "--model", folder, *flags)
    found, rows = json.loads(done.stdout), pd.read_csv(test)
    assert (found["kind"], found["whole"], found["perplexity"]) == ("embedder", 1, None)
    assert (
        found["test"]
        == found["against"][0]["test"]
        == pytest.approx(neighbour_agreement(folder, rows))
    )
    assert [step["repair"] for step in found["curve"]] == ["refitted", "distilled", "refitted"]
    for count in (2, 3):
        step, small = found["curve"][count - 1], saved(found["id"], count, tmp_path)
        assert step["test"] == pytest.approx(neighbour_agreement(small, rows))
        assert step["score"] > step["unrepaired"] and step["random"] is None
        model = SentenceTransformer(small)
        assert model.prompts["task"] == "A " and model.default_prompt_name == "task"
        assert model[0].config.num_hidden_layers == 5 - count
    assert any(file.name == "report.html" for file in export_result(found["id"], tmp_path / "out"))


def test_the_test_chooses_and_repairs_nothing(served, split):
    texts, test = split
    with_it, without = (
        prune_model(texts, served("embedder"), test=own, sample=128, most=2) for own in (test, None)
    )
    assert with_it.plan(2).fingerprint == without.plan(2).fingerprint


def test_one_table_as_both_text_and_test_is_halved(served, split):
    result = prune_model(split[1], served("classifier"), test=split[1], sample=128, most=1)
    texts = result.facts["texts"]
    assert result.facts["test"]["rows"] == 25
    assert texts["calibration"] + texts["held_out"] + texts["repair"] == 25


def test_a_search_is_scored_against_the_whole_models_index_too(served, split, rows, tmp_path):
    search = [
        {"query": row["word"] + " " + row["label"], "document": row["context"]} for row in rows
    ]
    folder, test = served("embedder"), write_table(tmp_path / "search.csv", search)
    result = prune_model(split[0], folder, test=test, sample=128, most=2)
    table = pd.DataFrame(search)
    assert table["query"].is_unique

    def ndcg(for_queries, for_documents):
        queries = SentenceTransformer(str(for_queries)).encode(list(table["query"]))
        index = SentenceTransformer(str(for_documents)).encode(
            list(table["document"]), normalize_embeddings=True
        )
        scores = queries @ index.T
        ranks = (scores > scores.diagonal()[:, None]).sum(axis=1)
        return np.mean((ranks < 10) / np.log2(ranks + 2))

    step, small = result.step(2), saved(result, 2, tmp_path)
    assert [step["test"], step["index"]] == pytest.approx([ndcg(small, small), ndcg(small, folder)])


@pytest.mark.parametrize("family", ["bert", "llama"])
def test_a_classifier_keeps_its_labels_and_its_accuracy(family, split, tmp_path):
    folder = language_models.save_served("classifier", tmp_path / "model", family)
    result = prune_model(split[0], folder, test=split[1], sample=128, most=2, distil=1)
    rows = pd.read_csv(split[1])

    def accuracy(own):
        found = hf.pipeline("text-classification", str(own))(list(rows["text"]))
        return np.mean([one["label"] for one in found] == rows["label"])

    assert result.whole("test") == pytest.approx(accuracy(folder))
    for count in (1, 2):
        assert result.step(count)["test"] == pytest.approx(accuracy(saved(result, count, tmp_path)))


def test_labels_may_be_numbers_but_must_be_the_models(served, split, tmp_path):
    rows, options = pd.read_csv(split[1]), {"sample": 128, "most": 1, "repair": False}
    named, numbered = (
        prune_model(split[0], served("classifier"), test=own, **options).whole("test")
        for own in (rows, rows.assign(label=rows["label"].map(TOPICS.index)))
    )
    assert named == numbered
    with pytest.raises(LayerscopeError, match=f"does not give.*{TOPICS[0]}"):
        prune_model(split[0], served("classifier"), test=rows.assign(label=rows["label"] + "s"))


def test_a_token_classifier_is_tested_on_words_in_context(served, split, rows, tmp_path):
    test = write_table(tmp_path / "words.csv", rows)
    result = prune_model(split[0], served("token classifier"), test=test, sample=128, most=2)
    tag = hf.pipeline("token-classification", saved(result, 2, tmp_path), ignore_labels=[])
    right = [
        next(
            one
            for one in tag(row["context"])
            if row["context"].startswith(row["word"], one["start"])
        )["entity"]
        == row["label"]
        for row in rows
    ]
    assert result.step(2)["test"] == pytest.approx(np.mean(right))
    assert "/" in result.examples(2)[1]["small"].iloc[0]


def test_a_reranker_reads_pairs(served, split, rows, tmp_path):
    texts = pd.read_csv(split[0])["text"]
    pairs = pd.DataFrame({"query": texts.str[:20], "document": texts})
    test = pd.DataFrame(
        {"first": row["word"], "second": row["context"], "score": at % 5}
        for at, row in enumerate(rows)
    )
    result = prune_model(pairs, served("reranker"), test=test, sample=128, most=2)
    scores = CrossEncoder(saved(result, 2, tmp_path)).predict(
        test[["first", "second"]].to_numpy().tolist()
    )
    assert result.step(2)["test"] == pytest.approx(spearmanr(scores, test["score"])[0], abs=1e-6)
    assert result.kind == "reranker" and not any(
        "no queries" in n for n in result.manifest["notes"]
    )


@torch.no_grad()
def log_chances(folder, context, answer):
    """Each of the answer's tokens' log probability, and whether it is the likeliest."""
    model, tokenizer = (
        hf.AutoModelForCausalLM.from_pretrained(folder),
        hf.AutoTokenizer.from_pretrained(folder),
    )
    ids, start = (
        torch.tensor(tokenizer.encode(f"{context} {answer}")),
        len(tokenizer.encode(context)),
    )
    logs = model(ids[None]).logits[0, start - 1 : -1].log_softmax(dim=1)
    return logs[range(len(logs)), ids[start:]], logs.argmax(dim=1) == ids[start:]


def test_a_decoder_answers_multiple_choice(with_head, prose, tmp_path):
    words = ["knee", "rose", "river", "the old bank"]
    asked = [{"query": f"Number {n} is a", "choices": words, "gold": n % 4} for n in range(16)]
    result = prune_model(prose, with_head("llama"), test=asked, sample=128, most=1)
    folder = saved(result, 1, tmp_path)
    right = [
        np.argmax([log_chances(folder, one["query"], word)[0].sum() for word in words])
        == one["gold"]
        for one in asked
    ]
    assert result.step(1)["test"] == pytest.approx(np.mean(right))


@pytest.mark.real
def test_a_real_embedder_gets_its_measured_score_once_saved(split, tmp_path):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    result = prune_model(split[0], name, test=split[1], sample=256, most=1)
    step, small = result.step(1), saved(result, 1, tmp_path)
    assert step["test"] == pytest.approx(neighbour_agreement(small, pd.read_csv(split[1])))
    assert step["score"] > max(0.9, step["first_layers"])


def test_a_few_texts_give_no_advice_and_a_tests_error_names_its_own_flag(texts, tmp_path):
    model = language_models.save_served("embedder", tmp_path)
    result = prune_model(texts[:18], model, most=1, keep=1)
    assert result.to_json()["advised"] is None
    assert "no size can be advised" in "".join(sentences.summary(result))
    with refused_by("prune", "--test-column"):
        prune_model(texts, model, test=pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6]}))
