"""Whatever a sentence-transformers folder holds, its usual embedding is that library's own."""

import json

import numpy as np
import pytest
import torch
import transformers as hf
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from core import LayerscopeError, rank_embeddings, save_model
from tests.support.sentence_models import encode
from tests.support.tiny_models import WIDTH

NEW = ["A Loan.", "She hurt her knee [SEP] on the stairs.", ("the long road " * 30).strip()]
TEMPLATE = "{% for m in messages %}[CLS]{{ m.role }}: {{ m.content }}[SEP]{% endfor %}"
CASES = {
    "chat template": {"template": TEMPLATE},
    "special tokens in the prompt": {"model": {"prompts": {"a": "[SEP] bank "}}, "pool": False},
    "truncate_dim": {"model": {"truncate_dim": 6}},
    "processing_kwargs": {"first": {"processing_kwargs": {"text": {"max_length": 7}}}},
    "config_args": {"file": {"config_args": {"hidden_act": "relu"}}},
    "lower case": {"file": {"do_lower_case": True}},
    "a module before the pooling": {"before": lambda: modules.CNN(WIDTH, WIDTH, [3])},
    "mixed layers": {
        "file": {"config_args": {"output_hidden_states": True}},
        "before": lambda: modules.WeightedLayerPooling(WIDTH, 3, 1),
    },
    "a residual Dense": {"after": lambda: modules.Dense(WIDTH, WIDTH, use_residual=True)},
    "weighted mean": {"model": {"prompts": {"a": "the bank: "}}, "mode": "weightedmean"}
    | {"pool": False},
}


def save(plain, folder, case):
    torch.manual_seed(0)
    if template := case.get("template"):
        tokenizer = hf.AutoTokenizer.from_pretrained(plain, chat_template=template)
        hf.AutoModel.from_pretrained(plain).save_pretrained(plain := folder / "plain")
        tokenizer.save_pretrained(plain)
    first = modules.Transformer(str(plain), max_seq_length=30, **case.get("first", {}))
    pooling = modules.Pooling(WIDTH, case.get("mode", "mean"), case.get("pool", True))
    before, after = ([case[place]()] if place in case else [] for place in ("before", "after"))
    options = case.get("model", {})
    prompt = next(iter(options.get("prompts", ())), None)
    whole = [first, *before, pooling, *after]
    model = SentenceTransformer(modules=whole, default_prompt_name=prompt, device="cpu", **options)
    model.save(str(folder), create_model_card=False)
    config = folder / "sentence_bert_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | case.get("file", {})))
    return folder


@pytest.mark.parametrize("case", CASES)
def test_the_usual_embedding_and_the_saved_folder_are_the_librarys(
    case, tiny, text_table, tmp_path
):
    def unit(matrix):
        return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)

    folder = save(tiny("bert"), tmp_path / "model", CASES[case])
    result = rank_embeddings(text_table, folder, unit="text")
    (choice,) = result.ranking().query("usual").index
    # A convolution reads the padding, so the library's vectors depend on the batch.
    expected = unit(encode(folder, NEW, batch_size=1))
    np.testing.assert_allclose(unit(result.embed(NEW, choice)), expected, atol=1e-4)
    save_model(result, tmp_path / "saved", choice)
    np.testing.assert_allclose(
        unit(encode(tmp_path / "saved", NEW, batch_size=1)), expected, atol=1e-4
    )


@pytest.mark.parametrize("saved_by_the_library", [False, True])
def test_a_cross_encoder_is_no_embedder(saved_by_the_library, tiny, text_table, tmp_path):
    model = CrossEncoder(str(tiny("bert")), num_labels=3 if saved_by_the_library else 1)
    for part in [model] if saved_by_the_library else [model.model, model.tokenizer]:
        part.save_pretrained(str(tmp_path / "reranker"))
    with pytest.raises(LayerscopeError, match=r"is no embedder.*prune"):
        rank_embeddings(text_table, tmp_path / "reranker", unit="text")
