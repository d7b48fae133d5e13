"""Tiny random models of each family, with real tokenizers made from the starter sentences."""

import csv
import re
import string

import tokenizers
import torch
import transformers as hf
from tokenizers import models, pre_tokenizers, processors, trainers

from core.environment import DATA

WIDTH, DEPTH, POSITIONS = 16, 3, 40
FAMILIES = ["bert", "roberta", "albert", "gpt2", "t5", "bart"]


def starter_rows():
    with (DATA / "starter.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def tokenizer_of(family):
    texts = [row["context"] for row in starter_rows()] + ["Re-entry failed."]
    special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    # Long words go in two pieces. The library's trainers for these kinds are not repeatable.
    words = sorted(set(re.findall(r"\w+", " ".join(texts))))
    heads = sorted({word[:5] for word in words})
    tails = sorted({word[5:] for word in words if word[5:]} | set(string.printable[:94]))
    if family == "bert":
        pieces = dict.fromkeys([*special, *heads, *tails, *(f"##{tail}" for tail in tails)])
        numbered = {piece: number for number, piece in enumerate(pieces)}
        core = tokenizers.Tokenizer(models.WordPiece(numbered, unk_token="[UNK]"))
        core.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
        core.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    elif family in ("albert", "t5"):
        pieces = [*special, "▁", *(f"▁{head}" for head in heads), *tails]
        core = tokenizers.Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
        core.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        core = tokenizers.Tokenizer(models.BPE())
        core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        core.decoder = tokenizers.decoders.ByteLevel()
        options = {"vocab_size": 900, "special_tokens": special, "show_progress": False}
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        core.train_from_iterator(texts, trainers.BpeTrainer(initial_alphabet=alphabet, **options))
    if family in ("roberta", "bart"):
        core.post_processor = processors.RobertaProcessing(("[SEP]", 2), ("[CLS]", 0), True, False)
    elif family != "gpt2":
        core.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    names = {"unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    padding = {"padding_side": "left"} if family == "gpt2" else {"pad_token": "[PAD]"}
    return hf.PreTrainedTokenizerFast(tokenizer_object=core, **names, **padding)


def config_of(family, vocabulary, depth, **changes):
    usual = {
        "hidden_size": WIDTH,
        "num_hidden_layers": depth,
        "num_attention_heads": 2,
        "intermediate_size": 32,
        "max_position_embeddings": POSITIONS,
        "initializer_range": 0.3,
    }
    ids = {"vocab_size": vocabulary, "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    if family == "gpt2":
        sizes = {"n_embd": WIDTH, "n_layer": depth, "n_head": 2, "n_positions": POSITIONS}
        return hf.GPT2Config(initializer_range=0.3, **sizes, **ids, **changes)
    if family in ("t5", "bytes"):
        return hf.T5Config(d_model=WIDTH, d_kv=8, d_ff=32, num_layers=depth, num_heads=2, **ids)
    if family == "bart":
        sizes = {"d_model": WIDTH, "encoder_layers": depth, "decoder_layers": 1, "init_std": 0.3}
        return hf.BartConfig(
            encoder_ffn_dim=32,
            decoder_ffn_dim=32,
            max_position_embeddings=POSITIONS,
            **sizes,
            **ids,
        )
    return hf.AutoConfig.for_model(family, **usual, **ids, **changes)


def save(family, folder, seed=0, depth=DEPTH):
    """The family "bytes" is a T5 whose tokenizer gives no offsets."""
    tokenizer = hf.ByT5Tokenizer() if family == "bytes" else tokenizer_of(family)
    torch.manual_seed(seed)
    hf.AutoModel.from_config(config_of(family, len(tokenizer), depth)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
