"""How a sentence-transformers model reads a text, from the files beside its weights."""

import json
from dataclasses import dataclass
from typing import Any

from ...errors import LayerscopeError
from .checkpoints import Checkpoint, fetch

POOLING_MODES = {
    "first": ("cls", "pooling_mode_cls_token"),
    "max": ("max", "pooling_mode_max_tokens"),
    "mean": ("mean", "pooling_mode_mean_tokens"),
    "sqrt": ("mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    "weighted": ("weightedmean", "pooling_mode_weightedmean_tokens"),
    "last": ("lasttoken", "pooling_mode_lasttoken"),
}
"""For each of our poolings: its name in that library, and its switch in older files."""


@dataclass(frozen=True)
class SentenceModel:
    """A model's own way of embedding a text. The defaults are those of a plain transformers model.

    The vectors of its `poolings` are joined end to end, and then pass through the `head`: modules,
    each as its kind and its folder. `prompt` goes before every text.
    """

    is_declared: bool = False
    poolings: tuple[str, ...] = ("mean",)
    prompt: str = ""
    pools_prompt: bool = True
    unused_prompts: tuple[str, ...] = ()
    max_length: int | None = None
    lower_case: bool = False
    head: tuple[tuple[str, str], ...] = ()

    @property
    def is_one_pooling(self) -> bool:
        """Whether its embedding is just one pooling of the last layer, but for its length."""
        return len(self.poolings) == 1 and all(kind == "Normalize" for kind, _ in self.head)


def read_json(checkpoint: Checkpoint, name: str) -> Any:
    """One of a checkpoint's JSON files, or an empty dict if it has no such file."""
    path = fetch(checkpoint, name)
    return json.loads(path.read_bytes()) if path else {}


def read_sentence_model(checkpoint: Checkpoint) -> SentenceModel:
    try:
        return _read(checkpoint)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LayerscopeError(
            f'The sentence-transformers files of "{checkpoint.source}" cannot be read: {error}. '
            "Save the model again with that library."
        ) from None


def _read(checkpoint: Checkpoint) -> SentenceModel:
    listed = read_json(checkpoint, "modules.json")
    modules = [(module["type"].rpartition(".")[2], module["path"]) for module in listed]
    kinds = [kind for kind, _ in modules]
    if "Pooling" not in kinds:
        return SentenceModel()
    (_, folder), *head = modules[kinds.index("Pooling") :]
    if not (pooling := read_json(checkpoint, f"{folder}/config.json")):
        raise ValueError(f"{folder}/config.json is missing")
    transformer = read_json(checkpoint, "sentence_bert_config.json")
    whole = read_json(checkpoint, "config_sentence_transformers.json")
    prompts = {name: prompt for name, prompt in (whole.get("prompts") or {}).items() if prompt}
    prompt = prompts.pop(whole.get("default_prompt_name"), "")
    return SentenceModel(
        True,
        _poolings(pooling),
        prompt,
        pooling.get("include_prompt", True),
        tuple(prompts),
        transformer.get("max_seq_length"),
        transformer.get("do_lower_case", False),
        tuple(head),
    )


def _poolings(config: dict[str, Any]) -> tuple[str, ...]:
    if modes := config.get("pooling_mode"):
        ours = {mode: name for name, (mode, _) in POOLING_MODES.items()}
        return tuple(ours[mode] for mode in ([modes] if isinstance(modes, str) else modes))
    switched_on = (name for name, (_, switch) in POOLING_MODES.items() if config.get(switch))
    return tuple(switched_on) or ("mean",)
