"""Running a trained translator on its dev set, and measuring each of its layers."""

from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import pandas as pd
import safetensors.torch
import torch
from torch.nn import functional

from ...arrays import Floats
from ...measures.redundancy import redundancy
from ...measures.representations import Representations
from ...measures.similarity import variation
from ...progress import Progress
from ...store.migrate import translator_weights
from ...store.stored import Parts
from ..depth.cells import Cell
from ..depth.recipes import Recipe
from ..depth.running.training import dev_loss
from ..depth.translator import batches
from ..depth.translator.model import Translator, padding_mask
from ..depth.translator.vocabulary import END, PAD, START, Encoded
from ..layer_measures import Options, measure
from .result import STACKS

_MAX_SENTENCES, _MAX_TOKENS = 1000, 2000


def hidden_states(model: Translator, stack: str, data: Encoded) -> Floats:
    """Sample the dev tokens' states in the encoder or decoder: (layers from 0, tokens, width).

    The decoder is given the reference. Pre-norm states are read before the final normalisation.
    """
    layers, states, found = getattr(model.eval(), stack), [], []
    with ExitStack() as hooks, torch.inference_mode():
        hooks.enter_context(layers[0].register_forward_pre_hook(lambda _, x: states.append(x[0])))
        for layer in layers:
            hooks.enter_context(layer.register_forward_hook(lambda _, x, y: states.append(y)))
        for batch in batches.by_length(data.targets["dev"].lengths[:_MAX_SENTENCES], 50):
            source, target = (
                torch.from_numpy(side["dev"].padded(batch)).to(model.device)
                for side in (data.sources, data.targets)
            )
            shifted = functional.pad(target[:, :-1], (1, 0), value=START)
            model.decode(shifted, model.encode(source), padding_mask(source))
            ids = source if stack == "encoder" else shifted
            found.append(torch.stack(states)[:, (ids != PAD) & (ids != START) & (ids != END)].cpu())
            states.clear()
    joined = torch.cat(found, dim=1).numpy()
    return joined[:, np.random.default_rng(0).permutation(joined.shape[1])[:_MAX_TOKENS]]


def losses_without(model: Translator, stack: str, data: Encoded) -> Iterator[float]:
    """Yield the dev loss with each layer of the "encoder" or "decoder" left out in turn."""
    layers = getattr(model, stack)
    for at in range(len(layers)):
        setattr(model, stack, layers[:at] + layers[at + 1 :])
        loss = dev_loss(model, data)
        setattr(model, stack, layers)
        yield loss


def measure_layers(
    weights: bytes, recipe: Recipe, cell: Cell, data: Encoded, device: str, progress: Progress
) -> tuple[Parts, dict[str, float]]:
    """Return a result's files, and its scores for the whole model."""
    with torch.random.fork_rng(devices=[]):  # The caller's own random numbers go on undisturbed.
        torch.default_generator.manual_seed(cell.seed)  # The baseline is this model at its start.
        model = Translator(recipe, data.size, cell.encoder, cell.decoder, cell.norm).to(device)
    untrained = {stack: hidden_states(model, stack, data) for stack in STACKS}
    model.load_state_dict(translator_weights(safetensors.torch.load(weights)))
    loss = dev_loss(model, data)
    parts: Parts = {}
    tables = []
    for stack in STACKS:
        vectors = hidden_states(model, stack, data)
        measured = measure(Representations(vectors), Options(), "similarity", "dendrograms")
        parts |= {f"{stack}-{name}": arrays for name, arrays in measured.items()}
        increases: list[float] = []
        for without in losses_without(model, stack, data):
            increases.append(without - loss)
            progress(f"Leaving out each {stack} layer", len(increases), len(vectors) - 1)
        baseline = redundancy(untrained[stack])
        alike = redundancy(vectors)
        parts[f"{stack}-distance.npz"] = {"distance": alike["distance"]}
        columns = {
            "half": stack,
            "layer": np.arange(1, len(vectors)),
            "likeness": alike["cka"],
            "untrained_likeness": baseline["cka"],
            "variation": variation(vectors)[1:],
            "untrained_variation": variation(untrained[stack])[1:],
            "cost": increases,
            "block_influence": alike["influence"],
            "untrained_block_influence": baseline["influence"],
            "tokens": vectors.shape[1],
        }
        tables.append(pd.DataFrame(columns))
    parts["layers.parquet"] = pd.concat(tables)
    return parts, {"dev_loss": loss, "source_cost": dev_loss(model, data, mismatched=True) - loss}
