"""The panel of text to copy into a paper."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.figures.figure import Figure
from core.studies import write_up
from core.studies.result import Result


def panel(
    result: Result[Any] | None, figures: Sequence[Figure], choices: Sequence[str], shown: object
) -> None:
    """Nothing is computed while it is folded. With no result, it has only the captions."""
    label = "Methods, captions and references" if result else "Captions"
    folded = st.expander(label, icon=":material/edit_note:", key="write-up", on_change="rerun")
    if not folded.open:
        return
    with folded:
        if result is None:
            _captions(figures)
            return
        methods = write_up.methods_of(result, shown)
        _to_copy("Methods", methods.paragraph)
        _captions([write_up.with_full_caption(result, figure, *choices) for figure in figures])
        if methods.references:
            _to_copy("References", methods.bibtex, height=240)
            name, mime = f"{result.id}-references.bib", "application/x-bibtex"
            st.download_button(
                "References as BibTeX", methods.bibtex, name, mime, on_click="ignore"
            )


def _captions(figures: Sequence[Figure]) -> None:
    for figure in figures:
        _to_copy(f"Caption: {figure.description}", figure.caption)


def _to_copy(heading: str, content: str, **layout: Any) -> None:
    with st.container(gap="xxsmall"):
        st.text(heading)
        st.code(content, language=None, wrap_lines=True, **layout)
