"""Each family of text models, against plain transformers: it is right, or refused with its cause.

The table of supported models in docs/models.md is this one.
"""

from itertools import groupby

import numpy as np
import pytest
import torch
import transformers as hf

from core import LayerscopeError
from core.environment import ROOT
from core.models.loading import checkpoints, networks
from core.models.plan import Plan
from core.models.running.model import Model
from core.models.running.outputs import block_states, load_to_cut, outputs
from core.models.running.predictions import token_losses
from core.models.tokenising.passages import Encoded, Passage
from core.models.vectors.word_encoder import Selection, WordEncoder
from core.studies.pruning.saving import save_checked
from tests.support import families

BETWEEN = "work of its own between its blocks"
BY_PLACE, REUSE = "according to their place", "later blocks reuse what earlier ones compute"
# A kind of model, its families, how many of the three steps work, and why the next does not.
TABLE = [
    ("encoders", "bert roberta xlm-roberta distilbert albert electra deberta-v2 mpnet", 3, ""),
    ("encoders", "modernbert convbert nomic_bert eurobert", 3, ""),
    ("encoders", "xlm xlnet longformer", 1, BETWEEN),
    ("encoder-decoders", "t5", 1, REUSE),
    ("encoder-decoders", "bart", 2, "encoder cannot load alone"),
    (
        "decoders",
        "gpt2 gpt_neo gpt_neox gptj opt bloom falcon mpt llama mistral qwen2 qwen3",
        3,
        "",
    ),
    ("decoders", "gemma2 gemma3_text phi phi3 olmo2 olmo3 granite cohere2 smollm3 glm4", 3, ""),
    ("decoders made bidirectional", "gemma3_text,bidirectional", 3, ""),
    (
        "mixtures of experts",
        "mixtral qwen2_moe qwen3_moe olmoe gpt_oss deepseek_v3 glm4_moe",
        3,
        "",
    ),
    ("mixtures of experts", "llama4_text", 2, BY_PLACE),
    ("hybrid attention", "qwen3_next qwen3_5_text lfm2 granitemoehybrid", 3, ""),
    ("hybrid attention", "jamba recurrent_gemma", 2, BY_PLACE),
    ("state-space and recurrent", "mamba mamba2 falcon_mamba rwkv", 3, ""),
    ("embeddings for each layer", "gemma4_text gemma4", 2, BY_PLACE),
    ("shared key-values", "gemma4_text,shared", 1, REUSE),
    ("several streams of states", "gemma3n_text", 0, "one vector of one width per token"),
    ("multimodal", "gemma3 llava mistral3", 3, ""),
]
TEXTS = [list(range(5, 5 + 3 * length, 3)) for length in (12, 7, 3)]
PLAN = Plan((1, 3, 4))


def check_hidden_states(folder):
    model = Model(checkpoints.resolve(folder), "cpu")
    plain = hf.AutoModel.from_pretrained(folder)
    plain = plain.get_encoder() if plain.config.is_encoder_decoder else plain

    def states(ids):
        found = plain(torch.tensor([ids]), output_hidden_states=True, use_cache=False).hidden_states
        if plain.config.model_type in ("mamba", "falcon_mamba", "rwkv"):
            # These give each block's output, and then the last again after the norm.
            found = (plain.get_input_embeddings()(torch.tensor([ids])), *found[:-2], found[-1])
        return torch.stack(found, dim=2)[0]

    found = WordEncoder(model).hidden_states([Selection({"input_ids": t}, [0, 2]) for t in TEXTS])
    np.testing.assert_allclose(found, [states(ids)[[0, 2]] for ids in TEXTS], rtol=2e-3, atol=2e-4)
    assert model.depth == families.DEPTH
    assert model.is_causal == torch.allclose(states(TEXTS[0])[0], states(TEXTS[1])[0], atol=1e-4)


def plain_losses(model):
    logits = (model(torch.tensor([ids]), use_cache=False).logits[0] for ids in TEXTS)
    losses = (-own.log_softmax(dim=-1)[:, 9] for own in logits)
    return torch.cat(list(losses))


def check_dropped_layer(folder):
    """Returns the losses. Plainly, the second block is run, and its output is thrown away."""
    model = load_to_cut(checkpoints.resolve(folder), "cpu")
    passages = [Passage(ids, list(range(len(ids))), [9] * len(ids), []) for ids in TEXTS]
    found = np.concatenate(token_losses(model, passages, PLAN, block_states(model, passages)))
    plain = families.loader_of(model.network.config).from_pretrained(folder)
    whole = plain_losses(plain)
    if plain.config.model_type == "albert":
        plain.config.num_hidden_layers -= 1
    else:
        lists = (one for name, one in plain.named_modules() if "vision" not in name)
        blocks = next(one for one in lists if isinstance(one, torch.nn.ModuleList))
        blocks[1].register_forward_hook(
            lambda _, args, out: args[0] if torch.is_tensor(out) else (args[0], *out[1:])
        )
    np.testing.assert_allclose(found, plain_losses(plain), atol=1e-3)
    assert not np.allclose(found, whole, atol=1e-2)
    return found


