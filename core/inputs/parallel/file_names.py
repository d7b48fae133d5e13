"""Tell from their names which files hold which split and language of a parallel text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...errors import LayerscopeError
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from ..reading.uploads import is_upload
from ..tables.columns import Choices, UnclearColumnsError
from ..tables.table import SUFFIXES
from . import languages

# The words that name each split, the most usual first.
_SPLIT_WORDS = {
    "train": ("train|training",),
    "dev": ("dev|val|valid|validation", "devel|development|newsdev|tune|tuning"),
    "test": ("test|tst", "testing|newstest|devtest"),
}
_IWSLT = re.compile(r"train\.tags|\.(dev|tst)2010\.")
_BY_ROLE = (("src", "source"), ("tgt", "trg", "target", "ref"))
_BILINGUAL = (*SUFFIXES, ".tmx")
_SHARD = re.compile(r"-\d+-of-\d+")
_ABOUT = re.compile(r"_|readme|licen[cs]e|citation|changelog|dataset_(info|dict)|state\.json")
_STARTS, _ENDS = r"(?<![^._/ -])", r"(?![^._/ -])"
_REGION = rf"[_-](?:xx|latn|cyrl|arab|han[st]|jpan|hang|deva|grek|{'|'.join(languages.REGIONS)})"
_EXACT, _OTHER_NAME, _ROLE = range(3)


@dataclass(frozen=True)
class SplitFiles:
    """The source and the target file, with how they name their languages.

    With no `naming`, they are the shards of one file that has both languages.
    """

    files: list[InputFile]
    naming: int | None = None

    @property
    def is_directed(self) -> bool:
        return self.naming == _ROLE


@dataclass
class Found:
    """The files of each split that has any. `choices` are the names for the user to choose from."""

    splits: dict[str, SplitFiles] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    choices: tuple[str, ...] = ()


class _Side(NamedTuple):
    """A file in one language. `template` is its name without the language; a lower `rank` wins."""

    file: InputFile
    template: str
    naming: int
    rank: tuple[int, ...]


def beside(path: Path, file: InputFile, source: str, target: str) -> Found:
    """Pair a file with the other language's file in its folder, or else take it as bilingual."""
    siblings = [
        InputFile.at(other, file.limit, encoding=file.encoding)
        for other in ([] if file.suffix in _BILINGUAL else sorted(path.parent.iterdir()))
        if other.is_file() and len(set(_parts(other.name)) ^ set(_parts(path.name))) <= 6
    ]
    for pair in _matching(*_sides(siblings, source, target)):
        if file.name in (one.name for one in pair.files):
            unused = [s.name for s in siblings if s not in pair.files and _split_of(s.name)[0]]
            return Found({"train": pair}, unused=unused)
    codes = {f".{source.lower()}": target, f".{target.lower()}": source}
    if file.suffix in codes and not _has_tabs(file):
        raise LayerscopeError(
            f"{file.name} has no file for {codes[file.suffix]} beside it. Add the other "
            "language's file, with the same name but for the language's code."
        )
    return Found({"train": SplitFiles([file])})


def find_splits(
    listed: Sequence[InputFile], path: Path, source: str, target: str, chosen: Choices
) -> Found:
    """Find the splits in a folder or zip. Sub-folders count only if the folder has no text."""
    name = "The upload" if path.is_dir() and is_upload(path) else path.name
    top = [file for file in listed if "/" not in file.name or not path.is_dir()]
    if len(top) < len(listed) and any(not _ABOUT.match(file.plain_name) for file in top):
        try:
            return _Folder(name, top, source, target).find(chosen)
        except UnclearColumnsError:
            raise
        except LayerscopeError:
            pass
    return _Folder(name, listed, source, target).find(chosen)


