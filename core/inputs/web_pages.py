"""Extract the running text of an HTML page."""

import re
from typing import Any

_SKIPPED = {"script", "style", "title", "nav", "footer", "noscript", "template", "svg"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "tt", "u", "wbr"),
}
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)", re.I | re.S)


class _Collector:
    """The target of lxml's parser."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._skipping = 0

    def start(self, tag: str, attributes: object) -> None:
        self._skipping += tag in _SKIPPED
        if tag not in _INLINE:
            self._parts.append("\n")

    def end(self, tag: str) -> None:
        self._skipping -= tag in _SKIPPED
        if tag not in _INLINE:
            self._parts.append("\n")

    def data(self, text: str) -> None:
        if not self._skipping:
            self._parts.append(text)

    def close(self) -> str:
        return "".join(self._parts)


def looks_like_html(text: str) -> bool:
    return bool(_HTML_START.match(text[:4096]))


def page_text(html: str) -> str:
    """Return the page's text, without scripts, styles, the title, navigation and the footer."""
    from lxml import etree

    target: Any = _Collector()
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(html.encode())
    return str(parser.close())
