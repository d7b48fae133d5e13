"""A model trained by Joey NMT: our size, our subwords, and the nearest settings that it has."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from core.studies.depth.cells import Cell
from core.studies.depth.recipes import Recipe
from core.studies.depth.translator.vocabulary import Encoded, Sentences

from .rows import timed, use_peers


def _as_words(sentences: Sentences) -> str:
    """Write each subword's id as a word, so that Joey NMT uses our tokenisation."""
    lines = np.split(sentences.ids, sentences.bounds[1:-1])
    return "".join(" ".join(map(str, line[:-1])) + "\n" for line in lines)


def _configuration(folder: Path, recipe: Recipe, cell: Cell, device: str) -> dict[str, Any]:
    def stack(layers: int) -> dict[str, Any]:
        return {
            "type": "transformer",
            "num_layers": layers,
            "num_heads": recipe.heads,
            "embeddings": {"embedding_dim": recipe.width, "scale": True, "dropout": recipe.dropout},
            "hidden_size": recipe.width,
            "ff_size": recipe.feed_forward,
            "dropout": recipe.dropout,
            "layer_norm": cell.norm,
        }

    side = {"level": "word", "voc_file": str(folder / "subwords")}
    return {
        "name": "peer",
        "model_dir": str(folder),
        "use_cuda": device.startswith("cuda"),
        "data": {split: str(folder / split) for split in ("train", "dev")}
        | {"dataset_type": "plain", "src": side | {"lang": "src"}, "trg": side | {"lang": "trg"}},
        "training": {
            "adam_betas": [0.9, 0.98],
            "scheduling": "warmupinversesquareroot",
            "learning_rate": recipe.peak_rate,
            "learning_rate_warmup": min(recipe.warm_up, (recipe.steps or 0) // 2),
            "learning_rate_min": 0.0,
            "label_smoothing": recipe.label_smoothing,
            "clip_grad_norm": 1.0,
            "normalization": "tokens",
            "batch_size": recipe.batch_sentences,
            "updates": recipe.steps,
            "epochs": 1000,
            "validation_freq": 10**9,
        },
        "testing": {"beam_size": 1, "batch_size": 200, "max_output_length": 60},
        "model": {
            "initializer": "xavier_uniform",
            "embed_initializer": "normal",
            "embed_init_weight": recipe.width**-0.5,
            "init_gain": recipe.initial_gain,
            "tied_embeddings": True,
            "tied_softmax": True,
            "encoder": stack(cell.encoder),
            "decoder": stack(cell.decoder),
        },
    }


def train(recipe: Recipe, cell: Cell, data: Encoded, device: str) -> tuple[list[str], float]:
    """Train with Joey NMT, and return its dev translations and the seconds spent training."""
    use_peers()
    from joeynmt.config import parse_global_args
    from joeynmt.prediction import predict, prepare
    from joeynmt.training import TrainManager

    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "subwords").write_text("".join(f"{n}\n" for n in range(4, data.size)))
        for split in ("train", "dev"):
            (folder / f"{split}.src").write_text(_as_words(data.sources[split]))
            (folder / f"{split}.trg").write_text(_as_words(data.targets[split]))
        args = parse_global_args(_configuration(folder, recipe, cell, device), 0, "train")
        model, training, dev, _ = prepare(args, 0, "train")
        machine = {"device": args.device, "n_gpu": min(1, args.n_gpu), "autocast": args.autocast}
        manager = TrainManager(
            rank=0,
            model=model,
            model_dir=folder,
            train_args=args.train,
            dev_args=args.test,
            **machine,
        )
        seconds = timed(lambda: manager.train_and_validate(training, dev))[1]
        outputs = predict(model, dev, args=args.test, **machine)[3]
    subwords = [[int(word) for word in line if word.isdecimal()] for line in outputs]
    return data.detokenise(subwords), seconds
