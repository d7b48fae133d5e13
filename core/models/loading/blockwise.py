"""Running a large model a block at a time.

Its weights stay memory-mapped, in the type that the checkpoint has. Each block is cast and sent
to the device just before it runs, in place of the block before.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn

from ... import memory

LARGE_BYTES = 2 * 10**9
"""Up to this size, a model is simply loaded."""
_SHARE_OF_CARD = 0.75  # The rest is for the batches.


def block_lists(module: nn.Module) -> list[nn.ModuleList]:
    """The outermost lists of modules. Nearly every model has one, which holds its blocks."""
    if isinstance(module, nn.ModuleList):
        return [module]
    return [found for child in module.children() for found in block_lists(child)]


def count_parameters(module: nn.Module) -> int:
    return sum(weights.numel() for weights in module.parameters())


def parameters_per_layer(network: nn.Module) -> int:
    """The parameters of an average block. A block that all the layers share counts in full."""
    lists = block_lists(network)
    return sum(count_parameters(blocks) // len(blocks) for blocks in lists if len(blocks))


def _vocabularies(network: Any) -> list[nn.Embedding]:
    """The input embeddings, and any others as large, such as those that some give each layer."""
    first = network.get_input_embeddings()
    same = (module for module in network.modules() if type(module) is type(first))
    return [module for module in same if module.weight.numel() >= first.weight.numel()]


def parameters_in_memory(network: Any) -> int:
    """What a blockwise run holds: one block of each shape, and what is no block or vocabulary."""
    blocks = [block for found in block_lists(network) for block in found]
    shapes = {(name, one.shape) for block in blocks for name, one in block.named_parameters()}
    later = {part for module in (*blocks, *_vocabularies(network)) for part in module.modules()}
    others = (one for part in set(network.modules()) - later for one in part.parameters(False))
    return sum(shape.numel() for _, shape in shapes) + sum(one.numel() for one in others)


def is_large(size: int) -> bool:
    """Whether weights of so many bytes should be mapped, and not copied into memory."""
    return size > min(LARGE_BYTES, memory.available() // 2)


def fits_on_card(size: int, device: str) -> bool:
    """Whether the device is a card with room for weights of so many bytes."""
    return device.startswith("cuda") and size < _SHARE_OF_CARD * torch.cuda.mem_get_info(device)[0]


def map_tensors(files: Iterable[Path]) -> dict[str, Tensor]:
    """The tensors of some files. In a safetensors file, none is read until it is used."""
    tensors: dict[str, Tensor] = {}
    for file in files:
        if file.suffix == ".safetensors":
            with safe_open(file, "pt") as opened:
                tensors |= {name: opened.get_tensor(name) for name in opened.keys()}  # noqa: SIM118
        else:
            tensors |= torch.load(file, "cpu", weights_only=True)
    return tensors


def commonest_type(tensors: dict[str, Tensor]) -> torch.dtype | str:
    """The type in which loading copies the least. With no tensors, config.json decides."""
    sizes: Counter[torch.dtype] = Counter()
    for tensor in tensors.values():
        sizes[tensor.dtype] += tensor.numel()
    return sizes.most_common(1)[0][0] if sizes else "auto"


def fill(skeleton: Any, mapped: Any, stored: dict[str, Tensor]) -> Any:
    """Give a model on the meta device the weights of `mapped`, without copying them.

    `mapped` itself will not do, since loading has rounded some values to its own type: constants
    such as a scale for the embeddings, and any of the `stored` tensors that have a wider type.
    """
    for module in skeleton.modules():
        for name, buffer in module.named_buffers(recurse=False):
            setattr(module, name, torch.empty_like(buffer, device="cpu"))
    skeleton.initialize_weights()
    weights = mapped.state_dict()
    for key, tensor in stored.items():
        name = key if key in weights else key.removeprefix(f"{skeleton.base_model_prefix}.")
        if name in weights and tensor.element_size() > weights[name].element_size():
            weights[name] = tensor
    skeleton.load_state_dict(weights, assign=True)
    return skeleton


def place(network: Any, device: str, dtype: torch.dtype, blockwise: bool) -> None:
    """Cast a mapped model and send it to the device. If `blockwise`, leave its bulk for later."""
    network.requires_grad_(False)
    blocks = [block for found in block_lists(network) for block in found] if blockwise else []
    embeddings = _vocabularies(network) if blockwise else []
    later = {part for module in (*blocks, *embeddings) for part in module.modules()}
    for module in network.modules():
        for name, buffer in module.named_buffers(recurse=False):
            setattr(module, name, buffer.to(device))
        for name, weights in module.named_parameters(recurse=False):
            if module not in later:
                setattr(module, name, _cast(weights, device, dtype))
    _share_one_blocks_memory(blocks, device, dtype)
    for module in embeddings:
        _cast_only_the_rows_used(module, device, dtype)


def _cast(weights: Tensor, device: str, dtype: torch.dtype) -> nn.Parameter:
    return nn.Parameter(weights.to(device, dtype), requires_grad=False)


def _share_one_blocks_memory(blocks: list[nn.Module], device: str, dtype: torch.dtype) -> None:
    """Give all the blocks the same tensors, into which each copies its weights before it runs."""
    shared: dict[tuple[str, torch.Size], nn.Parameter] = {}
    for block, own in [(block, dict(block.named_parameters())) for block in blocks]:
        copies = []
        for path, weights in own.items():
            if weights.dtype == dtype and device == "cpu":
                continue
            if (key := (path, weights.shape)) not in shared:
                shared[key] = _cast(weights, device, dtype)
            owner, _, name = path.rpartition(".")
            setattr(block.get_submodule(owner), name, shared[key])
            copies.append((shared[key], weights))
        block.forward = partial(_copy_then_run, copies, block.forward)


def _copy_then_run(
    copies: list[tuple[nn.Parameter, nn.Parameter]], forward: Any, *args: Any, **kwargs: Any
) -> Any:
    """This is no hook, so that a block that is skipped is not read either."""
    for target, source in copies:
        target.copy_(source)
    return forward(*args, **kwargs)


def _cast_only_the_rows_used(embedding: nn.Embedding, device: str, dtype: torch.dtype) -> None:
    """A large vocabulary outweighs a block, so the batch's own tokens become the vocabulary."""
    mapped = embedding.weight
    embedding.padding_idx = None  # It matters only in training.
    embedding.weight = _cast(mapped[:0], device, dtype)

    def before(_embedding: nn.Module, args: tuple[Tensor]) -> Tensor:
        used, renumbered = args[0].unique(return_inverse=True)
        embedding.weight = _cast(mapped[used.cpu()], device, dtype)
        return renumbered

    embedding.register_forward_pre_hook(before)
