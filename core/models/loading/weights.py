"""Refusing a checkpoint whose weights do not fit the architecture that transformers builds.

The library would make up those that are missing and drop those left over, and run another model.
"""

from collections.abc import Iterable
from typing import Any

from torch import nn

from ...errors import LayerscopeError

# Older releases of the library saved these constants among the weights.
_CONSTANTS = {"masked_bias", "causal_mask", "inv_freq", "position_ids"}


def check_weights_match(name: str, whole: Any, studied: nn.Module, report: dict[str, Any]) -> None:
    """Check the library's `report` of loading `whole`, of which we run the part `studied`."""
    unused_modules = {"pooler"} if studied is whole else {"pooler", "decoder"}

    def needed(keys: Iterable[str]) -> list[str]:
        return sorted(key for key in keys if not unused_modules & set(key.split(".")))

    if any(".lora_" in key for key in report["unexpected_keys"]):
        raise LayerscopeError(
            f'The weights of "{name}" have a PEFT adapter mixed into them. Save the adapter with '
            "peft's save_pretrained, or merge it with merge_and_unload and save that."
        )
    if resized := needed(key for key, *_ in report["mismatched_keys"]):
        if getattr(whole.config, "pruned_heads", None):
            raise LayerscopeError(
                f'The model "{name}" has pruned attention heads, which transformers 5 cannot '
                "load. Use the model from before pruning, with those heads' weights set to zero."
            )
        raise LayerscopeError(
            f'In the model "{name}", {len(resized)} of the weights, such as {resized[0]}, are not '
            "the size that config.json gives. Restore the config.json that was saved with them."
        )
    if missing := needed(report["missing_keys"]):
        raise LayerscopeError(
            f'The model "{name}" lacks {len(missing)} of its weights, such as {missing[0]}. It is '
            "incomplete, or needs remote code, which Layerscope never runs. Choose another."
        )
    if unused := _block_weights(whole, studied, report["unexpected_keys"]):
        raise LayerscopeError(
            f'The model "{name}" has {len(unused)} weights in its blocks that transformers would '
            f"not use, such as {unused[0]}, so it would run as a different model. Check that its "
            "config.json is the one saved with it; if so, this variant is not supported."
        )


def no_head_error(name: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{name}" has no head that Layerscope can run on one text. Choose an embedder, '
        "a classifier, a reranker, a decoder, or an encoder saved with its masked-word head."
    )


def check_head(name: str, whole: Any, report: dict[str, Any]) -> None:
    """Refuse a checkpoint for which the library would make up a head."""
    if any(not key.startswith(f"{whole.base_model_prefix}.") for key in report["missing_keys"]):
        raise no_head_error(name)


def _block_weights(whole: Any, studied: nn.Module, keys: Iterable[str]) -> list[str]:
    """Pick the weights that lie in a list of modules of `studied`, and so are not a task head's."""
    lists = {module for module in studied.modules() if isinstance(module, nn.ModuleList)}
    modules = dict(whole.named_modules())
    prefixes = tuple(f"{path}." for path, module in modules.items() if module in lists)
    buffers = dict(whole.named_buffers(remove_duplicate=False))

    def is_constant(key: str) -> bool:
        owner, _, last = key.rpartition(".")
        # The "bias" of an attention module, unlike that of a single layer, is its causal mask.
        is_mask = last == "bias" and owner in modules and bool(list(modules[owner].children()))
        return is_mask or last in _CONSTANTS or key in buffers

    own = (key.removeprefix(f"{whole.base_model_prefix}.") for key in keys)
    return sorted(key for key in own if key.startswith(prefixes) and not is_constant(key))
