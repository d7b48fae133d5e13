import io

import numpy as np
import pytest
import streamlit as st

from core import clean, delete_result, open_result, rank_embeddings
from core.inputs.items import item_set
from core.jobs import records
from tests.support.helpers import write_table

OTHERS = "Other models: Hugging Face names or folders, with commas between them"


def test_a_visitor_follows_a_candidate_through_the_gallerys_ranking(visitor):
    visitor.open("ranking-models")
    visitor.assert_whole_screen(1)
    assert "for the best unchanged model" in visitor.lead and "TF-IDF" in visitor.text
    visitor.set("details", True)
    visitor.assert_whole_screen(4)
    assert len(visitor.table("-ranking")) == len(visitor.widget("choice").options) > 100
    visitor.go("ranking-neighbours")
    assert visitor.text.count(" · row ") == 11 and "not included" in visitor.text
    visitor.set("colour", "cluster")
    assert "by cluster" in visitor.title_of_chart()
    assert visitor.table("-neighbours-1")["cluster"].nunique() == 50
    visitor.go("ranking-cases")
    visitor.set("choice", 3)
    assert "does better than the unchanged model on" in visitor.lead
    visitor.go("ranking-vectors")
    assert "--choice 3" in visitor.text and not visitor.widgets("Embed")
    visitor.set("choice", len(visitor.widget("choice").options))
    assert "leaves out this candidate's details" in visitor.text


def test_uploaded_texts_lead_to_a_ranking_vectors_and_a_model(owner, tiny, rows, texts, tmp_path):
    split = [
        {"Objet": text[:9], "Suite": text[9:], "Rayon": row["label"]}
        for row, text in zip(rows, texts, strict=True)
    ]
    owner.open_form("ranking-new", write_table(tmp_path / "posts.csv", split))
    owner.set("Each row holds", "A text and its label")
    owner.set("Column for text", [0, 1])
    owner.set("Column for label", 2)
    owner.set("Models to try", [])
    owner.set(OTHERS, str(tiny("bert")))
    assert "40 rows, 4 labels" in owner.text and "tiny-bert: nothing to download" in owner.text
    owner.press("Start")
    owner.finish_job()
    owner.assert_whole_screen(1)
    result = open_result(owner.parameters["result"])

    owner.go("ranking-vectors")
    owner.set("choice", 2)
    owner.set("A new file for the vectors", str(tmp_path / "mine.npy"))
    owner.press("Embed")
    owner.work_on_job()
    expected = result.embed(result.words["context"], 2)
    np.testing.assert_allclose(np.load(io.BytesIO(owner.download("mine.npy"))), expected, atol=1e-5)
    owner.go("ranking-models")
    owner.set("A new folder for the model", str(tmp_path / "saved"))
    owner.press("Save the model")
    owner.work_on_job()
    assert "Saved in" in owner.text and (tmp_path / "saved" / "modules.json").exists()


def test_a_label_column_is_found_when_the_texts_columns_are_chosen(owner, rows, tmp_path):
    posts = [{"title": r["word"], "content": r["context"], "label": r["label"]} for r in rows]
    owner.open_form("ranking-new", write_table(tmp_path / "posts.csv", posts))
    owner.set("Models to try", [])
    owner.set("Column for text", [0, 1])
    assert "40 rows, 4 labels" in owner.text


def test_the_form_samples_a_table_past_the_limit(owner, tiny, text_table, monkeypatch):
    monkeypatch.setattr(item_set, "MAX_ROWS", 30)
    owner.open_form("ranking-new", text_table)
    owner.set("Models to try", [])
    owner.set(OTHERS, str(tiny("bert")))
    assert "has 40 rows" in owner.text and not owner.texts("error")
    owner.set("Sample size", 20)
    owner.press("Start")
    owner.finish_job()
    assert len(open_result(owner.parameters["result"]).words) == 20


@pytest.mark.parametrize("freeing", ["dismiss", "clean", "delete"])
def test_a_job_keeps_its_own_vectors_until_it_is_freed(
    freeing, owner, tiny, text_table, tmp_path, home, monkeypatch
):
    result, offered = rank_embeddings(text_table, tiny("bert"), unit="text"), {}
    monkeypatch.setattr(
        st, "download_button", lambda *given, key="", **_: offered.update({key: given[1]})
    )
    owner.open(f"ranking-vectors?result={result.id}")
    owner.set("Rows", "Another table")
    jobs = []
    for count in (2, 3):
        owner.upload(write_table(tmp_path / "new.csv", [{"text": "The loan"}] * count))
        owner.set("A new file for the vectors", str(tmp_path / "same.npy"))
        owner.press("Embed")
        jobs.append(owner.work_on_job())
    assert [len(np.load(io.BytesIO(offered[f"file-{job.id}"]()))) for job in jobs] == [2, 3]

    kept = sum(file.stat().st_size for file in home.rglob("*.npy"))
    if freeing == "dismiss":
        for job in jobs:
            owner.press(f"Dismiss-{job.id}")
    else:
        assert (clean() if freeing == "clean" else delete_result(result))["freed"] > kept
    assert not list(home.rglob("*.npy")) and not records.list_jobs()
    assert len(np.load(tmp_path / "same.npy")) == 3


def test_an_uploaded_search_leads_to_its_cases_which_are_searched_in_full(
    owner, tiny, texts, tmp_path
):
    opening = "Please tell me, as soon as you possibly can, all about"
    search = [{"query": f"{opening} {text[4:]}", "document": text} for text in texts]
    owner.open_form("ranking-new", write_table(tmp_path / "search.csv", search))
    owner.set("Models to try", [])
    owner.set(OTHERS, str(tiny("bert")))
    assert "Retrieval: 40 queries and 40 documents" in owner.text
    owner.press("Start")
    owner.finish_job()
    assert "nDCG@10" in owner.lead and "BM25" in owner.text
    owner.go("ranking-cases")
    owner.set("find", texts[7][-15:].upper())
    assert owner.table("-cases-1")["query"].tolist() == [search[7]["query"]]
    assert texts[7] in owner.texts("sentence")[1]
    owner.go("ranking-neighbours")
    assert "no labels to map" in owner.lead


def test_a_text_is_found_by_any_part_and_is_called_a_text(owner, tiny, rows, tmp_path):
    opening = "Please tell me, as soon as you possibly can, all about"
    posts = [{"text": f"{opening} {row['context']}", "label": row["label"]} for row in rows]
    result = rank_embeddings(write_table(tmp_path / "posts.csv", posts), tiny("bert"))
    owner.open(f"ranking-neighbours?result={result.id}")
    owner.set("find", posts[7]["text"][-15:].upper())
    assert owner.texts("sentence")[0].startswith(posts[7]["text"])
    exported = owner.table("-neighbours-1")
    assert exported["text"][7] == posts[7]["text"] and not {"word", "context"} & set(exported)
    owner.set("find", "no such words")
    assert "No text contains that" in owner.text


def test_vectors_are_not_offered_over_a_file_of_the_users(owner, tiny, text_table, tmp_path):
    owner.open(f"ranking-vectors?result={rank_embeddings(text_table, tiny('bert')).id}")
    (theirs := tmp_path / "theirs.npy").write_text("Mine")
    owner.set("A new file for the vectors", str(theirs))
    assert "left as it is" in owner.texts("error")[0] and owner.widget("Embed").disabled
