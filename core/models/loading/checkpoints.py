"""Resolving a model's name or folder to an exact checkpoint, without loading it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest, file_digest
from ...store import atomic
from . import hub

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
_HUB_ADDRESS = re.compile(
    r"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/([^/?#]+(?:/(?!tree/)[^/?#]+)?)"
    r"(?:/(?:tree|blob|resolve|commit)/([^/?#]+))?.*"
)
ADAPTER_FILE = "adapter_config.json"
_KNOWN_FOLDERS = "model-folders"
_MODEL_FILES = {".json", ".safetensors", ".bin", ".txt", ".model", ".spm", ".codes", ".jinja"}
_TRAINER_FILES = re.compile(r"train|optimizer|scheduler|rng_state|(all|eval)_results")


@dataclass(frozen=True)
class Checkpoint:
    """`source` is a hub name or a folder; `revision` is the commit, or a hash of the files.

    `asked_revision` is the branch, tag or commit written after an @, if any. The weights are to be
    run in `precision`. A PEFT adapter has a `base`, which supplies every file that it lacks.
    """

    source: str
    revision: str
    is_folder: bool
    is_untrained: bool = False
    asked_revision: str = ""
    precision: str = "float32"
    base: "Checkpoint | None" = None

    @property
    def name(self) -> str:
        """The name from which `resolve` finds this checkpoint again."""
        name = f"{self.source}@{self.asked_revision}" if self.asked_revision else self.source
        return UNTRAINED + name if self.is_untrained else name

    @property
    def identity(self) -> str:
        """What identifies the weights in cache keys and result ids, wherever they are kept."""
        revision = f"{self.revision}+{self.base.revision}" if self.base else self.revision
        return f"{UNTRAINED if self.is_untrained else ''}{revision}:{self.precision}"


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
    if address := _HUB_ADDRESS.fullmatch(name):
        return _from_hub(address[1], "" if address[2] in (None, "main") else unquote(address[2]))
    if not (on_hub := _HUB_NAME.fullmatch(name)):
        raise LayerscopeError(
            f'The model "{name}" was not found: it is neither a folder nor a Hugging Face name '
            f"such as {PRESETS[0]}."
        )
    return _from_hub(on_hub[1], on_hub[2] or "")


def _base_of(source: str, config: Path) -> Checkpoint:
    """The model that an adapter's configuration names."""
    try:
        settings = json.loads(config.read_bytes())
        name, revision = settings["base_model_name_or_path"].strip(), settings.get("revision")
    except (ValueError, LookupError, AttributeError, TypeError):
        name = revision = ""
    advice = f"Correct base_model_name_or_path in its {ADAPTER_FILE}."
    if not name or name == source or Path(name).resolve() == config.parent:
        raise LayerscopeError(f'The PEFT adapter "{source}" names no base model. {advice}')
    try:
        return _find(f"{name}@{revision}" if revision and not Path(name).is_dir() else name)
    except (LayerscopeError, RecursionError) as error:
        cause = f'"{source}" is a PEFT adapter for "{name}", which cannot be read.'
        raise LayerscopeError(f"{cause} {error} {advice}") from None


def _from_folder(folder: Path) -> Checkpoint:
    base, has_weights = (
        None,
        any(folder.glob("model*.safetensors")) or any(folder.glob("pytorch_*")),
    )
    if (folder / ADAPTER_FILE).is_file() and not has_weights:
        base = _base_of(str(folder), folder / ADAPTER_FILE)
    elif not any(folder.glob("config.json")) and not any(folder.glob("0_*/config.json")):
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
    hashes += [base.revision] if base else []
    return Checkpoint(str(folder), digest(hashes)[:40], True, base=base)


@lru_cache(maxsize=1024)
def _hash(file: Path, *times_of_last_change: int) -> str:
    """A form looks at a model at every click, and a large one takes many seconds to read."""
    return file_digest(file)


def _from_hub(source: str, revision: str) -> Checkpoint:
    """A name with no owner may be one of the hub's oldest, or one of sentence-transformers' own."""
    try:
        return _at_revision(source, revision)
    except hub.ModelNotFoundError:
        owners = [name for name in PRESETS if name.endswith(f"/{source}")]
        if "/" not in source:
            with suppress(hub.ModelNotFoundError):
                return _at_revision(next(iter(owners), f"sentence-transformers/{source}"), revision)
        raise


def _at_revision(source: str, revision: str) -> Checkpoint:
    """Ask the hub for the revision's commit. Offline, take that of the downloaded copy."""
    name = f"{source}@{revision}" if revision else source
    try:
        config = hub.download(source, "config.json", revision)
    except hub.NetworkError as error:
        if error.status:
            raise
        raise hub.ModelNotFoundError(name, "the Hugging Face hub cannot be reached") from None
    except hub.NoSuchFileError as error:
        with suppress(hub.NoSuchFileError):
            adapter = hub.download(source, ADAPTER_FILE, revision)
            base = _base_of(source, adapter)
            return Checkpoint(source, adapter.parent.name, False, False, revision, base=base)
        if not error.is_certain:
            raise hub.ModelNotFoundError(name, "the Hugging Face hub does not serve it") from None
        raise LayerscopeError(
            f'"{name}" is on the Hugging Face hub, but has no config.json, so transformers cannot '
            "load it. Choose a copy of the model in the transformers format."
        ) from None
    return Checkpoint(source, config.parent.name, False, asked_revision=revision)
