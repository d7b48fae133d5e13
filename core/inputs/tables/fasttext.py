"""fastText's format: a text on each line, with its labels written as __label__NAME."""

import re

from ..reading.decoding import TextFile

_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def is_fasttext(text: TextFile) -> bool:
    return bool(_LABEL.match(text.head))


def text_and_labels(line: str) -> tuple[str, list[str]]:
    return _LABEL.sub("", line).strip(), _LABEL.findall(line)
