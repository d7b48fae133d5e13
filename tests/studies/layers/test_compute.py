import json
import shutil

import numpy as np
import pytest

from core import LayerscopeError, analyse_layers
from core.models.vectors import item_vectors, word_encoder
from core.studies.layers import sentences
from core.studies.layers.other_models import is_comparable, on_common_rows
from tests.support import plain, tiny_models
from tests.support.commands import refused_by
from tests.support.helpers import write_table
from tests.support.results import repeat

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def stored_vectors(result):
    return np.array([result.word_vectors(layer) for layer in result.layers])


def assert_agrees_with_plain(model, table, rows):
    result = analyse_layers(write_table(table, [row | {"label": ""} for row in rows]), model)
    found, expected = result.to_json(), plain.word_vectors(model, rows)
    assert found["layers"] == list(range(1, len(expected) + 1))
    assert found["words"] == [row["word"] for row in rows]
    np.testing.assert_allclose(stored_vectors(result), expected, atol=1e-4, rtol=1e-4)
    np.testing.assert_allclose(found["rv"], plain.rv_matrix(expected), atol=1e-6)
    np.testing.assert_allclose(found["spearman"], plain.spearman_matrix(expected), atol=1e-3)
    return result


@pytest.mark.parametrize(
    ("family", "kind", "final_norm", "max_length"),
    [
        ("bert", "encoder", False, 40),
        ("roberta", "encoder", False, 38),
        ("albert", "encoder", False, 40),
        ("gpt2", "decoder", True, 40),
        ("t5", "encoder-decoder", True, 512),
        ("bart", "encoder-decoder", False, 40),
    ],
)
def test_each_family_agrees_with_one_sentence_at_a_time(
    tiny, table, rows, family, kind, final_norm, max_length
):
    manifest = assert_agrees_with_plain(tiny(family), table, rows).manifest
    facts = [manifest["model"][name] for name in ("kind", "final_norm", "max_length")]
    assert facts == [kind, final_norm, max_length]
    assert any("final normalisation" in note for note in manifest["notes"]) == final_norm


@pytest.mark.real
@pytest.mark.parametrize(
    "model",
    [
        "google-bert/bert-base-cased",
        "FacebookAI/roberta-base",
        "albert/albert-base-v2",
        "openai-community/gpt2",
    ],
)
def test_real_models_agree_with_one_sentence_at_a_time(model, table, rows):
    assert assert_agrees_with_plain(model, table, rows[::5]).layers == list(range(1, 13))


def test_no_analysis_setting_or_label_needs_the_model_again(tiny, table, rows, monkeypatch):
    model = tiny("bert")
    first = analyse_layers(table, model)
    monkeypatch.setattr(word_encoder, "WordEncoder", None)
    others = [analyse_layers(table, model, pooling=pooling) for pooling in ("first", "last")]
    for result, pooling in zip(others, ("first", "last"), strict=True):
        expected = plain.word_vectors(model, rows, pooling)
        np.testing.assert_allclose(stored_vectors(result), expected, atol=1e-4)
    others.append(analyse_layers(table, model, embedding_layer=True, standardise=False, seed=3))
    assert others[-1].layers == [0, 1, 2, 3]
    assert others[-1].manifest["command"].endswith("layer --no-standardise --seed 3")
    assert repeat(others[-1]).id == others[-1].id
    others.append(analyse_layers(write_table(table, [r | {"label": ""} for r in rows]), model))
    assert len({result.id for result in [first, *others]}) == 5


def test_vectors_mapped_from_a_file_are_the_same_and_leave_no_file(
    tiny, table, rows, home, monkeypatch
):
    monkeypatch.setattr(item_vectors, "_IN_MEMORY_BYTES", 0)
    result = assert_agrees_with_plain(tiny("gpt2"), table, rows)
    assert [path.name for path in (home / "results").glob("[!.]*")] == [result.id]


