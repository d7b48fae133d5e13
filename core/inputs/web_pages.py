"""Extract the running text of an HTML page."""

import re
from html.parser import HTMLParser

_SKIPPED = {"script", "style", "title", "nav", "footer", "noscript", "template", "svg"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "tt", "u", "wbr"),
}
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)", re.I | re.S)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._skipping: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _SKIPPED:
            self._skipping.append(tag)
        if tag not in _INLINE:
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._skipping:
            del self._skipping[self._skipping.index(tag) :]
        if tag not in _INLINE:
            self.parts.append("\n")

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Treat any <![...> as a comment, as browsers do. Some Python versions raise an error."""
        return self.parse_bogus_comment(i)

    def handle_data(self, data: str) -> None:
        if not self._skipping:
            self.parts.append(data)


def looks_like_html(text: str) -> bool:
    return bool(_HTML_START.match(text[:4096]))


def page_text(html: str) -> str:
    """Return the page's text, without scripts, styles, the title, navigation and the footer."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return "".join(reader.parts)
