"""Tiny sentence-transformers models, written by that library, and texts to give them."""

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from tests.support.tiny_models import WIDTH


def save(plain, folder, pooling, prompt="", include_prompt=True, dense=0, length=30):
    torch.manual_seed(0)
    pool = modules.Pooling(WIDTH, pooling, include_prompt=include_prompt)
    head = [modules.Dense(pool.get_embedding_dimension(), dense)] if dense else []
    transformer = modules.Transformer(str(plain), max_seq_length=length)
    transformer.tokenizer.pad_token = "[PAD]"
    transformer.tokenizer.padding_side = "right"
    prompts = {"prompts": {"task": prompt}, "default_prompt_name": "task"} if prompt else {}
    model = SentenceTransformer(modules=[transformer, pool, *head], device="cpu", **prompts)
    model.save(str(folder), create_model_card=False)
    return folder


def encode(folder, texts, **options):
    return SentenceTransformer(str(folder), device="cpu").encode(list(texts), **options)