def test_the_id_depends_on_content_and_not_on_names(tiny, table, rows, tmp_path):
    model = shutil.copytree(tiny("bert"), tmp_path / "copy")
    first = analyse_layers(table, tiny("bert"))
    assert analyse_layers(shutil.copy(table, tmp_path / "renamed.csv"), model).id == first.id
    retrained = analyse_layers(table, tiny_models.save("bert", model, seed=1))
    assert not np.allclose(stored_vectors(retrained), stored_vectors(first))
    assert analyse_layers(write_table(table, rows[1:]), tiny("bert")).id != first.id


def test_a_stopped_run_resumes_after_its_last_chunk(tiny, table, rows, monkeypatch):
    monkeypatch.setattr(item_vectors, "_CHUNK_WORDS", 10)
    encode, sizes = word_encoder.WordEncoder.encode, []

    def stopping_once(self, words):
        sizes.append(len(words))
        if len(sizes) == 3:
            raise KeyboardInterrupt
        return encode(self, words)

    monkeypatch.setattr(word_encoder.WordEncoder, "encode", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        analyse_layers(table, tiny("bert"))
    result = analyse_layers(table, tiny("bert"))
    assert len(sizes) == 5
    expected = plain.word_vectors(tiny("bert"), rows)
    np.testing.assert_allclose(stored_vectors(result), expected, atol=1e-4)


def test_unusable_rows_are_reported_and_compared_models_drop_the_same(tiny, table, rows):
    extra = [
        {"word": "lobes", "context": "Nothing here.", "label": "body"},
        {"word": "銀行", "context": "the 銀行", "label": "finance"},
        {"word": "bank", "context": "the " * 99 + "bank", "label": "finance"},
    ]
    write_table(table, rows + extra)
    bert, roberta = (analyse_layers(table, tiny(family)) for family in ("bert", "roberta"))
    assert [item["row"] for item in bert.to_json()["skipped"]] == [42, 43]
    assert [item["row"] for item in roberta.to_json()["skipped"]] == [42]
    assert bert.to_json()["notes"][0].startswith("Row 44: the context is longer")
    for score in ("nmi", "neighbours"):
        assert is_comparable(bert, roberta.stored, score)
        compared = on_common_rows([bert, roberta], score)
        assert set(compared["words"]) == {41}
        np.testing.assert_allclose(compared[score][:3], bert.to_json()[score])


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        (lambda n: "", "no labels"),
        (lambda n: "all", "only one"),
        (str, "No two words share a label"),
    ],
)
def test_without_usable_labels_all_but_the_nmi_works(tiny, table, rows, label, phrase):
    write_table(table, [row | {"label": label(n)} for n, row in enumerate(rows[:3])])
    result = analyse_layers(table, tiny("bert"))
    found = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert found["nmi"] is found["neighbours"] is None and np.shape(found["rv"]) == (3, 3)
    assert phrase in sentences.summary(result)[-1]


def test_words_that_share_a_sentence_keep_their_own_vectors(tiny, table):
    text = "The river bursts its banks most autumns."
    rows = [{"word": word, "context": text} for word in ("river", "autumns", "banks", "river")]
    result = analyse_layers(write_table(table, rows), tiny("gpt2"))
    expected = plain.word_vectors(tiny("gpt2"), rows)
    np.testing.assert_allclose(stored_vectors(result), expected, atol=1e-4)
    assert result.words["position"].tolist() == ["early", "late", "middle", "early"]


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [({"pooling": "max"}, "mean, first, last"), ({"seed": -1}, "seed"), ({"device": "x"}, "cpu")],
)
def test_a_bad_setting_names_the_choices(tiny, table, setting, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        analyse_layers(table, tiny("bert"), **setting)


def test_a_one_layer_model_needs_its_embedding_layer(table, tmp_path):
    model = tiny_models.save("bert", tmp_path / "shallow", depth=1)
    with refused_by("layers", "--embedding-layer"):
        analyse_layers(table, model)
    assert analyse_layers(table, model, embedding_layer=True).layers == [0, 1]
