"""Extract the running text of an HTML page, spaced as a browser shows it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

_SKIPPED = {"script", "style", "title", "nav", "footer", "noscript", "template", "svg"}
INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "tt", "u", "wbr"),
}
_GAPS = {"li": "\n", "tr": "\n", "td": " ", "th": " ", "img": " "}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)", re.I | re.S)
_UNSPOKEN_CLASS = re.compile(r"(?i)(?<!\S)(speaker|charname|stage([-_]?dir\w*)?|scenedesc)(?!\S)")
# MIT's Shakespeare has a numbered anchor around each speaker, and keeps these tags for directions.
_SPEECH_ANCHOR = re.compile(r"""(?i)<a name=["']?speech\d""")
_UNSPOKEN_TAGS = {"i", "h3", "table"}
# It also has [Aside] within lines, and half of a long speaker's name as a line in capitals.
_DIRECTION = re.compile(r"(?m)\[[^][\n]*\]|^[A-Z]{3}[A-Z .:']*$")
_Test = Callable[[str, Mapping[str, str]], bool]


class _Collector:
    """The target of lxml's parser."""

    def __init__(self, is_skipped: _Test) -> None:
        self._parts: list[str] = []
        self._is_skipped, self._skipping, self._preformatted = is_skipped, 0, 0
        self._gap = ""  # The space that is due before any more text.

    def _widen_gap(self, tag: str) -> None:
        if tag == "br":
            self._gap = self._gap.strip(" ") + "\n"
        elif tag not in INLINE:
            self._gap = max(
                self._gap, _GAPS.get(tag, "\n\n"), key=lambda gap: (gap.count("\n"), gap)
            )

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._skipping or tag in _SKIPPED or self._is_skipped(tag, attributes):
            self._skipping += 1
        self._preformatted += tag == "pre"
        self._widen_gap(tag)

    def end(self, tag: str) -> None:
        self._skipping = max(0, self._skipping - 1)
        self._preformatted -= tag == "pre"
        if tag != "br":
            self._widen_gap(tag)

    def data(self, text: str) -> None:
        """Outside <pre>, a run of spaces and line ends shows as one space, as in a browser."""
        if self._skipping:
            return
        shown = text if self._preformatted else _SPACES.sub(" ", text)
        words = shown if self._preformatted else shown.strip(" ")
        if words:
            self._parts += [self._gap or " " * (shown[0] != words[0]), words]
            self._gap = " " * (shown[-1] != words[-1])
        elif shown:
            self._gap = self._gap or " "

    def close(self) -> str:
        return "".join(self._parts)


def looks_like_html(text: str) -> bool:
    return bool(_HTML_START.match(text[:4096]))


def page_text(html: str, is_skipped: _Test = lambda tag, attributes: False) -> str:
    """Return the page's text, without scripts, styles, the title, navigation and the footer."""
    from lxml import etree

    target: Any = _Collector(is_skipped)
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(html.encode())
    return str(parser.close())


def spoken_text(html: str, left_out: set[str]) -> str:
    """A play's text without speakers' names and stage directions, whose tags join `left_out`."""
    has_anchors = bool(_SPEECH_ANCHOR.search(html))

    def is_unspoken(tag: str, attributes: Mapping[str, str]) -> bool:
        is_speaker = attributes.get("name", "").startswith("speech")
        found = has_anchors and (is_speaker or tag in _UNSPOKEN_TAGS)
        if found := found or bool(_UNSPOKEN_CLASS.search(attributes.get("class", ""))):
            left_out.add(tag)
        return found

    text = page_text(html, is_unspoken)
    return _DIRECTION.sub(" ", text) if has_anchors else text
