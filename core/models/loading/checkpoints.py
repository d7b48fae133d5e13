"""Resolving a model's name or folder to an exact checkpoint, without loading it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest, file_digest
from ...store import atomic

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
_HUB_NAME = re.compile(r"(\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(\w[\w./-]*))?", re.ASCII)
_KNOWN_FOLDERS = "model-folders"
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
    """`source` is a hub name or a folder; `revision` is the commit, or a hash of the files.

    `asked_revision` is the branch, tag or commit written after an @, if any. The weights are to be
    run in `precision`.
    """

    source: str
    revision: str
    is_folder: bool
    is_untrained: bool = False
    asked_revision: str = ""
    precision: str = "float32"

    @property
    def name(self) -> str:
        """The name from which `resolve` finds this checkpoint again."""
        name = f"{self.source}@{self.asked_revision}" if self.asked_revision else self.source
        return UNTRAINED + name if self.is_untrained else name

    @property
    def identity(self) -> str:
        """What identifies the weights in cache keys and result ids, wherever they are kept."""
        return f"{UNTRAINED if self.is_untrained else ''}{self.revision}:{self.precision}"


def short_name(model: str) -> str:
    """A model's name without its owner or parent folders, for titles and legends."""
    name = model.removeprefix(UNTRAINED).rstrip("/\\")
    if (on_hub := _HUB_NAME.fullmatch(name)) and on_hub[2]:
        last = f"{short_name(on_hub[1])}@{on_hub[2][:12]}"
    else:
        last = re.split(r"[/\\]", name)[-1]
    return f"untrained {last}" if model.startswith(UNTRAINED) else last


def distinct_short_names(models: Iterable[str]) -> list[str]:
    """The models' short names, numbered if two would be the same."""
    short = list(map(short_name, models))
    return [f"{name} ({n})" if short.count(name) > 1 else name for n, name in enumerate(short, 1)]


def resolve(model: str | Path, precision: str = "float32") -> Checkpoint:
    """Find the checkpoint in a local folder, or else as NAME or NAME@REVISION on the hub."""
    name = str(model).strip()
    found = _find(name.removeprefix(UNTRAINED))
    return replace(found, is_untrained=name.startswith(UNTRAINED), precision=precision)


def resolve_distinct(models: Iterable[str | Path], precision: str) -> list[Checkpoint]:
    """Resolve several models, keeping one of any that have the same weights."""
    found = (resolve(model, precision) for model in models)
    return list({checkpoint.identity: checkpoint for checkpoint in found}.values())


def remember_folder(name: str, revision: str) -> None:
    """Note where a model's folder is, for a result whose zip gives only the folder's last name."""
    if (folder := Path(name.removeprefix(UNTRAINED))).is_absolute():
        note = environment.writable_folder(_KNOWN_FOLDERS) / digest(revision)
        atomic.write_bytes(note, str(folder).encode())


def resolve_again(name: str, revision: str, precision: str) -> Checkpoint:
    """Find the very checkpoint that a result recorded, whatever has been published since."""
    source = name.removeprefix(UNTRAINED)
    if (note := environment.home() / _KNOWN_FOLDERS / digest(revision)).is_file():
        places = (source, note.read_text("utf-8"))
        source = next((place for place in places if Path(place).is_dir()), source)
    is_bare = not re.search(r"[/\\]", source)
    if (on_hub := _HUB_NAME.fullmatch(source)) and not Path(source).is_dir():
        source = f"{on_hub[1]}@{revision}"
    try:
        found = resolve(UNTRAINED + source if name.startswith(UNTRAINED) else source, precision)
    except LayerscopeError as error:
        if not is_bare:
            raise
        advice = f'If "{name}" is a folder, run Layerscope from the folder that holds it.'
        raise LayerscopeError(f"{error} {advice}") from None
    if found.revision != revision:
        raise LayerscopeError(
            f"The files in {found.source} have changed since this result was computed. Restore "
            "them, or run the analysis again."
        )
    return replace(found, asked_revision="")


