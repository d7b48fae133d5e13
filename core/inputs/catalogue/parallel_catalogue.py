"""Load parallel text by its catalogue name, or from the user's files."""

import shutil
import tarfile
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from ... import environment
from ...errors import LayerscopeError
from ...progress import Progress, silent
from ...store import atomic
from ..parallel.splits import ParallelText, read_parallel
from ..tables.columns import Choices
from . import downloads
from .downloads import SourceFile


@dataclass(frozen=True)
class ParallelEntry:
    """A named parallel text. `sources` are a file for each split and language, or one archive."""

    name: str
    description: str
    credit: str
    languages: list[str]
    pairs: list[str]
    sources: tuple[SourceFile, ...]


@cache
def entries() -> dict[str, ParallelEntry]:
    listed = tomllib.loads((environment.DATA / "parallel.toml").read_text("utf-8"))
    return {
        name: ParallelEntry(name, **entry | {"sources": downloads.source_files(entry["sources"])})
        for name, entry in listed.items()
    }


def entry_for(data: str | Path) -> ParallelEntry | None:
    """Look up a catalogue name. A path such as `./multi30k` means a folder, and gives None."""
    return entries().get(data) if isinstance(data, str) else None


def load_parallel(
    data: str | Path,
    source: str,
    target: str,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
) -> ParallelText:
    if (entry := entry_for(data)) is None:
        if not data or not Path(data).expanduser().exists():
            raise LayerscopeError(
                f'"{data}": there is no such file or folder. Give the path of parallel text, or a '
                f"catalogue name: {', '.join(entries())}."
            )
        return read_parallel(Path(data).expanduser(), source, target, columns, encoding)
    if missing := [code for code in (source, target) if code not in entry.languages]:
        raise LayerscopeError(
            f'{entry.name} has no "{missing[0]}". Choose from: {", ".join(entry.languages)}.'
        )
    files = downloads.fetch_all(entry.sources, progress)
    folder = _unpacked(files[0], source, target) if len(files) == 1 else files[0].parent
    return replace(read_parallel(folder, source, target), name=entry.name)


def _unpacked(archive: Path, source: str, target: str) -> Path:
    """Extract one language pair's files from an IWSLT archive into a flat folder."""
    folder = environment.writable_folder("parallel") / f"{archive.stem}-{source}-{target}"
    if not folder.is_dir():
        with atomic.write_folder(folder) as draft, tarfile.open(archive) as members:
            for member in members:
                name = PurePosixPath(member.name).name
                wanted = f".{source}-{target}." in name and not name.startswith(".")
                if wanted and (content := members.extractfile(member)):
                    with (draft / name).open("wb") as file:
                        shutil.copyfileobj(content, file)
    return folder
