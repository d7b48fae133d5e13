"""Running a trained cell on its dev set, and measuring each of its layers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import safetensors.torch
import torch
from torch.nn import functional

from ...arrays import Arrays, Floats
from ...measures import dendrograms, ranks, similarity
from ...progress import Progress
from ..depth import batches
from ..depth.cells import Cell
from ..depth.model import Translator, padding_mask
from ..depth.recipes import Recipe
from ..depth.training import dev_loss
from ..depth.vocabulary import END, PAD, START, Encoded
from .result import HALVES

_MOST_SENTENCES, _MOST_PIECES = 1000, 2000


def states(model: Translator, data: Encoded) -> dict[str, Floats]:
    """By half, (layers from 0, pieces, width) for a seeded sample of the dev set's pieces.

    The decoder is given the reference. Pre-norm states are read before the last normalisation.
    """
    device = model.device
    found: dict[str, list[torch.Tensor]] = {half: [] for half in HALVES}
    with torch.inference_mode():
        for batch in batches.by_length(data.targets["dev"].lengths[:_MOST_SENTENCES], 50):
            source, target = (
                torch.from_numpy(side["dev"].padded(batch)).to(device)
                for side in (data.sources, data.targets)
            )
            given = functional.pad(target[:, :-1], (1, 0), value=START)
            encoded, mask = model.eval().encode(source), padding_mask(source)
            read, written = [model.embed(source)], [model.embed(given)]
            for layer in model.encoder:
                read.append(layer(read[-1], mask))
            for layer in model.decoder:
                written.append(layer(written[-1], mask, encoded))
            for half, ids, layers in zip(HALVES, (source, given), (read, written), strict=True):
                words = (ids != PAD) & (ids != START) & (ids != END)
                found[half].append(torch.stack(layers)[:, words].cpu())
    tables = {half: torch.cat(parts, dim=1).numpy() for half, parts in found.items()}
    return {
        half: table[:, np.random.default_rng(0).permutation(table.shape[1])[:_MOST_PIECES]]
        for half, table in tables.items()
    }


def variation(vectors: Floats) -> Floats:
    """Each layer's share of its squared length that differs between pieces; 0 if all are alike."""
    wide = vectors.astype(np.float64)
    return wide.var(axis=1).sum(axis=1) / np.square(wide).mean(axis=1).sum(axis=1)


def losses_without(model: Translator, half: str, data: Encoded) -> Iterator[float]:
    """The dev loss with each layer of one half left out in turn."""
    whole = getattr(model, half)
    for at in range(len(whole)):
        setattr(model, half, whole[:at] + whole[at + 1 :])
        loss = dev_loss(model, data)
        setattr(model, half, whole)
        yield loss


def measure(
    weights: bytes, recipe: Recipe, cell: Cell, data: Encoded, device: str, progress: Progress
) -> tuple[dict[str, Arrays | pd.DataFrame], dict[str, float]]:
    """A result's files, and its figures for the whole model."""
    torch.manual_seed(cell.seed)  # So the control is this very model before its first step.
    model = Translator(recipe, data.size, cell.encoder, cell.decoder, cell.norm).to(device)
    before = states(model, data)
    model.load_state_dict(safetensors.torch.load(weights))
    loss, after = dev_loss(model, data), states(model, data)
    parts: dict[str, Arrays | pd.DataFrame] = {}
    tables = []
    for half, vectors in after.items():
        measures = similarity.rv_coefficients(vectors)
        measures["spearman"] = ranks.spearman(ranks.of_layers(vectors))
        parts[f"{half}-similarity.npz"] = measures
        parts[f"{half}-dendrograms.npz"] = dendrograms.dendrograms(vectors, 0)
        costs: list[float] = []
        for without in losses_without(model, half, data):
            costs.append(without - loss)
            progress(f"Leaving out each {half} layer", len(costs), len(vectors) - 1)
        control = similarity.rv_coefficients(before[half])
        columns = {
            "half": half,
            "layer": np.arange(1, len(vectors)),
            "likeness": measures["unbiased"].diagonal(1),
            "untrained_likeness": control["unbiased"].diagonal(1),
            "variation": variation(vectors)[1:],
            "untrained_variation": variation(before[half])[1:],
            "cost": costs,
            "pieces": vectors.shape[1],
        }
        tables.append(pd.DataFrame(columns))
    parts["layers.parquet"] = pd.concat(tables)
    return parts, {"dev_loss": loss, "source_cost": dev_loss(model, data, mismatched=True) - loss}