def fetch(checkpoint: Checkpoint, name: str) -> Path | None:
    """Give the path of one of a checkpoint's files, downloaded if need be. None if it has none."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    if checkpoint.is_folder:
        return path if (path := Path(checkpoint.source, name)).is_file() else None
    if known := try_to_load_from_cache(checkpoint.source, name, revision=checkpoint.revision):
        return Path(known) if isinstance(known, str) else None
    try:
        return Path(hf_hub_download(checkpoint.source, name, revision=checkpoint.revision))
    except errors.EntryNotFoundError:
        return None


def _find(name: str) -> Checkpoint:
    if not name:
        raise LayerscopeError(f"No model is named. Give a folder, or a name such as {PRESETS[0]}.")
    path = Path(name).expanduser()
    if path.is_dir():
        return _from_folder(path.resolve())
    if path.is_file():
        raise LayerscopeError(f"{name} is a file. Give the model's folder, which has config.json.")
    if "@" in name and Path(name.rpartition("@")[0] or name).expanduser().is_dir():
        raise LayerscopeError(f'"{name}": a folder has no revisions. Leave out the @ and the rest.')
    if not (on_hub := _HUB_NAME.fullmatch(name)):
        raise LayerscopeError(
            f'The model "{name}" was not found: it is neither a folder nor a Hugging Face name '
            f"such as {PRESETS[0]}."
        )
    return _from_hub(on_hub[1], on_hub[2] or "")


def refuse_adapter(source: str, is_folder: bool) -> None:
    """If what failed to load is a PEFT adapter, say so, and how to make a model of it."""
    from huggingface_hub import errors, hf_hub_download

    with suppress(OSError, ValueError, AttributeError, errors.EntryNotFoundError):
        name = "adapter_config.json"
        file = Path(source, name) if is_folder else Path(hf_hub_download(source, name))
        raise adapter_error(source, json.loads(file.read_bytes()).get("base_model_name_or_path"))


def adapter_error(source: str, base: str | None = None) -> LayerscopeError:
    of_base = f' for "{base}"' if base else ""
    return LayerscopeError(
        f'"{source}" holds a PEFT adapter{of_base}, not a plain model. Merge it into its base '
        "model with peft's merge_and_unload, save that and the tokenizer with save_pretrained, "
        "and give the new folder."
    )


def _from_folder(folder: Path) -> Checkpoint:
    if not (folder / "config.json").is_file():
        refuse_adapter(str(folder), is_folder=True)
        raise LayerscopeError(
            f"{folder} has no config.json, so it is not a model. Give a folder written by "
            "save_pretrained, holding both the model and its tokenizer."
        )
    modules = sorted(folder.glob("[0-9]*_*/*"))  # Those of sentence-transformers.
    files = [
        file
        for file in [*sorted(folder.iterdir()), *modules]
        if file.is_file() and file.suffix in _MODEL_FILES and not _TRAINER_FILES.match(file.name)
    ]
    hashes = [_hash(file, file.stat().st_ctime_ns, file.stat().st_mtime_ns) for file in files]
    return Checkpoint(str(folder), digest(hashes)[:40], True)


@lru_cache(maxsize=1024)
def _hash(file: Path, *times_of_last_change: int) -> str:
    """A form looks at a model at every click, and a large one takes many seconds to read."""
    return file_digest(file)


def _from_hub(source: str, revision: str) -> Checkpoint:
    """Ask the hub for the revision's commit. Offline, take that of the downloaded copy."""
    from huggingface_hub import errors, hf_hub_download

    name = f"{source}@{revision}" if revision else source
    not_served = "the Hugging Face hub does not serve it" + (
        " at that revision" if revision else ""
    )
    try:
        config = Path(hf_hub_download(source, "config.json", revision=revision or None))
    except errors.RevisionNotFoundError:
        raise LayerscopeError(
            f'The model "{source}" has no revision "{revision}". After the @, give a branch, a '
            "tag or a commit."
        ) from None
    except errors.GatedRepoError:
        raise LayerscopeError(
            f'The model "{name}" is gated. Accept its terms on the Hugging Face hub, then sign in '
            "with: hf auth login"
        ) from None
    except errors.RemoteEntryNotFoundError:
        refuse_adapter(source, is_folder=False)
        raise LayerscopeError(
            f'"{name}" is on the Hugging Face hub, but has no config.json, so transformers cannot '
            "load it. Choose a copy of the model in the transformers format."
        ) from None
    except (errors.HfHubHTTPError, errors.HFValidationError):
        raise ModelNotFoundError(name, not_served) from None
    except errors.EntryNotFoundError as error:
        if isinstance(error.__cause__, errors.HfHubHTTPError):
            raise ModelNotFoundError(name, not_served) from None
        raise ModelNotFoundError(name, "the Hugging Face hub cannot be reached") from None
    return Checkpoint(source, config.parent.name, False, asked_revision=revision)
