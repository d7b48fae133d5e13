import numpy as np
import torch
import transformers as hf

import core
from core.measures.similarity import rv_coefficients
from core.studies.comparison import sentences, views
from tests.support import language_models


def test_a_fine_tune_parts_from_its_base_at_the_layer_that_changed(text_table, texts, tmp_path):
    tuned = language_models.save_served("classifier", tmp_path / "tuned")
    base = language_models.retrained(tuned, tmp_path / "base", layer=3)
    result = core.compare_models(text_table, [base, tuned], unit="text")
    changes = result.to_json()["pairs"][0]["changes"]
    assert changes["parts_at"] == 4
    assert np.allclose([one["cka"] for one in changes["layers"][:3]], 1, atol=1e-4)

    tokenizer = hf.AutoTokenizer.from_pretrained(base)
    with torch.no_grad():
        firsts = [
            np.array([model(**tokenizer(one, return_tensors="pt"))[0][0, 0] for one in texts])
            for model in map(hf.AutoModel.from_pretrained, (base, tuned))
        ]
    expected = rv_coefficients(firsts)["unbiased"][0, 1]
    assert np.isclose(changes["layers"][-1]["head_cka"], expected, atol=1e-3)
    assert f"{expected:.2f} in the first token" in "\n".join(sentences.summary(result))
    assert all(one["text"] == texts[one["row"] - 2] for one in changes["moved"])
    forward, back = (views.two_models(result, *pair, "unbiased", 1) for pair in ((0, 1), (1, 0)))
    assert forward.table["nearest in base"].equals(back.table["nearest in base"])
    assert not forward.table["nearest in base"].equals(forward.table["nearest in tuned"])


def test_models_of_two_architectures_have_no_changes(sample):
    assert sample("comparison").to_json()["pairs"][0]["changes"] is None
