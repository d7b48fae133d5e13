"""Tell from their names which files hold which split and language of a parallel text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...errors import LayerscopeError
from ..reading.decoding import TextFile
from ..reading.files import InputFile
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
    """The source and target files if `are_aligned`; otherwise the shards of one bilingual file."""

    files: list[InputFile]
    are_aligned: bool = False


@dataclass
class Found:
    """The files of each split that has any. `choices` are the names for the user to choose from."""

    splits: dict[str, SplitFiles] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    choices: tuple[str, ...] = ()
    is_directed: bool = False


@dataclass(frozen=True)
class _Side:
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
    for one, other in _matching(*_sides(siblings, source, target)):
        if file.name in (one.file.name, other.file.name):
            pair = SplitFiles([one.file, other.file], are_aligned=True)
            unused = [s.name for s in siblings if s not in pair.files and _split_of(s.name)[0]]
            return Found({"train": pair}, unused=unused, is_directed=one.naming == _ROLE)
    codes = {f".{source.lower()}": target, f".{target.lower()}": source}
    if file.suffix in codes and not _has_tabs(file):
        raise LayerscopeError(
            f"{file.name} has no file for {codes[file.suffix]} beside it. Put one there, with "
            "the same name but for the language's code."
        )
    return Found({"train": SplitFiles([file])})


def find_splits(
    listed: Sequence[InputFile], path: Path, source: str, target: str, chosen: Choices
) -> Found:
    """Find the splits in a folder or zip. Sub-folders count only if the folder has no text."""
    top = [file for file in listed if "/" not in file.name or not path.is_dir()]
    if any(not _ABOUT.match(file.plain_name) for file in top):
        try:
            return _find(top, path.name, source, target, chosen)
        except UnclearColumnsError:
            raise
        except LayerscopeError:
            if len(top) == len(listed):
                raise
    return _find(listed, path.name, source, target, chosen)


def _find(
    listed: Sequence[InputFile], name: str, source: str, target: str, chosen: Choices
) -> Found:
    found = Found()
    names = [file.name for file in listed]
    usable = [file for file in listed if not _ABOUT.match(file.plain_name)] or list(listed)
    if any(chosen.get(code) in names for code in (source, target)):
        if lacking := [code for code in (source, target) if chosen.get(code) not in names]:
            raise LayerscopeError(
                f"{name} has no file chosen for {lacking[0]}. Add --column {lacking[0]}=FILE, "
                f"with one of: {', '.join(names[:12])}."
            )
        picked = [listed[names.index(chosen[code])] for code in (source, target)]
        if picked[0] == picked[1]:
            raise LayerscopeError(
                f"{picked[0].name} is chosen for both languages. Choose two files."
            )
        found.splits["train"], found.choices = SplitFiles(picked, are_aligned=True), tuple(names)
    # Folders that all the files share, such as a zip's outer one, say nothing about any of them.
    outer = _shared_folder(names)
    for split in _SPLIT_WORDS:
        own = [file for file in usable if _split_of(file.name.removeprefix(outer))[0] == split]
        if split not in found.splits:
            _add_split(found, split, own, outer, source, target, name, names)
    if "train" not in found.splits:
        rest = [file for file in usable if not _split_of(file.name.removeprefix(outer))[0]]
        _add_whole_text(found, rest, outer, source, target, name, names)
    found.splits = {split: found.splits[split] for split in _SPLIT_WORDS if split in found.splits}
    used = {file.name for own in found.splits.values() for file in own.files}
    found.unused = [one for one in names if one not in used]
    return found


def _add_split(
    found: Found,
    split: str,
    files: Sequence[InputFile],
    outer: str,
    source: str,
    target: str,
    name: str,
    names: Sequence[str],
) -> None:
    """Choose among the files that are named for a split. If several would do, a note says which."""
    sources, targets = _sides(files, source, target, outer)
    pairs = _matching(sources, targets)
    if not pairs and len(sources) == len(targets) == 1 and sources[0].file != targets[0].file:
        pairs = [(sources[0], targets[0])]
    candidates = [SplitFiles([one.file, other.file], are_aligned=True) for one, other in pairs]
    candidates = candidates or _bilingual(files, source, target, outer)
    if not candidates:
        lone = [side for side in (*sources, *targets) if side.naming == _EXACT]
        # OpenNMT's test set often has no translations.
        if lone and not (split == "test" and source.lower() in _BY_ROLE[0]):
            raise _missing(name, f"{split}.{target if lone[0] in sources else source}", names)
        return
    best, *others = candidates
    found.splits[split] = best
    found.is_directed |= bool(pairs) and pairs[0][0].naming == _ROLE
    if others and not _IWSLT.search(best.files[0].name):
        found.notes.append(
            f"The {split} set is {' and '.join(file.name for file in best.files[:2])}. Not used: "
            f"{', '.join(other.files[0].name for other in others[:12])}. To use another, move "
            "these files away."
        )


def _add_whole_text(
    found: Found,
    files: Sequence[InputFile],
    outer: str,
    source: str,
    target: str,
    name: str,
    names: Sequence[str],
) -> None:
    """Take the training text from files that are named for no split."""
    pairs = _matching(*_sides(files, source, target, outer))
    pairs = [pair for pair in pairs if pair[0].naming == pairs[0][0].naming]
    candidates = [SplitFiles([one.file, other.file], are_aligned=True) for one, other in pairs]
    candidates = candidates or _bilingual(files, source, target, outer)
    if len(candidates) > 1:
        first, second = (one.files[0].name for one in candidates[:2])
        message = f"Both {first} and {second} could be the text. Give the path of the one to use."
        raise UnclearColumnsError(message, names, "files") if pairs else LayerscopeError(message)
    if candidates:
        found.splits["train"] = candidates[0]
        if pairs and pairs[0][0].naming != _EXACT:
            one, other = (side.file.name for side in pairs[0])
            found.notes.append(f"{one} is read as {source}, and {other} as {target}.")
            found.choices, found.is_directed = tuple(names), pairs[0][0].naming == _ROLE
    elif len(files) == 1 and not any(_sides(files, source, target, outer)):
        found.splits["train"] = SplitFiles(list(files))
    elif len(files) > 1:
        raise UnclearColumnsError(
            f"{_missing(name, f'train.{source}', names)} Or say which file is which, as in: "
            f'--column "{source}={files[0].name}" --column "{target}={files[1].name}"',
            [file.name for file in files],
            "files",
        )
    else:
        sources, _ = _sides(files, source, target, outer)
        raise _missing(name, f"train.{target if sources else source}", names)


def _missing(name: str, wanted: str, names: Sequence[str]) -> LayerscopeError:
    return LayerscopeError(
        f"{name} has no {wanted}; it holds {', '.join(names[:12]) or 'nothing'}. Give a file for "
        "each language, with the language's code in its name; or a table, or TMX."
    )


def _parts(name: str) -> list[str]:
    return re.split(r"[._/ -]", name.lower())


def _shared_folder(names: Sequence[str]) -> str:
    folder = names[0].rpartition("/")[0] if names else ""
    while folder and not all(name.startswith(f"{folder}/") for name in names):
        folder = folder.rpartition("/")[0]
    return f"{folder}/" if folder else ""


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


def _bilingual(
    files: Sequence[InputFile], source: str, target: str, outer: str
) -> list[SplitFiles]:
    """List the tables and TMX files, the plainest name first, with each one's shards together."""
    shards: dict[str, list[InputFile]] = {}
    for file in sorted(files, key=lambda file: (_split_of(file.name)[1], len(file.name))):
        is_table = file.suffix in (*_BILINGUAL, ".docx") or (
            file.suffix == ".txt" and _has_tabs(file)
        )
        if is_table and not _is_of_other_pair(
            file.name.removeprefix(outer).lower(), source, target
        ):
            shards.setdefault(_SHARD.sub("", file.name), []).append(file)
    return [SplitFiles(own) for own in shards.values()]


