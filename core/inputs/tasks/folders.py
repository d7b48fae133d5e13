"""Reading labelled texts from a folder or a zip for each class, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...errors import LayerscopeError
from ..items.item_set import MAX_BYTES, ItemSet
from ..items.texts import from_table
from ..reading.decoding import TextFile
from ..reading.files import InputFile, list_files
from ..tables.table import Row, Table

_SUFFIXES = (".txt", ".text", ".md", ".eml", "")


def read_classes(path: Path, encoding: str | None, seed: int) -> ItemSet:
    """A file's class is the folder or the zip that holds it."""

    def labelled() -> Iterator[tuple[str, InputFile]]:
        zips = sorted(path.glob("*.zip")) if path.is_dir() else []
        for source in zips if len(zips) > 1 else [path]:
            with list_files(source, MAX_BYTES, encoding) as files:
                for file in files:
                    label = source.stem if len(zips) > 1 else PurePosixPath(file.name).parent.name
                    if label and (file.suffix in _SUFFIXES or file.suffix[1:].isdecimal()):
                        yield label, file

    def rows() -> Iterator[Row]:
        number = 0
        for number, (label, file) in enumerate(labelled(), start=1):
            cells = {"text": TextFile(file).read(MAX_BYTES), "label": label}
            yield Row(number, cells, {"file": file.name})
        if not number:
            raise LayerscopeError(
                f"{path.name} has no folder of .txt files for each class, and is not a BEIR "
                "folder. "
                "Give one of those, or a table."
            )

    used = {"text": "each file", "label": "its folder"}
    return from_table(path.name, Table("a folder for each class", rows(), [], used), {}, seed)
