"""Filling a home folder without computing anything, and seeing what is in it."""

import json
import shutil
import tarfile

from core.store import results
from tests.release.observing import FIXTURES

LAYERS, OTHER_LAYERS = "layers-01b58a2c993c", "layers-79a0df9da396"
ATTENTION, SWEEP, ABLATION = "attention-46e5a5bcfca3", "depth-d675e35e61c6", "inside-bfdaa2b76b05"


def released(home, identifier, **changes):
    """Put in the home a result that release 0.1.0 stored, with `changes` to its manifest."""
    folder = shutil.copytree(FIXTURES / "dc01704" / "results" / identifier, home / "results" / identifier)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))
    return results.read_folder(folder)


def interrupted(home, study):
    """Put in the home what a job of release 0.1.0 left when it was killed."""
    with tarfile.open(FIXTURES / "jobs.tar.xz") as archive:
        for member in archive:
            if member.name.startswith(f"{study}/"):
                archive.extract(
                    member.replace(name=member.name.partition("/")[2]), home, filter="data"
                )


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
