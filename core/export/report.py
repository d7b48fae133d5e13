"""The report: one HTML file, with its figures drawn in. It has no script and fetches nothing."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from ..charts.figure import Figure
from ..store.results import StoredResult
from ..studies.registry import KINDS
from ..studies.view import Section

_STYLE = Path(__file__).with_name("report.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_RECORDED = ("input", "model", "settings", "architecture", "recipe", "versions")
_MOST_ROWS, _MOST_TOOLTIPS = 200, 2000


def page(stored: StoredResult, sections: Sequence[Section]) -> bytes:
    title, study = escape(stored.title), KINDS[stored.study].study.capitalize()
    links = (f'<a href="#part-{n}">{escape(s.title)}</a>' for n, s in enumerate(sections))
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE.read_text('utf-8')}</style></head><body>",
        f'<p class="kind">Layerscope report: the {study} study</p>',
        f'<h1>{title}</h1><nav>{" ".join(links)} <a href="#record">How it was made</a></nav>',
        *(f'<p class="note">{escape(note)}</p>' for note in stored.manifest["notes"]),
        *(part for number, section in enumerate(sections) for part in _section(section, number)),
        record(stored),
        "</body></html>",
    ]
    return "\n".join(parts).encode()


def _section(section: Section, number: int) -> Iterator[str]:
    yield f'<h2 id="part-{number}">{escape(section.title)}</h2>'
    yield from (f"<p>{escape(sentence)}</p>" for sentence in section.sentences)
    for at, figure in enumerate(section.figures):
        yield f"<figure>{_drawing(figure, f'figure-{number}-{at}-')}</figure>"
    if section.table is not None:
        yield _table(section.table)


def _drawing(figure: Figure, prefix: str) -> str:
    """Ids get a prefix, so that figures can share a page. A mark's values become its tooltip."""
    image = ElementTree.fromstring(figure.image("svg"))
    marks = [node for node in image.iter() if node.tag.endswith("}path") and node.get("aria-label")]
    for node in image.iter():
        node.tag = node.tag.rpartition("}")[2]
        if "id" in node.attrib:
            node.set("id", prefix + node.attrib["id"])
        for name in node.attrib.keys() & {"fill", "stroke", "clip-path"}:
            node.set(name, re.sub(r"^url\(#", f"url(#{prefix}", node.attrib[name]))
    for mark in marks:
        values = mark.attrib.pop("aria-label")
        del mark.attrib["role"], mark.attrib["aria-roledescription"]
        if len(marks) <= _MOST_TOOLTIPS:
            ElementTree.SubElement(mark, "title").text = values
    image.attrib |= {"role": "img", "aria-label": figure.description}
    return ElementTree.tostring(image, "unicode")


def _table(table: pd.DataFrame) -> str:
    shown = table.head(_MOST_ROWS).to_html(
        index=False, border=0, na_rep="–", float_format="{:,.2f}".format
    )
    more = len(table) - _MOST_ROWS
    return shown + (f"<p>And {more:,} more rows, in the CSV.</p>" if more > 0 else "")


def _plain(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def record(stored: StoredResult) -> str:
    """The command that repeats the run, and every setting."""
    manifest = stored.manifest
    groups = {"run": {key: manifest[key] for key in ("id", "created", "device", "seconds")}}
    groups |= {name: manifest[name] for name in _RECORDED if name in manifest}
    rows = (
        f"<dt>{name.capitalize()}</dt><dd>"
        + escape("; ".join(f"{k}: {_plain(v)}" for k, v in values.items() if v is not None))
        + "</dd>"
        for name, values in groups.items()
    )
    return (
        '<h2 id="record">How it was made</h2><p>This command repeats the run:</p>'
        f"<pre>{escape(manifest['command'])}</pre><dl>{''.join(rows)}</dl>"
    )
