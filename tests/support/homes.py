"""Filling a home folder without computing anything, and seeing what is in it."""

import json
import shutil

from core.jobs import records
from core.store import atomic, checkpoints, results, runs
from tests.release.observing import FIXTURES

LAYERS, OTHER_LAYERS = "layers-01b58a2c993c", "layers-79a0df9da396"
ATTENTION, SWEEP, ABLATION = "attention-46e5a5bcfca3", "depth-d675e35e61c6", "inside-bfdaa2b76b05"
_PLANNED = ("pair", "encoder", "decoder", "norm", "seed", "key", "parameters", "speed")


def released(home, identifier, release="dc01704", **changes):
    """Put in the home a result that a release stored, with `changes` to its manifest."""
    source = FIXTURES / release / "results" / identifier
    folder = shutil.copytree(source, home / "results" / identifier)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))
    return results.read_folder(folder)


def interrupted(home, study):
    """Put in the home what a killed job leaves. A sweep has finished one of its four models."""
    identifier, names = ATTENTION, [f"attention-{'1' * 24}"]
    if study == "depth":
        sweep = released(home, identifier := SWEEP)
        first, *others = sweep.manifest["cells"]
        waiting = [{name: cell[name] for name in _PLANNED} for cell in others]
        cells = [first, *(cell | {"status": "pending"} for cell in waiting)]
        results.write(home / "results", sweep.manifest | {"cells": cells}, sweep.read_all())
        names = [f"cell-{first['key']}", f"weights-{first['key']}", f"leg-{others[0]['key']}"]
    (job := home / "jobs" / "0123456789ab").mkdir(parents=True)
    request = {"study": study, "title": "Killed", "arguments": {}, "started": 0}
    atomic.write_json(job / records.REQUEST, request)
    atomic.write_json(job / records.PROCESS, {})
    outer = runs.job_note.set(job / records.TARGET)
    with runs.recording(identifier, []):
        for name in names:
            checkpoints.save(name, b"weights")
    runs.job_note.reset(outer)


def write(path, content=b"mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def contents(folder):
    """Every file under a folder, apart from locks, by its relative path."""
    files = (file for file in folder.rglob("*") if file.is_file() and "lock" not in file.name)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def size(folder):
    return sum(map(len, contents(folder).values()))
