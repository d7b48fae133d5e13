"""Turning a copy of the tiny BERT's folder into a less usual model, or a damaged one."""

import json

import safetensors.torch
import torch
import transformers as hf

from tests.support.tiny_models import DEPTH, POSITIONS, WIDTH

SIZES = {
    "hidden_size": WIDTH,
    "num_hidden_layers": DEPTH,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}


def save_as(model_type, folder, **settings):
    """Replace the model in a folder with one of another type, and keep the tokenizer."""
    vocabulary = len(hf.AutoTokenizer.from_pretrained(folder))
    usual = SIZES | {"max_position_embeddings": POSITIONS, "vocab_size": vocabulary}
    config = hf.AutoConfig.for_model(model_type, pad_token_id=1, **usual | settings)
    torch.manual_seed(0)
    hf.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def save_multimodal(folder, positions):
    vocabulary = len(hf.AutoTokenizer.from_pretrained(folder))
    text = {"vocab_size": vocabulary, "max_position_embeddings": positions}
    config = hf.Gemma3Config(
        text_config=SIZES | text | {"num_key_value_heads": 1, "head_dim": 8},
        vision_config=SIZES | {"image_size": 8, "patch_size": 4},
        mm_tokens_per_image=4,
    )
    hf.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def change_weights(folder, without=None, adding=()):
    path = folder / "model.safetensors"
    weights = safetensors.torch.load(path.read_bytes())
    kept = {name: value for name, value in weights.items() if not (without and without in name)}
    assert adding or len(kept) < len(weights)
    safetensors.torch.save_file(kept | {name: torch.ones(8, WIDTH) for name in adding}, path)


def last_states(model):
    return model.forward(model.padded([{"input_ids": [0, 9, 2]}]))[0]
