"""Phrases that the methods paragraphs of several studies share."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from .. import __version__
from ..inputs.corpora.vocabulary import LANGUAGES
from ..models.loading.checkpoints import UNTRAINED, short_name
from ..models.options import precision_notes
from ..references import Citations
from ..store.manifest import Manifest
from ..wording import counted
from .corpus_settings import CorpusSettings
from .settings import Settings

_LIBRARIES = {"torch": "PyTorch", "transformers": "Transformers"}


def listed(parts: Iterable[object]) -> str:
    """As in "a, b and c"."""
    *others, last = map(str, parts)
    return f"{', '.join(others)} and {last}" if others else last


def model(facts: Mapping[str, Any]) -> str:
    """A pretrained model and its revision. One from a folder is named without its path."""
    name = facts["name"].removeprefix(UNTRAINED)
    is_folder = PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute()
    name, version = (short_name(name), "hash") if is_folder else (name.split("@")[0], "revision")
    named = f"{name} ({version} {facts['revision'][:12]})"
    is_untrained = facts["name"].startswith(UNTRAINED)
    return f"the architecture of {named} with random weights" if is_untrained else named


def precision(manifest: Manifest) -> str:
    """The precision in which a pretrained model ran, which may not be the one asked for."""
    (note,) = precision_notes("bfloat16", "bfloat16")
    return "bfloat16" if any(note in own for own in manifest["notes"]) else "float32"


def corpus(manifest: Manifest) -> str:
    source = manifest["input"]
    size = f"{counted(source['tokens'], 'token')} in {counted(source['documents'], 'document')}"
    return f"{source['name']} ({size})"


def preparation(settings: Settings, cite: Citations) -> Iterator[str]:
    """What counted as a word of a corpus. The settings are a result's `repeat_settings`."""
    assert isinstance(settings, CorpusSettings)
    if settings.spoken_only:
        yield "Speakers' names, stage directions and headings were left out, where marked up."
    tokens = "the corpus's lemmas" if settings.lemmas else "words and punctuation marks"
    if settings.lemmatise:
        language = LANGUAGES[settings.language_for("Lemmatising")]
        tokens += f", lemmatised as {language} by simplemma {cite('simplemma')}"
    yield f"Tokens were {tokens}, {'in lower case' if settings.fold_case else 'with case kept'}."


def credit(entry: Any, cite: Citations) -> Iterator[str]:
    """Describe and credit an entry of any catalogue. The user's own data has none."""
    if entry:
        work = f" {cite('semcor')}" if "SemCor" in entry.credit else ""
        yield f"Source of {entry.name}: {entry.description}{work}. {entry.credit}"


def skipped(manifest: Manifest, reader: str) -> str:
    if not (count := len(manifest["skipped"])):
        return "No row was skipped."
    return f"We skipped {counted(count, 'row')} that Layerscope or {reader} could not read."


def software(manifest: Manifest) -> str:
    """Some statistics are computed when a result is read, so a later version is named too."""
    versions = manifest["versions"]
    libraries = [f"{name} {versions[key]}" for key, name in _LIBRARIES.items() if key in versions]
    used = listed([f"Layerscope {versions['layerscope']}", *libraries])
    later = f"; Layerscope {__version__} summarised and drew the result"
    device = "a CPU" if manifest["device"] == "cpu" else f"a GPU ({manifest['device']})"
    return (
        f"The run used {used}, on {device}{later if versions['layerscope'] != __version__ else ''}."
    )