class _Folder:
    def __init__(self, name: str, files: Sequence[InputFile], source: str, target: str) -> None:
        # Folders that all the files share, such as a zip's outer one, say nothing of any of them.
        shared = commonprefix([file.name for file in files])  # noqa: RUF071
        self._outer = shared[: shared.rfind("/") + 1]
        self._files = [replace(file, name=file.name.removeprefix(self._outer)) for file in files]
        self._name, self._names = name, [file.name for file in self._files]
        self._codes, self._found = (source, target), Found()

    def find(self, chosen: Choices) -> Found:
        found, by_split = self._found, defaultdict(list)
        for file in [one for one in self._files if not _ABOUT.match(one.plain_name)] or self._files:
            by_split[_split_of(file.name)[0]].append(file)
        train = self._chosen(chosen) or self._named("train", by_split["train"])
        found.splits["train"] = train or self._whole_text(by_split[""])
        for split in ("dev", "test"):
            if own := self._named(split, by_split[split]):
                found.splits[split] = own
        used = {file.name for own in found.splits.values() for file in own.files}
        found.unused = [name for name in self._names if name not in used]
        return found

    def _chosen(self, chosen: Choices) -> SplitFiles | None:
        picked = {code: chosen.get(code, "").removeprefix(self._outer) for code in self._codes}
        lacking = [code for code, name in picked.items() if name not in self._names]
        if len(lacking) == len(picked):
            return None
        if lacking:
            raise LayerscopeError(
                f"{self._name} has no file chosen for {lacking[0]}. Choose one of: "
                f"{', '.join(self._names[:12])}.",
                columns={lacking[0]: "FILE"},
            )
        one, other = (self._files[self._names.index(picked[code])] for code in self._codes)
        if one is other:
            raise LayerscopeError(f"{one.name} is chosen for both languages. Choose two files.")
        self._found.choices = tuple(self._names)
        return SplitFiles([one, other], _EXACT)

    def _named(self, split: str, files: Sequence[InputFile]) -> SplitFiles | None:
        """Choose among the files that are named for a split. Of several, a note says which."""
        (source, target), (sources, targets) = self._codes, _sides(files, *self._codes)
        pairs = _matching(sources, targets)
        if not pairs and len(sources) == len(targets) == 1:
            pairs = [SplitFiles([sources[0].file, targets[0].file], sources[0].naming)]
        if not (candidates := pairs or _bilingual(files, source, target)):
            lone = [side for side in (*sources, *targets) if side.naming == _EXACT]
            # OpenNMT's test set often has no translations.
            if lone and not (split == "test" and source.lower() in _BY_ROLE[0]):
                raise self._missing(f"{split}.{target if lone[0] in sources else source}")
            return None
        best, *others = candidates
        if others and not _IWSLT.search(best.files[0].name):
            self._found.notes.append(
                f"The {split} set is {' and '.join(file.name for file in best.files[:2])}. Not "
                f"used: {', '.join(other.files[0].name for other in others[:12])}. To use another, "
                "move these files away."
            )
        return best

    def _whole_text(self, files: Sequence[InputFile]) -> SplitFiles:
        """Take the training text from files that are named for no split."""
        (source, target), (sources, targets) = self._codes, _sides(files, *self._codes)
        pairs = _matching(sources, targets)
        pairs = [pair for pair in pairs if pair.naming == pairs[0].naming]
        candidates = pairs or _bilingual(files, source, target)
        if len(candidates) > 1:
            first, second = (one.files[0].name for one in candidates[:2])
            message = f"Both {first} and {second} could be the text. Give the path of one."
            raise (
                UnclearColumnsError(message, self._names, "files")
                if pairs
                else LayerscopeError(message)
            )
        if pairs and pairs[0].naming != _EXACT:
            one, other = (file.name for file in pairs[0].files)
            self._found.notes.append(f"{one} is read as {source}, and {other} as {target}.")
            self._found.choices = tuple(self._names)
        if candidates:
            return candidates[0]
        if len(files) > 1:
            raise UnclearColumnsError(
                f"{self._missing(f'train.{source}')} Or say which file is which.",
                [file.name for file in files],
                "files",
                columns={source: files[0].name, target: files[1].name},
            )
        if not files or sources or targets:
            raise self._missing(f"train.{target if sources else source}")
        return SplitFiles(list(files))

    def _missing(self, wanted: str) -> LayerscopeError:
        return LayerscopeError(
            f"{self._name} has no {wanted}; it holds {', '.join(self._names[:12]) or 'nothing'}. "
            "Give a file for each language, with its code in the name; or a table, or TMX."
        )


def _parts(name: str) -> list[str]:
    return re.split(r"[._/ -]", name.lower())


