"""Having sentence-transformers load one of its own models, once all its files are here."""

from pathlib import Path
from typing import Any, cast

from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling
from sentence_transformers.util import import_from_string

from ...errors import LayerscopeError
from . import files, networks
from .checkpoints import Checkpoint

POOLING_MODES = {
    "mean": "mean",
    "first": "cls",
    "last": "lasttoken",
    "max": "max",
    "weighted": "weightedmean",
    "sqrt": "mean_sqrt_len_tokens",
}
"""Our name for each pooling, and the library's."""


def _fetch_modules(checkpoint: Checkpoint, listed: list[dict[str, str]]) -> None:
    """The library would take a file that it could not download for one that the model lacks."""
    files.fetch(checkpoint, "config_sentence_transformers.json")
    for name in networks.PROCESSOR_FILES:
        files.fetch_optional(checkpoint, name)
    for module in listed:
        if not module["type"].startswith("sentence_transformers."):
            raise networks.needs_remote_code(checkpoint.source)
        kind: Any = import_from_string(module["type"])
        folder = Path(module["path"])
        if kind is not Normalize:
            files.fetch(checkpoint, (folder / kind.config_file_name).as_posix())
        if module["path"] and kind not in (Pooling, Normalize):
            names = ((folder / name).as_posix() for name in files.WEIGHTS)
            any(files.fetch(checkpoint, name) for name in names)


def load(checkpoint: Checkpoint) -> Any:
    """None for a plain transformers model. The weights of its first module are only mapped."""
    if not (listed := files.read_json(checkpoint, "modules.json")):
        return None
    with networks.explaining_failure(checkpoint):
        _fetch_modules(checkpoint, listed)
        networks.load_tokenizer(checkpoint)
        holder = files.holder_of(checkpoint, "modules.json")
        root = str(cast(Path, files.fetch(holder, "modules.json")).parent)
        as_stored = {"dtype": networks.stored_type(checkpoint)}
        model: Any = SentenceTransformer(
            root, device="cpu", local_files_only=True, model_kwargs=as_stored
        )
        for at, module in enumerate(list(model)):
            if at and list(module.parameters()):  # They were rounded to the first module's type.
                model[at] = type(module).load(root, subfolder=listed[at]["path"])
    if not hasattr(model[0], "auto_model"):
        raise LayerscopeError(
            f'The model "{checkpoint.source}" starts with a {type(model[0]).__name__} module, and '
            "not with a Transformer's layers. Choose another."
        )
    return model.eval()


def pooling_of(model: Any) -> tuple[list[str], bool]:
    """Our names for a model's poolings, and whether they take in its prompt."""
    pooling = next((module for module in model if isinstance(module, Pooling)), Pooling(1))
    modes, ours = pooling.pooling_mode, {mode: name for name, mode in POOLING_MODES.items()}
    names = [ours[one] for one in ([modes] if isinstance(modes, str) else modes)]
    return names, pooling.include_prompt


def is_one_pooling(model: Any) -> bool:
    """Whether its embedding is just one pooling of the last layer, but for its length."""
    kinds = [type(module) for module in list(model)[1:]]
    output = model[0].modality_config.get("text", {}).get("method_output_name")
    return (
        kinds in ([Pooling], [Pooling, Normalize])
        and output == "last_hidden_state"
        and len(pooling_of(model)[0]) == 1
        and not model.truncate_dim
        and (model.similarity_fn_name != "dot" or Normalize not in kinds)
    )


def normalises(model: Any) -> bool:
    """Whether this is a sentence-transformers model whose vectors have unit length."""
    return model is not None and isinstance(model[-1], Normalize)
