"""Layers and comparisons of whole texts and of sampled tokens."""

import json

import numpy as np
import pytest
import torch
import transformers as hf

from core import LayerscopeError, analyse_layers, compare_models, make_gallery
from core.export.contents import report_views
from core.store.results import read_folder
from core.studies.layers import sentences
from tests.support import sentence_models
from tests.support.commands import run_command
from tests.support.corpora import patterned_text

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def plain_states(folder, text):
    """(layers from 1, tokens, width)."""
    ids = hf.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")["input_ids"]
    with torch.no_grad():
        states = hf.AutoModel.from_pretrained(folder)(ids, output_hidden_states=True).hidden_states
    return torch.cat(states[1:]).numpy()


@pytest.mark.parametrize(
    ("family", "pooling", "prefix", "kept"),
    [
        ("bert", None, "", slice(None)),
        ("bert", "first", "", slice(1)),
        ("gpt2", "mean", "\n", slice(1, None)),
        ("gpt2", "last", "\n", slice(-1, None)),
    ],
)
def test_a_texts_vector_is_its_pooled_states(
    family, pooling, prefix, kept, tiny, text_table, texts
):
    result = analyse_layers(text_table, tiny(family), unit="text", pooling=pooling)
    assert result.to_json()["words"] == texts and result.to_json()["unit"] == "text"
    for at in (0, 17):
        expected = plain_states(tiny(family), prefix + texts[at])[:, kept].mean(axis=1)
        found = [result.word_vectors(layer).iloc[at] for layer in result.layers]
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_sentence_transformers_model_brings_its_pooling_and_prompt(
    tiny, text_table, texts, tmp_path
):
    folder = sentence_models.save(tiny("bert"), tmp_path / "model", "cls", "the bank: ", length=14)
    result = analyse_layers(text_table, folder, unit="text")
    expected = sentence_models.encode(folder, texts)
    np.testing.assert_allclose(result.word_vectors(3), expected, atol=1e-4)
    notes = " ".join(result.to_json()["notes"])
    assert '"the bank: "' in notes and "the model's 14 tokens, and was cut short" in notes
    assert analyse_layers(text_table, folder, unit="text", pooling="mean").id != result.id


def test_a_decoders_first_token_is_refused_as_a_texts_vector(tiny, text_table):
    with pytest.raises(LayerscopeError, match="first token sees nothing"):
        analyse_layers(text_table, tiny("gpt2"), unit="text", pooling="first")


def test_the_command_names_the_unit_that_an_input_needs(tiny, text_table, tmp_path):
    for named, flag in ((text_table, "text"), (tmp_path, "token"), ("shakespeare", "token")):
        done = run_command("layers", named, "--model", tiny("bert"))
        assert done.returncode == 2 and f"--unit {flag}" in done.stderr


def test_tokens_are_sampled_from_several_files_and_the_command_repeats(tiny, tmp_path):
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for seed, file in enumerate(files):
        file.write_text(patterned_text(seed=seed), "utf-8")
    arguments = ["--model", tiny("gpt2"), "--unit", "token", "--sample", 60]
    found = json.loads(run_command("layers", *files, *arguments, "--json").stdout)
    assert len(found["words"]) == 60 and found["neighbours"] is None
    result = analyse_layers(files, tiny("gpt2"), unit="token", sample=60)
    assert result.id == found["id"] and result.settings.words == list(map(str, files))
    assert set(result.words["source"]) == {"a.txt", "b.txt"}


@pytest.mark.parametrize("unit", ["text", "token"])
def test_no_sentence_or_chart_calls_them_words(unit, tiny, text_table):
    layers = analyse_layers(text_table, tiny("gpt2"), unit=unit)
    compared = compare_models(text_table, [tiny("gpt2"), tiny("bert")], unit=unit)
    views = [view for result in (layers, compared) for view in report_views(result)]
    said = [
        *sentences.summary(layers),
        *(line for view in views for line in (view.title, *view.lead, *view.warnings, *view.notes)),
        *(f"{f.description} {f.specification().get('title')}" for v in views for f in v.figures),
    ]
    assert f"{unit}s" in " ".join(said)
    assert not [line for line in said if " word" in f" {line}".lower()]


def test_a_published_copy_holds_no_part_of_a_text(tiny, text_table, texts, tmp_path):
    result = analyse_layers(text_table, tiny("bert"), unit="text")
    make_gallery(tmp_path / "gallery", [result.id])
    published = type(result)(read_folder(tmp_path / "gallery" / result.id))
    held = published.words.to_csv() + json.dumps(published.manifest)
    assert not any(text[:15] in held for text in texts)
