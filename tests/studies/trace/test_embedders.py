import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import zscore
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import cos_sim

import core
from core import LayerscopeError
from core.models.lenses import fitting
from core.progress import silent
from core.studies.trace import lens_text, sentences
from core.studies.trace.settings import TraceSettings
from tests.support import language_models, sentence_models, tiny_models

TEXT = "the river ran"
WORDS = lens_text.commonest_words(lens_text.read(TraceSettings(TEXT, "any"), silent).whole)


@pytest.fixture(autouse=True)
def short_fit(monkeypatch):
    monkeypatch.setattr(fitting, "FIT_TOKENS", {"embedder": 1500})


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    return language_models.save_served("embedder", tmp_path_factory.mktemp("embedder"))


def assert_shares(result, reading, layer, position, vector, vectors):
    expected = softmax(2 * zscore(cos_sim(vector, vectors)[0].numpy()))
    found = result.reading(reading).query("layer == @layer and position == @position")
    np.testing.assert_allclose(found["probability"], expected[found["id"]], rtol=5e-3)
    assert np.isclose(found["probability"].iloc[0], expected.max(), rtol=5e-3)


@pytest.mark.parametrize(
    "modules",
    [
        {"pooling": "mean", "prompt": "A bird: ", "include_prompt": False},
        {"pooling": "cls", "dense": 7},
        {"pooling": ["max", "weightedmean"], "prompt": "A "},
    ],
)
def test_the_last_layer_has_the_words_nearest_to_the_librarys_vector(modules, embedder, tmp_path):
    folder = sentence_models.save(embedder.parent / "plain", tmp_path, **modules)
    result, model = core.trace_sentence(TEXT, folder), SentenceTransformer(str(folder))
    assert result.tokens["label"][result.positions].tolist() == TEXT.split()
    vectors = model.encode(WORDS)
    for position, text in zip(result.positions, ("the", "the river", TEXT), strict=True):
        assert_shares(result, "fitted", 5, position, model.encode(text), vectors)
    answer = result.answer(result.main_position)
    assert answer["label"] == WORDS[answer["id"]]
    assert np.allclose(result.attention[result.main_position].sum(axis=-1), 1, atol=5e-3)


def test_the_logit_lens_and_skipping_agree_with_a_model_that_lacks_those_layers(embedder):
    result, model = core.trace_sentence(TEXT, embedder), SentenceTransformer(str(embedder))
    encoder, vectors = model[0].model.encoder, model.encode(WORDS)
    blocks = encoder.layer
    encoder.layer = blocks[:2]
    assert_shares(result, "logit", 2, result.main_position, model.encode(TEXT), vectors)
    encoder.layer = blocks[:2] + blocks[3:]
    assert_shares(result, "skipped", 3, result.main_position, model.encode(TEXT), vectors)
    fitted, logit = (result.reliability(lens)["kl"][:-1] for lens in ("fitted", "logit"))
    assert (fitted < logit).all()


def test_any_word_is_followed_without_a_new_fit(embedder, monkeypatch):
    core.trace_sentence(TEXT, embedder)
    monkeypatch.setattr(fitting, "fit", None)
    result = core.trace_sentence(TEXT, embedder, follow=["River", "old kingfisher"])
    assert result.facts["followed"] == {"River": WORDS.index("river"), "old kingfisher": len(WORDS)}
    model = SentenceTransformer(str(embedder))
    vectors = model.encode([*WORDS, "old kingfisher"])
    assert_shares(result, "logit", 5, result.main_position, model.encode(TEXT), vectors)
    said = " ".join(sentences.summary(result))
    assert "“old kingfisher” ends at rank" in said and "An embedder predicts no words" in said
    with pytest.raises(LayerscopeError, match="empty"):
        core.trace_sentence(TEXT, embedder, follow=" ")
    with pytest.raises(LayerscopeError, match="a trace takes 1 to"):
        core.trace_sentence("river " * 60, embedder)


def test_a_plain_encoder_is_pooled_by_the_mean(embedder):
    plain = embedder.parent / "plain"
    result, model = core.trace_sentence(TEXT, plain), SentenceTransformer(str(plain))
    assert_shares(result, "logit", 5, result.main_position, model.encode(TEXT), model.encode(WORDS))


@pytest.mark.parametrize(("family", "layer"), [("bert", 1), ("gpt2", 2)])
def test_a_ranked_model_is_read_through_its_projection(family, layer, tiny, table, tmp_path):
    ranking = core.rank_embeddings(table, tiny(family), unit="text")
    lines = ranking.ranking().query("layer == @layer and form == 'projected'")
    core.save_model(ranking, folder := tmp_path / "saved", lines.index[0])
    result, model = core.trace_sentence(TEXT, folder), SentenceTransformer(str(folder))
    vectors = model.encode(TEXT), model.encode(WORDS)
    assert_shares(result, "fitted", layer, result.main_position, *vectors)
    assert "nearest to" in sentences.summary(result)[0]
    assert core.export_result(result, tmp_path / "export")


def test_a_table_of_pairs_gives_the_words(embedder, tmp_path):
    texts = list(dict.fromkeys(row["context"] for row in tiny_models.starter_rows()))
    rows = [f"{texts[at]}\t{texts[at + 1]}\t{at % 5}" for at in range(0, 200, 2)]
    (table := tmp_path / "pairs.tsv").write_text("\n".join(["first\tsecond\tscore", *rows]))
    result = core.trace_sentence(TEXT, embedder, corpus=table)
    assert result.manifest["input"]["sources"] == [str(table)]
    assert all(word in table.read_text().lower() for word in result.words["text"])


@pytest.mark.parametrize(
    ("function_words", "content"),
    [("The of and it’s 12 x", "Bank"), ("Der die und nicht", "Ufer")],
)
def test_the_words_are_the_commonest_that_are_not_function_words(function_words, content):
    others = [f"word{letter}" for letter in "abcdefghij"]
    text = " ".join([*others, content, content.upper(), *[function_words] * 3])
    assert lens_text.commonest_words(text) == [content.lower(), *others]
    with pytest.raises(LayerscopeError, match="longer corpus"):
        lens_text.commonest_words(function_words)


@pytest.mark.real
def test_a_trained_embedder_lies_near_words_of_the_sentences_subject():
    text, model = "A puppy chased the kitten", "sentence-transformers/all-MiniLM-L6-v2"
    result = core.trace_sentence(text, model)
    assert result.answer(result.main_position)["label"] in ("animal", "animals", "dog")
