"""Restore parallel text that was split into subwords, escaped or tokenised.

BLEU is much higher on such text, so its scores could not be compared with published ones. The
rules are the same for every language, so the text does not depend on how a code is spelt.
"""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import regex

Pairs = list[tuple[str, str]]
_SAMPLE = 2000
_ENTITY = re.compile(r"&(?:apos|quot|amp|lt|gt|#\d{2,4}|#x[0-9a-fA-F]{2,4});")
_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fc\uff01-\uff60]"
_CJK_SPACE = regex.compile(rf"(?<={_CJK}) (?={_CJK})")
_CJK_PAIR = regex.compile(rf"{_CJK}(?= ?{_CJK})")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_TREEBANK = re.compile("|".join(rf"(?<!\S){mark}(?!\S)" for mark in _BRACKETS))
_DETOKENISE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" @([-,./])@ ", r"\1"),  # Moses: well @-@ known, 1 @,@ 000
        (r'" ([^"]*?) "', r'"\1"'),
        (r"„ ([^“”]*?) ([“”])", r"„\1\2"),
        (r"(?<![^\s(])“ ", "“"),
        (r" (?=[.,;:!?%…)\]}”]+(?:[\s\"“]|$))", ""),
        (r"(?<=[(\[{¿¡$£]) ", ""),
        (r"(?i)(?<=\w) (n['’]t|['’] ?(?:s|t|d|m|ll|re|ve))\b", lambda m: m[1].replace(" ", "")),
        (r"(?i)\b([cdjlmnst]|\w*qu|un|\w+ll|aujourd|quest) ?(['’]) (?=[aeiouyhàâèéêîôœ])", r"\1\2"),
    )
]


def _share(pattern: str | re.Pattern[str], lines: Sequence[str]) -> float:
    return sum(bool(re.search(pattern, line)) for line in lines) / len(lines)


def is_tokenised(lines: Sequence[str]) -> bool:
    """Whether nearly all full stops and commas stand apart. French does space ? and ! so."""
    text = "\n".join(lines)
    apart, joined = (len(re.findall(rf"{left}[.,](?!\S)", text)) for left in (" ", r"[^\s.]"))
    return apart >= max(1, len(lines) / 5) and apart > 4 * joined


def _is_escaped(lines: Sequence[str]) -> bool:
    """Plain text may have a stray &amp;, which is left. In tokenised text, any one counts."""
    share = _share(_ENTITY, lines)
    return share >= 0.02 or (share > 0 and is_tokenised(lines))


def _is_segmented(lines: Sequence[str]) -> bool:
    text = "\n".join(lines)
    return len(_CJK_SPACE.findall(text)) > max(len(lines) / 2, len(_CJK_PAIR.findall(text)) / 4)


def detokenise(line: str) -> str:
    line = _TREEBANK.sub(lambda match: _BRACKETS[match[0]], line)
    for pattern, replacement in _DETOKENISE:
        line = pattern.sub(replacement, line)
    return line


@dataclass(frozen=True)
class _Step:
    """A kind of preprocessing. If `everywhere`, finding it in one split undoes it in all."""

    note: str
    is_present: Callable[[Sequence[str]], bool]
    undo: Callable[[str], str]
    everywhere: bool = False


def _subwords(mark: str, sign: str, joint: str) -> _Step:
    return _Step(
        f"was split into subwords ({mark}), which are joined",
        lambda lines: _share(sign, lines) >= 0.05,
        partial(re.compile(joint).sub, ""),
        everywhere=True,
    )


_STEPS = (
    _Step(
        "had hyphens written as ##AT##-##AT##, which are restored",
        lambda lines: _share("##AT##", lines) > 0,
        partial(re.compile(r" ?##AT##(\S)##AT## ?").sub, r"\1"),
        everywhere=True,
    ),
    _subwords("@@", r"\S@@ \S", r"@@( |$)"),
    _subwords("##", r"\w ##\w", r" ##(?=\S)"),
    _subwords("￭", "￭", " ?￭ ?"),
    _Step(
        "was split into subwords (▁), which are joined",
        lambda lines: _share("^▁", lines) > 0.5,
        lambda line: line.replace(" ", "").replace("▁", " "),
    ),
    _Step(
        "had escapes such as &apos;, which are replaced by their characters",
        _is_escaped,
        partial(_ENTITY.sub, lambda match: html.unescape(match[0])),
        everywhere=True,
    ),
    _Step(
        "was already tokenised, and is detokenised as far as possible",
        is_tokenised,
        detokenise,
    ),
    _Step(
        "was already tokenised, and the spaces between its words are removed",
        _is_segmented,
        partial(_CJK_SPACE.sub, ""),
    ),
)


def restore(
    splits: Mapping[str, Pairs], source: str, target: str
) -> tuple[dict[str, Pairs], list[str]]:
    """Return the splits as plain text, and a note for each change. Plain text is left as it is."""
    restored, notes = dict(splits), []
    for step in _STEPS:
        changed = []
        for side, language in enumerate((source, target)):
            found = [name for name, own in restored.items() if step.is_present(_sample(own, side))]
            if found:
                changed.append(language)
            for name in splits if found and step.everywhere else found:
                restored[name] = [_undone(pair, side, step) for pair in restored[name]]
        if changed:
            notes.append(f"The {' and '.join(changed)} text {step.note}.")
    return restored, notes


def _sample(pairs: Pairs, side: int) -> list[str]:
    return [pair[side] for pair in pairs[:: max(1, len(pairs) // _SAMPLE)]]


def _undone(pair: tuple[str, str], side: int, step: _Step) -> tuple[str, str]:
    line = " ".join(step.undo(pair[side]).split()) or pair[side]
    return (pair[0], line) if side else (line, pair[1])
