"""Tiny models with their heads, and their losses by plain transformers."""

import numpy as np
import torch
import transformers as hf

from tests.support import tiny_models

DEPTH = 5
TOPICS = sorted({row["label"] for row in tiny_models.starter_rows()})
_GROUPED = {"num_key_value_heads": 1, "head_dim": 8}
_ALTERNATING = ["sliding_attention", "full_attention"] * 2 + ["sliding_attention"]
SETTINGS = {
    "llama": _GROUPED,
    "qwen2": _GROUPED | {"use_sliding_window": True, "sliding_window": 4, "max_window_layers": 2},
    "qwen3": _GROUPED,
    "gemma2": _GROUPED | {"sliding_window": 4, "layer_types": _ALTERNATING},
    "gemma3_text": _GROUPED | {"sliding_window": 4, "layer_types": _ALTERNATING},
    "gpt2": {},
    "gpt_neox": {},
    "opt": {"ffn_dim": 32, "word_embed_proj_dim": 16, "init_std": 0.3},
    "bert": {},
    "roberta": {},
    "albert": {"embedding_size": 8},
    "modernbert": {"local_attention": 4, "global_attn_every_n_layers": 2},
}
ENCODERS = {"bert", "roberta", "albert", "modernbert"}


def loader_of(family):
    return hf.AutoModelForMaskedLM if family in ENCODERS else hf.AutoModelForCausalLM


def save(family, folder, **changes):
    tokenizer = tiny_models.tokenizer_of("bert" if family in ENCODERS else "gpt2")
    if family in ENCODERS:
        tokenizer.add_special_tokens({"mask_token": "[MASK]"})
    config = tiny_models.config_of(family, len(tokenizer), DEPTH, **SETTINGS[family] | changes)
    torch.manual_seed(0)
    loader_of(family).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@torch.no_grad()
def held_out_perplexity(model, result):
    """One passage at a time, on all of its logits."""
    losses = []
    for passage in result.stored.table("held-out.parquet").itertuples():
        logits = model(torch.tensor([passage.ids.tolist()])).logits[0, passage.positions.tolist()]
        chances = logits.log_softmax(dim=-1)[range(len(logits)), passage.targets.tolist()]
        losses += (-chances).tolist()
    return np.exp(np.mean(losses))


def save_served(kind, folder, family="bert", **changes):
    """An embedder, a reranker, or a classifier of texts or of tokens."""
    from tests.support import sentence_models

    plain = folder / "plain" if kind == "embedder" else folder
    loader, labels = {
        "embedder": (hf.AutoModel, None),
        "reranker": (hf.AutoModelForSequenceClassification, ["score"]),
        "classifier": (hf.AutoModelForSequenceClassification, TOPICS),
        "token classifier": (hf.AutoModelForTokenClassification, ["O", *TOPICS]),
    }[kind]
    changes |= {"id2label": dict(enumerate(labels))} if labels else {}
    tokenizer = tiny_models.tokenizer_of("bert" if family in ENCODERS else "gpt2")
    tokenizer.model_max_length = tiny_models.POSITIONS
    config = tiny_models.config_of(family, len(tokenizer), DEPTH, **SETTINGS[family] | changes)
    torch.manual_seed(0)
    loader.from_config(config).save_pretrained(plain)
    tokenizer.save_pretrained(plain)
    if kind == "embedder":
        return sentence_models.save(plain, folder / "embedder", "mean", prompt="A ")
    return folder


def retrained(source, folder, layer=-1):
    """A copy in which one block has other weights."""
    model = hf.AutoModel.from_pretrained(source)
    blocks = next(one for one in model.modules() if isinstance(one, torch.nn.ModuleList))
    torch.manual_seed(1)
    for weights in blocks[layer].parameters():
        weights.data += torch.randn_like(weights)
    model.save_pretrained(folder)
    hf.AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return folder
