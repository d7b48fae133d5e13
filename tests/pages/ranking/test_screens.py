import io

import numpy as np

from core import open_result
from tests.support.helpers import write_table


def test_a_visitor_follows_a_candidate_through_the_gallerys_ranking(visitor):
    visitor.open("ranking-models")
    visitor.assert_whole_screen(2)
    assert "skips" in visitor.lead and "TF-IDF" in visitor.text
    assert len(visitor.table("-ranking")) == len(visitor.widget("choice").options) > 200
    visitor.set("choice", 3)
    visitor.go("ranking-neighbours")
    assert visitor.parameters["choice"] == "3" and len(visitor.texts("sentence")) == 11
    assert "does not ship" in visitor.text
    visitor.set("colour", "cluster")
    assert "by cluster" in visitor.title_of_chart()
    assert visitor.table("-neighbours-3")["cluster"].nunique() == 10
    visitor.go("ranking-vectors")
    assert "--choice 3" in visitor.text and not visitor.widgets("Embed")
    visitor.set("choice", len(visitor.widget("choice").options))
    assert "leaves out the details" in visitor.text


def test_uploaded_texts_lead_to_a_ranking_vectors_and_a_model(owner, tiny, rows, texts, tmp_path):
    split = [
        {"Objet": text[:9], "Suite": text[9:], "Rayon": row["label"]}
        for row, text in zip(rows, texts, strict=True)
    ]
    owner.open_form("ranking-new", write_table(tmp_path / "posts.csv", split))
    owner.set("Columns for text, joined in this order", ["Objet", "Suite"])
    owner.set("Models", [])
    owner.set("Other models, one on each line", str(tiny("bert")))
    assert "has no labels" in owner.texts("error")[0]
    owner.set("Column for label", "Rayon")
    assert "40 rows, 4 labels" in owner.text and "tiny-bert: nothing to download" in owner.text
    owner.press("Start")
    owner.finish_job("layers")
    owner.assert_whole_screen(2)
    result = open_result(owner.parameters["result"])

    owner.go("ranking-vectors")
    owner.set("choice", 2)
    owner.set("Write the vectors to", str(tmp_path / "mine.npy"))
    owner.press("Embed")
    owner.work_on_job("layers")
    expected = result.embed(result.words["context"], 2)
    np.testing.assert_allclose(np.load(io.BytesIO(owner.download("mine.npy"))), expected, atol=1e-5)
    owner.set("Save the model in the new folder", str(tmp_path / "saved"))
    owner.press("Save the model")
    owner.work_on_job("layers")
    assert "Saved the model" in owner.text and (tmp_path / "saved" / "modules.json").exists()


def test_a_label_column_is_found_when_the_texts_columns_are_chosen(owner, rows, tmp_path):
    posts = [{"title": r["word"], "content": r["context"], "label": r["label"]} for r in rows]
    owner.open_form("ranking-new", write_table(tmp_path / "posts.csv", posts))
    owner.set("Models", [])
    owner.set("Columns for text, joined in this order", ["title", "content"])
    assert "40 rows, 4 labels" in owner.text
