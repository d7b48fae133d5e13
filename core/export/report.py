"""The report: one HTML file, with its figures drawn in. It has no script and fetches nothing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from ..store.stored import StoredResult
from ..studies.registry import STUDIES
from ..studies.view import View
from ..studies.write_up import Methods

_STYLE = Path(__file__).with_name("report.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MAX_ROWS, _MAX_TOOLTIPS = 200, 2000


def page(
    stored: StoredResult, views: Sequence[View], methods: Methods, svgs: Mapping[str, bytes]
) -> bytes:
    """`svgs` has the image of each of the views' figures, by its name."""
    title, command = escape(stored.title), STUDIES[stored.study].command
    notes = [*stored.outdated_notice, *stored.manifest["notes"]]
    links = (f'<a href="#part-{n}">{escape(view.title)}</a>' for n, view in enumerate(views))
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE.read_text('utf-8')}</style></head><body>",
        f'<p class="kind">Layerscope report: a result of <code>{command}</code></p>',
        f'<h1>{title}</h1><nav>{" ".join(links)} <a href="#record">Methods</a></nav>',
        *(f'<p class="note">{escape(note)}</p>' for note in notes),
        *(part for number, view in enumerate(views) for part in _section(view, number, svgs)),
        provenance(stored, methods),
        "</body></html>",
    ]
    return "\n".join(parts).encode()


def _section(view: View, number: int, svgs: Mapping[str, bytes]) -> Iterator[str]:
    yield f'<h2 id="part-{number}">{escape(view.title)}</h2>'
    yield from (f"<p>{escape(sentence)}</p>" for sentence in view.lead)
    for at, figure in enumerate(view.figures):
        image = _inline_svg(svgs[figure.name], figure.description, f"figure-{number}-{at}-")
        yield f"<figure>{image}<figcaption>{escape(figure.caption)}</figcaption></figure>"
    yield from (f'<p class="note">{escape(warning)}</p>' for warning in view.warnings)
    yield from (f"<p>{escape(note)}</p>" for note in view.notes)
    if view.table is not None:
        yield _table(view.table)


def _inline_svg(svg: bytes, description: str, prefix: str) -> str:
    """Give a figure tooltips. Its ids get a prefix, so figures can share a page."""
    image = ElementTree.fromstring(svg)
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
        if len(marks) <= _MAX_TOOLTIPS:
            ElementTree.SubElement(mark, "title").text = values
    image.attrib |= {"role": "img", "aria-label": description}
    return ElementTree.tostring(image, "unicode")


def _table(table: pd.DataFrame) -> str:
    shown = table.head(_MAX_ROWS).to_html(
        index=False, border=0, na_rep="–", float_format="{:,.2f}".format
    )
    more = len(table) - _MAX_ROWS
    return shown + (f"<p>And {more:,} more rows, in the CSV.</p>" if more > 0 else "")


def provenance(stored: StoredResult, methods: Methods) -> str:
    """The report's last section: the methods, the command that repeats the run, and references."""
    manifest = stored.manifest
    made = f"The result {stored.id} was computed on {manifest['created'][:10]}."
    parts = [
        f'<h2 id="record">Methods</h2><p>{escape(methods.paragraph)}</p>',
        f"<p>{escape(made)} This command repeats it:</p><pre>{escape(manifest['command'])}</pre>",
    ]
    if methods.references:
        listed = "".join(f"<li>{escape(str(one))}</li>" for one in methods.references)
        parts += [
            f"<h2>References</h2><ul>{listed}</ul>",
            f"<details><summary>BibTeX</summary><pre>{escape(methods.bibtex)}</pre></details>",
        ]
    return "".join(parts)
