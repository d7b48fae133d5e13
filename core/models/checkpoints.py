"""Resolving a model's name or folder to an exact checkpoint, without loading it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import LayerscopeError
from ..hashing import digest, file_digest

PRESETS = (
    "google-bert/bert-base-cased",
    "google-bert/bert-large-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/roberta-large",
    "albert/albert-base-v2",
    "albert/albert-large-v2",
)
"""The six models of Ait Saada, Role and Nadif (2021)."""

UNTRAINED = "untrained:"
"""A prefix to a model's name that asks for its architecture with seeded random weights."""
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_MODEL_FILES = {".json", ".safetensors", ".bin", ".txt", ".model", ".spm", ".codes"}
_TRAINER_FILES = re.compile(r"train|optimizer|scheduler|rng_state|(all|eval)_results")


class ModelNotFoundError(LayerscopeError):
    def __init__(self, model: str, cause: str) -> None:
        super().__init__(
            f'The model "{model}" was not found: there is no such folder or downloaded copy, and '
            f"{cause}. Check the spelling and the connection; for a private model, set HF_TOKEN."
        )
        self.model = model


@dataclass(frozen=True)
class Checkpoint:
    """`source` is a hub name or a folder; `revision` is the commit, or a hash of the files."""

    source: str
    revision: str
    is_folder: bool
    is_untrained: bool = False

    @property
    def name(self) -> str:
        """The name from which `resolve` finds this checkpoint again."""
        return UNTRAINED + self.source if self.is_untrained else self.source

    @property
    def identity(self) -> str:
        """What identifies the weights in cache keys and result ids, wherever they are kept."""
        return UNTRAINED + self.revision if self.is_untrained else self.revision


def short_name(model: str) -> str:
    """A model's name without its owner or parent folders, for titles and legends."""
    last = re.split(r"[/\\]", model.removeprefix(UNTRAINED).rstrip("/\\"))[-1]
    return f"untrained {last}" if model.startswith(UNTRAINED) else last


def resolve(model: str | Path) -> Checkpoint:
    """Find the checkpoint in a local folder, or else under a name on the Hugging Face hub."""
    name = str(model).strip()
    if name.startswith(UNTRAINED):
        return replace(resolve(name.removeprefix(UNTRAINED)), is_untrained=True)
    if not name:
        raise LayerscopeError(f"No model is named. Give a folder, or a name such as {PRESETS[0]}.")
    path = Path(name).expanduser()
    if path.is_dir():
        return _from_folder(path.resolve())
    if path.is_file():
        raise LayerscopeError(f"{name} is a file. Give the model's folder, which has config.json.")
    if not _HUB_NAME.fullmatch(name):
        raise LayerscopeError(
            f'The model "{name}" was not found: it is neither a folder nor a Hugging Face name '
            f"such as {PRESETS[0]}."
        )
    return _from_hub(name)


def _from_folder(folder: Path) -> Checkpoint:
    if not (folder / "config.json").is_file():
        raise LayerscopeError(
            f"{folder} has no config.json, so it is not a model. Give a folder written by "
            "save_pretrained, holding both the model and its tokenizer."
        )
    files = [
        file
        for file in sorted(folder.iterdir())
        if file.is_file() and file.suffix in _MODEL_FILES and not _TRAINER_FILES.match(file.name)
    ]
    return Checkpoint(str(folder), digest([file_digest(file) for file in files])[:40], True)


def _from_hub(name: str) -> Checkpoint:
    """Ask the hub for the current commit. Offline, take that of the downloaded copy."""
    from huggingface_hub import errors, hf_hub_download

    try:
        config = Path(hf_hub_download(name, "config.json"))
    except errors.GatedRepoError:
        raise LayerscopeError(
            f'The model "{name}" is gated. Accept its terms on the Hugging Face hub, then sign in '
            "with: hf auth login"
        ) from None
    except (errors.HfHubHTTPError, errors.HFValidationError):
        raise ModelNotFoundError(name, "the Hugging Face hub does not serve it") from None
    except errors.EntryNotFoundError as error:
        if isinstance(error.__cause__, errors.HfHubHTTPError):
            raise ModelNotFoundError(name, "the Hugging Face hub does not serve it") from None
        raise ModelNotFoundError(name, "the Hugging Face hub cannot be reached") from None
    return Checkpoint(name, config.parent.name, False)