def _is_of_other_pair(name: str, source: str, target: str) -> bool:
    """Whether a name such as train.de-nl.de says that the file is for other languages."""
    wanted = {*languages.names(source), *languages.names(target)}
    pairs = re.findall(rf"{_STARTS}([a-z]{{2}})-([a-z]{{2}}){_ENDS}", name)
    known = (pair for pair in pairs if all(map(languages.is_code, pair)) and pair[0] != pair[1])
    return any(not wanted.issuperset(pair) for pair in known)


def _sides(
    files: Sequence[InputFile], source: str, target: str, outer: str = ""
) -> tuple[list[_Side], list[_Side]]:
    """List the files that are named for the source language, and those for the target."""
    found: tuple[list[_Side], list[_Side]] = ([], [])
    for file in files:
        folder = PurePosixPath(file.name.removeprefix(outer).lower()).parent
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


def _matching(sources: Sequence[_Side], targets: Sequence[_Side]) -> list[tuple[_Side, _Side]]:
    """Pair the files whose names differ only in the language, the best-named pair first."""
    pairs: dict[str, tuple[_Side, _Side]] = {}
    for one in sorted(sources, key=lambda side: side.rank):
        same = [other for other in targets if other.template == one.template]
        if same and one.template not in pairs:
            pairs[one.template] = one, min(same, key=lambda side: side.rank)
    return list(pairs.values())
