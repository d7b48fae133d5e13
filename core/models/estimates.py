"""What a run of a pretrained model will take, worked out before any of its weights are fetched."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import memory
from ..errors import LayerscopeError
from ..inputs.items.item_set import Item
from ..progress import duration, file_size
from .hardware.speed import multiplications_per_second
from .loading.checkpoints import Checkpoint, short_name
from .loading.files import sizes_to_download
from .plan import Plan
from .vectors.item_vectors import MEMORY_FACTOR, Extraction

_CHARACTERS_PER_TOKEN = 4
_SHARE_OF_TOP_SPEED = 0.6
_SECONDS_TO_START = 5
_LIBRARY_BYTES = 5 * 10**8
_BATCH_BYTES_PER_DIMENSION = 15 * 10**4  # 1,536 tokens, each with 24 vectors of float32.
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Estimate:
    """Bytes to `download`, and bytes of memory for the `model` and for the `vectors` of `rows`."""

    name: str
    download: int
    model: int
    seconds: float | None
    is_large: bool
    vectors: int = 0
    rows: int = 0
    unit: str = "row"

    def __str__(self) -> str:
        download = file_size(self.download) if self.download else "nothing"
        how = " (a block at a time)" if self.is_large else ""
        time = f"; about {duration(self.seconds)} on this CPU" if self.seconds else ""
        needs = f"about {(_LIBRARY_BYTES + self.model + self.vectors) / 1e9:,.1f} GB of memory{how}"
        return f"{self.name}: {download} to download; {needs}{time}."


def estimate(
    checkpoint: Checkpoint,
    tokens: int | None,
    vectors_per_layer: int = 0,
    plan: Plan | None = None,
    with_head: bool = False,
) -> Estimate:
    """Estimate a run over so many tokens, if known, which keeps so many vectors of each layer."""
    from .loading import blockwise, networks

    network = networks.studied_part(networks.build_skeleton(checkpoint, with_head))
    with networks.explaining_failure(checkpoint):
        config = network.config.get_text_config()
        width, depth = config.hidden_size, config.num_hidden_layers
        download = 0 if checkpoint.is_untrained else sum(sizes_to_download(checkpoint).values())
        per_layer = blockwise.parameters_per_layer(networks.text_part(network))
    itemsize = 2 if networks.working_precision(checkpoint, "cpu") == "bfloat16" else 4
    size = blockwise.count_parameters(network) * itemsize
    is_large = networks.is_mapped(checkpoint, size)
    vectors = MEMORY_FACTOR * 4 * vectors_per_layer * (1 if plan else depth + 1) * width
    work = (len(plan.layers) if plan else depth) * per_layer + (
        config.vocab_size * width if with_head else 0
    )
    batch = _BATCH_BYTES_PER_DIMENSION * width
    speed = _SHARE_OF_TOP_SPEED * multiplications_per_second() * 4 / itemsize
    return Estimate(
        short_name(checkpoint.name),
        download,
        batch + (blockwise.parameters_in_memory(network) * itemsize if is_large else size),
        tokens and _SECONDS_TO_START + tokens * work / speed,
        is_large,
        vectors,
    )


def count_tokens(items: Sequence[Item]) -> int:
    return sum(2 + len(text) // _CHARACTERS_PER_TOKEN for text in {item.context for item in items})


def estimate_extractions(extractions: Sequence[Extraction], poolings: int) -> list[Estimate]:
    """Estimate each model that has anything left to run, keeping so many poolings of each item."""
    estimates = []
    for extraction in extractions:
        if tokens := count_tokens(extraction.items_to_run()):
            rows = len(extraction.item_set.items)
            found = estimate(extraction.checkpoint, tokens, poolings * rows, extraction.plan)
            estimates.append(replace(found, rows=rows))
    return estimates


def require_fit(estimates: Sequence[Estimate]) -> None:
    """Refuse models, to be run one after another, that the memory or the disk cannot hold."""
    from huggingface_hub import constants

    limit = memory.available()
    for one in estimates:
        memory.require(f"The model {one.name}", one.model, limit, "Choose a smaller model.")
        fitting = one.rows * (limit - one.model) // max(2 * one.vectors, 1)
        advice = f"Take a sample of {fitting:,} {one.unit}s or fewer."
        what = f"The vectors of {one.rows:,} {one.unit}s from {one.name}"
        memory.require(what, one.vectors, limit - one.model, advice, sample=max(fitting, 10))
    cache = Path(constants.HF_HUB_CACHE)
    free = shutil.disk_usage(next(one for one in (cache, *cache.parents) if one.exists())).free
    if (download := sum(one.download for one in estimates)) > free:
        raise LayerscopeError(
            f"The weights to download take {file_size(download)}, and the disk that holds {cache} "
            f"has {file_size(free)} free. Make room, or set HF_HOME to a folder on another disk."
        )


def announce(estimates: Sequence[Estimate]) -> None:
    """Tell whoever runs a command or a job what it will take, and refuse what cannot fit."""
    for one in estimates:
        _log.info("%s", one)
    require_fit(estimates)
