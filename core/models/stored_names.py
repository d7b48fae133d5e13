"""Saving and loading a model's tensors under other names than those of its attributes."""

from collections.abc import Mapping

from torch import Tensor, nn


def use_stored_names(model: nn.Module, stored: Mapping[str, str]) -> None:
    """Make `state_dict` give, and `load_state_dict` take, the names that files on disk use.

    `stored` maps a part of a name in the code to that part on disk. An optimiser's state needs no
    mapping: it is stored by position, so parameters must keep the order they are created in.
    """
    in_code = {on_disk: name for name, on_disk in stored.items()}
    model.register_state_dict_post_hook(lambda _model, state, *_: _rename(state, stored))
    model.register_load_state_dict_pre_hook(lambda _model, state, *_: _rename(state, in_code))


def _rename(state: dict[str, Tensor], parts: Mapping[str, str]) -> None:
    for name in list(state):
        renamed = name
        for old, new in parts.items():
            renamed = renamed.replace(f"{old}.", f"{new}.")
        state[renamed] = state.pop(name)
