"""Text that may hold users' words. Streamlit's own elements would read it as Markdown."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

from core.figures import palette

_LINE = 160  # More characters than fit on one side of a concordance's word.


def literal(label: str) -> str:
    """Escape a label for an element that reads it as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", label)


def lead(sentence: str) -> None:
    st.html(f'<div class="ls-lead">{escape(sentence)}</div>')


def small(*lines: str) -> None:
    if lines:
        st.html("".join(f'<div class="ls-small">{escape(line)}</div>' for line in lines))


def credit(title: str) -> None:
    """Name the result in a corner of a presentation, which has no sidebar."""
    st.container(key="credit").html(f'<div class="ls-small">{escape(title)}</div>')


def callout(message: str, kind: Literal["info", "warning", "error"]) -> None:
    role = "status" if kind == "info" else "alert"
    st.html(f'<div class="ls-callout ls-{kind}" role="{role}">{escape(message)}</div>')


def chips(named_colours: Iterable[tuple[str, str]]) -> None:
    st.html(
        "".join(
            f'<span class="ls-chip" style="background:{colour};color:{palette.text_on(colour)}">'
            f"{escape(name)}</span>"
            for name, colour in named_colours
        )
    )


def sentence(context: str, start: int, end: int, note: str, reach: int = 220) -> None:
    """A text with one word marked, or none, cut to `reach` characters on either side."""
    before = ("…" if start > reach else "") + context[max(0, start - reach) : start]
    after = context[end : end + reach] + ("…" if len(context) > end + reach else "")
    marked = f"<mark>{escape(context[start:end])}</mark>" if end > start else ""
    st.html(
        f'<div class="ls-sentence" dir="auto">{escape(before)}{marked}{escape(after)}'
        f'<div class="ls-small">{escape(note)}</div></div>'
    )


def concordance(lines: Iterable[Sequence[str]]) -> None:
    """Each passage is: before, a word, between, a word, after, and its source.

    It takes one line, aligned on the first word, and opens in full when it is clicked.
    """
    marked = "<mark>{}</mark>{}<mark>{}</mark>{}"
    rows = []
    for *parts, source in lines:
        before, *rest, after = (re.sub(r"\s+", " ", part) for part in parts)
        left, right = escape(before[-_LINE:]), marked.format(*map(escape, [*rest, after[:_LINE]]))
        passage = escape(parts[0]) + marked.format(*map(escape, parts[1:]))
        rows.append(
            f'<details><summary dir="auto"><span><span>{left}</span></span><span>{right}</span>'
            f'<small>{escape(source)}</small></summary><p dir="auto">{passage}</p>'
            f"<small>{escape(source)}</small></details>"
        )
    st.html(f'<div class="ls-concordance">{"".join(rows).replace("<mark></mark>", "")}</div>')


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table whose cells wrap, where a data frame would cut them off."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    cells = ("".join(f'<td dir="auto">{escape(cell)}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    st.html(f'<table class="ls-table"><tr>{head}</tr>{body}</table>')


def verdict(name: str, count: int | None = None) -> str:
    """Return the HTML of a verdict's badge, whose class gives its colour."""
    shown = escape(name if count is None else f"{name}: {count}")
    return f'<span class="ls-verdict ls-{escape(name.replace(" ", "-"))}">{shown}</span>'


def claim(cells: Sequence[str], judged: str | None) -> None:
    """A row of the Findings screen; without a verdict, its column headings."""
    row = "".join(f"<div>{escape(cell)}</div>" for cell in cells)
    kind, badge = ("ls-claim", verdict(judged)) if judged else ("ls-claim ls-section", "Verdict")
    st.html(f'<div class="{kind}">{row}<div>{badge}</div></div>')
