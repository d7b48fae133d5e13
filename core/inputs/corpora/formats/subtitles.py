"""Read the spoken lines of subtitles: SubRip, WebVTT and SubStation Alpha."""

import html
import re
from collections.abc import Iterator, Sequence

from ....errors import LayerscopeError
from ...reading.decoding import TextFile
from ...text.documents import Document, as_saved

_FORMATS = {".srt": "srt", ".vtt": "vtt", ".ass": "ass", ".ssa": "ssa"}
_FIRST_CUE = re.compile(r"(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+\s*-->")
# pysubs2 takes these for speech: comments and styles, a cue's name, and the times of single words.
_NOT_SPEECH = re.compile(
    r"(?<=\n\n)(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?<=\n\n)(?!.*-->).+\n(?=.*-->)|<\d[\d:.]*>"
)
# It also takes a number on a cue's last line for the next cue's. An empty tag prevents that.
_LAST_NUMBER = re.compile(r"(?<=[^\n]\n)\d+(?=\n\n|\n?\Z)")
_SOUND = re.compile(r"[-\s♪♫]*(?:\[[^][]*\][\s♪♫]*)*")
_PAUSE_MS = 100


def format_of(text: TextFile) -> str | None:
    """The format's name in pysubs2, or None if the file is not subtitles."""
    if text.head.startswith("WEBVTT"):
        return "vtt"
    return "srt" if _FIRST_CUE.match(text.head) else _FORMATS.get(text.file.suffix)


def documents(name: str, content: str, subtitle_format: str) -> Iterator[Document]:
    import pysubs2

    content = "\n".join(line.strip() for line in as_saved(content).split("\n"))
    prepared = _LAST_NUMBER.sub(r"\g<0>{}", _NOT_SPEECH.sub("", content))
    try:
        cues = pysubs2.SSAFile.from_string(prepared, subtitle_format).events
    except (pysubs2.Pysubs2Error, ValueError, LookupError):
        cues = []
    if not cues and content.strip():
        raise LayerscopeError(
            f"{name} has no subtitle that can be read. Each needs its times, as in "
            "00:00:01,000 --> 00:00:02,500. If the file is plain text, name it .txt."
        )
    spoken: list[str] = []
    shown, end = list[str](), 0
    for cue in (cue for cue in cues if cue.is_text):
        lines = [line.strip() for line in html.unescape(cue.plaintext).split("\n")]
        lines = [line for line in lines if not _SOUND.fullmatch(line)]
        is_said_again = lines == shown and cue.start > end + _PAUSE_MS
        spoken += lines if is_said_again else lines[_rolled(shown, lines) :]
        shown, end = lines, cue.end
    yield Document.of(name, "\n".join(spoken))


def _rolled(shown: Sequence[str], lines: Sequence[str]) -> int:
    """Count a cue's first lines that are the last of the one before, as in rolling captions."""
    sizes = range(min(len(shown), len(lines)), 0, -1)
    return next((n for n in sizes if shown[-n] == lines[0] and shown[-n:] == lines[:n]), 0)