def _split_of(name: str) -> tuple[str, int]:
    """Return the last split that a name mentions, and how unusual the word for it is."""
    for part in reversed(_parts(name)):
        for split, groups in _SPLIT_WORDS.items():
            for rarity, words in enumerate(groups):
                if re.fullmatch(rf"({words})(\d.*|set|data)?", part):
                    return split, rarity
    return "", 0


def _has_tabs(file: InputFile) -> bool:
    """Whether a text file has a tab on nearly every one of its first lines."""
    try:
        lines = [line for line in TextFile(file).head.splitlines()[:50] if line.strip()]
    except LayerscopeError:
        return False
    return sum("\t" in line.strip() for line in lines) > 0.8 * len(lines)


def _bilingual(files: Sequence[InputFile], source: str, target: str) -> list[SplitFiles]:
    """List the tables and TMX files, the plainest name first, with each one's shards together."""
    shards: dict[str, list[InputFile]] = {}
    for file in sorted(files, key=lambda file: (_split_of(file.name)[1], len(file.name))):
        is_table = file.suffix in (*_BILINGUAL, ".docx") or (
            file.suffix == ".txt" and _has_tabs(file)
        )
        if is_table and not _is_of_other_pair(file.name.lower(), source, target):
            shards.setdefault(_SHARD.sub("", file.name), []).append(file)
    return [SplitFiles(own) for own in shards.values()]


def _is_of_other_pair(name: str, source: str, target: str) -> bool:
    """Whether a name such as train.de-nl.de says that the file is for other languages."""
    wanted = {*languages.names(source), *languages.names(target)}
    pairs = re.findall(rf"{_STARTS}([a-z]{{2}})-([a-z]{{2}}){_ENDS}", name)
    known = (pair for pair in pairs if all(map(languages.is_code, pair)) and pair[0] != pair[1])
    return any(not wanted.issuperset(pair) for pair in known)


def _sides(files: Sequence[InputFile], source: str, target: str) -> tuple[list[_Side], list[_Side]]:
    """List the files that are named for the source language, and those for the target."""
    found: tuple[list[_Side], list[_Side]] = ([], [])
    for file in files:
        folder = PurePosixPath(file.name.lower()).parent
        name = (folder / file.plain_name.removesuffix(".txt")).as_posix()
        if file.suffix in _BILINGUAL or _is_of_other_pair(name, source, target):
            continue
        # Take the language that is named last: train.de-en.de is German.
        mentions = sorted(_mentions(name, (source, target)), key=lambda m: (m[0] == _ROLE, -m[1]))
        if mentions:
            naming, end, start, side = mentions[0]
            later = _parts(name[end:])
            if any(map(languages.is_code, later)) or (naming != _EXACT and _has_tabs(file)):
                continue
            template = re.sub(rf"{_STARTS}(src|ref){_ENDS}", "", f"{name[:start]}*{name[end:]}")
            is_bare = bool(re.fullmatch(r"[a-z]+\.\*", template))
            is_reversed = f"{target}-{source}".lower() in name
            rank = (naming, _split_of(name)[1], not is_bare, not _IWSLT.search(name), is_reversed)
            found[side].append(_Side(file, template, naming, (*rank, end < len(name), len(name))))
    return found


def _mentions(name: str, codes: tuple[str, str]) -> Iterator[tuple[int, int, int, int]]:
    """Find each language in a name: how it is named, its end, its start, and its side."""
    for side, code in enumerate(codes):
        namings = ([code.lower()], languages.names(code), _BY_ROLE[side])
        for naming, words in enumerate(namings):
            if naming == _OTHER_NAME:  # With codes such as zh and zho, each is only itself.
                words = [word for word in words if word != codes[1 - side].lower()]
            word = "|".join(map(re.escape, words))
            for match in re.finditer(rf"{_STARTS}({word})(?:{_REGION}|_\1)?{_ENDS}", name):
                yield naming, match.end(), match.start(), side


def _matching(sources: Sequence[_Side], targets: Sequence[_Side]) -> list[SplitFiles]:
    """Pair the files whose names differ only in the language, the best-named pair first."""
    pairs: dict[str, SplitFiles] = {}
    for one in sorted(sources, key=lambda side: side.rank):
        if same := [other for other in targets if other.template == one.template]:
            other = min(same, key=lambda side: side.rank)
            pairs.setdefault(one.template, SplitFiles([one.file, other.file], one.naming))
    return list(pairs.values())
