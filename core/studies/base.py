"""The record that describes a study, and the steps that every run of one goes through."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from .. import environment
from ..hashing import digest
from ..models.hardware.failures import if_out_of_memory, recording_skipped_devices
from ..papers import AUTHORS
from ..progress import Progress, silent
from ..store import results, runs
from ..store.manifest import Input, provenance
from ..store.stored import StoredResult
from .result import Result
from .settings import Settings

_NO_MEMORY = "The GPU is out of memory. Choose the device cpu, or a smaller model."


@dataclass(frozen=True)
class Study:
    """A study's public names, and access to the modules of its folder.

    Every folder has the same modules, imported when they are first needed:
    - `settings` and `result`, each with a class named after the folder, as in `LayersSettings`;
    - `compute`, with `compute(settings, run) -> StoredResult`;
    - `sentences`, with `summary(result) -> list[str]`, which the command prints;
    - `views`, with `report(result) -> Iterable[View]` and `tables(result) -> dict`;
    - `methods`, with `paragraph(result, cite) -> Iterable[str]` and `data(result) -> str`;
    - optionally `claims`, with `claims(results) -> Iterable[Claim]`.
    """

    folder: str
    name: str  # Starts its results' ids, and is their `study` in JSON.
    paper: str  # A key of `papers.AUTHORS`: the section of the app that it belongs to.
    command: str

    def __post_init__(self) -> None:
        if self.paper not in AUTHORS:
            raise ValueError(f"A study's paper is one of {', '.join(AUTHORS)}, not {self.paper}.")

    def module(self, name: str) -> ModuleType:
        return import_module(f".{self.folder}.{name}", __package__)

    def has_module(self, name: str) -> bool:
        """Some modules are optional: `claims`, and those that `takeaways` calls."""
        return find_spec(f".{self.folder}.{name}", __package__) is not None

    @property
    def settings(self) -> type[Settings]:
        return getattr(self.module("settings"), f"{self.folder.capitalize()}Settings")

    @property
    def result(self) -> type[Result[Any]]:
        return getattr(self.module("result"), f"{self.folder.capitalize()}Result")

    def run(
        self, settings: Settings, progress: Progress = silent, keep: bool = True
    ) -> Result[Any]:
        """Compute the result of these settings, or open it if it exists.

        It is stored if it is one to `keep`, and otherwise stays in memory.
        """
        environment.require_writable("run an analysis")
        with (
            Run(self, settings, progress, keep) as run,
            if_out_of_memory(_NO_MEMORY),
            recording_skipped_devices(run.device_notes),
        ):
            return self.result(self.module("compute").compute(settings, run))

    def function(self, progress: Progress = silent, **settings: Any) -> Result[Any]:
        return self.run(self.settings(**settings), progress)


class Run(ExitStack):
    """One run of a study. Its `compute` reads the input, calls `find_stored`, and then `save`."""

    id: str

    def __init__(self, study: Study, settings: Settings, progress: Progress, keep: bool) -> None:
        super().__init__()
        self._store = results.save if keep else results.in_memory
        self.device_notes: list[str] = []
        self._study, self._settings, self._report = study, settings, progress
        self._started = time.monotonic()

    def progress(self, stage: str, done: int, total: int) -> None:
        runs.stop_if_deleted()
        self._report(stage, done, total)

    def find_stored(self, *identity: object) -> StoredResult | None:
        """Set the run's id, and return the stored result if there is nothing left to compute.

        `identity` is everything that decides what is stored: content and settings, never paths.
        """
        self._key = digest(self._study.name, *identity)
        self.id = results.result_id(self._study.name, self._key)
        stored = results.find_intact(self.id)
        if stored and not (self._settings.recompute or stored.pending or stored.outdated):
            return stored
        environment.require_room("results")
        self.enter_context(runs.recording(self.id, self._settings.arguments()))
        return None

    def save(
        self,
        settings: Settings,
        *,
        subject: str,
        source: Input,
        facts: Mapping[str, object],
        notes: Sequence[str],
        parts: results.Files,
        device: str,
    ) -> StoredResult:
        """Store the result. `settings` have full paths, so that its command runs from anywhere.

        `subject` starts the title, `source` records the input, and `facts` join the manifest.
        `notes` are caveats for the user, and are published: any that may quote the input belong in
        `source`. `parts` are the arrays and tables, by file name.
        """
        command = [self._study.command, *settings.arguments()]
        manifest = {
            "id": self.id,
            "key": self._key,
            "study": self._study.name,
            "title": settings.title(subject),
            "input": source,
            "settings": settings.method(),
            **facts,
            "notes": [
                *source.get("notes", []),
                *source.get("copies", []),
                *notes,
                *self.device_notes,
            ],
            **provenance(command, device, self._started),
        }
        runs.stop_if_deleted()
        return self._store(manifest, parts)