def check_saved_folder(folder, losses):
    save_checked(checkpoints.resolve(folder), PLAN, saved := folder / "saved")
    loader = families.loader_of(hf.AutoConfig.from_pretrained(saved))
    plain, report = loader.from_pretrained(saved, output_loading_info=True)
    assert not any(report.values()) and plain.config.get_text_config().num_hidden_layers == 3
    np.testing.assert_allclose(plain_losses(plain), losses, atol=1e-3)
    if loader is not hf.AutoModelForMaskedLM:
        options = {"max_new_tokens": 4, "do_sample": False}
        ids = torch.tensor(TEXTS[1:2])
        assert torch.equal(*(plain.generate(ids, use_cache=c, **options) for c in (True, False)))


def mean_vectors(folder, without):
    plain = hf.AutoModel.from_pretrained(folder)
    plain = plain.get_encoder() if plain.config.is_encoder_decoder else plain
    blocks = next(one for one in plain.modules() if isinstance(one, torch.nn.ModuleList))
    blocks[without].register_forward_hook(
        lambda _, args, out: args[0] if torch.is_tensor(out) else (args[0], *out[1:])
    )
    return [plain(torch.tensor([ids]))[0][0].mean(dim=0) for ids in TEXTS]


def embedded(folder, plan=None):
    model = load_to_cut(checkpoints.resolve(folder), "cpu")
    texts = [Encoded({"input_ids": ids}) for ids in TEXTS]
    return outputs(model, texts, plan or Plan.first(model.depth), block_states(model, texts))


@torch.no_grad()
def outcome(family, folder):
    """How many of the three steps work, and the refusal of the next."""
    families.save(family, folder)
    done = 0
    try:
        check_hidden_states(folder)
        done = 1
        if networks.kind_of(checkpoints.resolve(folder)) == "embedder":
            np.testing.assert_allclose(embedded(folder, PLAN), mean_vectors(folder, 1), atol=1e-3)
            done = 2
            save_checked(checkpoints.resolve(folder), PLAN, folder / "saved")
            np.testing.assert_allclose(
                embedded(folder / "saved"), mean_vectors(folder, 1), atol=1e-3
            )
        else:
            losses = check_dropped_layer(folder)
            done = 2
            check_saved_folder(folder, losses)
    except LayerscopeError as error:
        return done, str(error)
    return 3, ""


@pytest.mark.parametrize(
    ("family", "steps", "cause"),
    [(family, *rest) for _, listed, *rest in TABLE for family in listed.split()],
)
def test_a_family_is_right_or_refused_with_its_cause(family, steps, cause, tmp_path):
    done, refusal = outcome(family, tmp_path)
    assert done == steps and cause in refusal, refusal


def test_the_docs_have_this_table():
    lines = []
    for (kind, steps), rows in groupby(TABLE, lambda row: (row[0], row[2])):
        listed = (name.partition(",")[0] for row in rows for name in row[1].split())
        works = ["yes"] * steps + ["refused"] * (3 - steps)
        lines.append(f"| {' | '.join([kind, ', '.join(listed), *works])} |")
    table = "\n".join(lines)
    assert f"--- |\n{table}\n\n" in (ROOT / "docs/models.md").read_text("utf-8"), table


def test_only_a_multimodal_models_text_blocks_count_and_its_processor_is_saved(tmp_path):
    folder = families.save("gemma3", tmp_path / "model")
    (folder / "preprocessor_config.json").write_text('{"size": 8}')
    model = Model(checkpoint := checkpoints.resolve(folder), "cpu", with_head=True)
    block = sum(one.numel() for one in model.network.model.language_model.layers[0].parameters())
    assert WordEncoder(model).facts["layer_parameters"] == block
    save_checked(checkpoint, PLAN, tmp_path / "saved")
    saved = hf.AutoModelForImageTextToText.from_pretrained(tmp_path / "saved")
    assert saved.num_parameters() == model.parameter_count(PLAN)
    assert model.network.num_parameters() - saved.num_parameters() == block
    assert (tmp_path / "saved" / "preprocessor_config.json").read_text() == '{"size": 8}'


def test_a_saved_model_keeps_the_originals_type(tmp_path):
    folder = families.save("llama", tmp_path / "model")
    hf.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16).save_pretrained(folder)
    save_checked(checkpoints.resolve(folder), PLAN, tmp_path / "saved")
    assert hf.AutoModelForCausalLM.from_pretrained(tmp_path / "saved").dtype == torch.bfloat16


@pytest.mark.parametrize(
    ("family", "head", "kind"),
    [
        ("bert", hf.AutoModel, "embedder"),
        ("bert", hf.AutoModelForMaskedLM, "masked"),
        ("bert", hf.AutoModelForTokenClassification, "token classifier"),
        ("gpt2", hf.AutoModelForCausalLM, "decoder"),
        ("llama", hf.AutoModelForSequenceClassification, "classifier"),
        ("qwen3", hf.AutoModel, "embedder"),
    ],
)
def test_a_model_knows_what_it_is_by_its_head(family, head, kind, tmp_path):
    head.from_config(families.config_of(family)).save_pretrained(families.save(family, tmp_path))
    assert Model(checkpoints.resolve(tmp_path), "cpu").kind == kind
