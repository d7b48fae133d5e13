"""A tiny random model of any family in transformers, with its head if it has one."""

import inspect
from functools import cache

import torch
import transformers as hf

from tests.support import tiny_models

DEPTH = 4
# Each value goes to whichever of its names a family's configuration has.
_SIZES = {
    16: "hidden_size n_embd d_model dim emb_dim word_embed_proj_dim lru_width "
    "attention_hidden_size",
    32: "intermediate_size ffn_dim hidden_dim d_ff d_inner encoder_ffn_dim decoder_ffn_dim "
    "intermediate_size_mlp shared_intermediate_size ffn_hidden_size",
    8: "head_dim d_kv d_head embedding_size moe_intermediate_size shared_expert_intermediate_size "
    "linear_key_head_dim linear_value_head_dim kv_lora_rank q_lora_rank v_head_dim state_size "
    "mamba_d_state hidden_size_per_layer_input chunk_size mamba_chunk_size global_head_dim",
    DEPTH: "num_hidden_layers n_layer n_layers num_layers encoder_layers "
    "num_experts num_local_experts n_routed_experts sliding_window local_attention "
    "qk_rope_head_dim qk_nope_head_dim rotary_dim mamba_n_heads",
    2: "num_attention_heads n_head n_heads num_heads num_key_value_heads num_experts_per_tok "
    "linear_num_key_heads linear_num_value_heads encoder_attention_heads decoder_attention_heads",
    1: "n_group topk_group first_k_dense_replace decoder_layers num_decoder_layers n_groups "
    "pad_token_id",
    0: "bos_token_id eos_token_id cls_token_id sep_token_id",
    64: "max_position_embeddings n_positions max_seq_len",
    1000: "vocab_size vocab_size_per_layer_input",
}
_VISION = {"hidden_size": 16, "intermediate_size": 8, "num_attention_heads": 2}
_VISION |= {"num_hidden_layers": DEPTH, "image_size": 8, "patch_size": 4}
_HYBRID = {"layer_types": ["linear_attention", "full_attention"] * 2}
_WINDOWS = {"layer_types": ["sliding_attention", "full_attention"] * 2}
SETTINGS = {
    "gemma3": {"vision_config": _VISION, "mm_tokens_per_image": 4},
    "llava": {"vision_config": _VISION | {"model_type": "clip_vision_model"}},
    "mistral3": {"vision_config": _VISION | {"model_type": "pixtral", "head_dim": 8}},
    "gemma3_text": _WINDOWS,
    "gemma4_text": _WINDOWS,
    "gemma4_text,shared": _WINDOWS | {"num_kv_shared_layers": 2},
    "gemma3n_text": _WINDOWS
    | {"num_kv_shared_layers": 2, "activation_sparsity_pattern": [0.0] * 4},
    "gemma3_text,bidirectional": _WINDOWS | {"use_bidirectional_attention": True},
    "qwen3_next": _HYBRID,
    "qwen3_5_text": _HYBRID,
    "lfm2": {"layer_types": ["conv", "full_attention"] * 2},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1, "use_mamba_kernels": False},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"] * 2},
    "mamba2": {"num_heads": 4},
    "deepseek_v3": {"head_dim": 4},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]], "window_size": 4},
    "smollm3": {"no_rope_layer_interval": 2},
    "modernbert": {"global_attn_every_n_layers": 2},
    "convbert": {"head_ratio": 1},
}
_TEXT_PARTS = {
    "gemma3": "gemma3_text",
    "gemma4": "gemma4_text",
    "llava": "llama",
    "mistral3": "mistral",
}


def config_of(family):
    model_type = family.partition(",")[0]
    names = inspect.signature(hf.CONFIG_MAPPING[model_type]).parameters
    sizes = {name: size for size, own in _SIZES.items() for name in own.split() if name in names}
    if model_type in _TEXT_PARTS:
        sizes["text_config"] = config_of(_TEXT_PARTS[model_type])
    return hf.AutoConfig.for_model(model_type, **sizes | SETTINGS.get(family, {}))


def loader_of(config):
    if config.is_encoder_decoder:
        return hf.AutoModel
    if type(config) in hf.MODEL_FOR_MASKED_LM_MAPPING:
        return hf.AutoModelForMaskedLM
    is_multimodal = config.get_text_config() is not config
    return hf.AutoModelForImageTextToText if is_multimodal else hf.AutoModelForCausalLM


@cache
def _tokenizer():
    tokenizer = tiny_models.tokenizer_of("gpt2")
    tokenizer.add_special_tokens({"mask_token": "[MASK]"})
    return tokenizer


def save(family, folder):
    """Biases start at zero and norms at one, where a mistake would not show, so all are moved."""
    config = config_of(family)
    torch.manual_seed(0)
    model = loader_of(config).from_config(config)
    for weights in model.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    model.save_pretrained(folder)
    _tokenizer().save_pretrained(folder)
    return folder
