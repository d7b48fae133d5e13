"""What a paper needs of any result: its methods paragraph, captions and references."""

from dataclasses import dataclass
from typing import Any

from ..figures.figure import Figure
from ..references import Citations, Reference
from . import phrases
from .registry import STUDIES
from .result import Result


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[Reference]

    @property
    def bibtex(self) -> str:
        return "\n".join(f"{reference.bibtex}\n" for reference in self.references)


def methods_of(result: Result[Any], shown: object = None) -> Methods:
    """`shown` is a screen's choices, of the type that the study's `paragraph` takes third.

    The paragraph then describes that screen. Otherwise it describes the report.
    """
    cite, paragraph = Citations(), STUDIES[result.stored.study].module("methods").paragraph
    sentences = paragraph(result, cite) if shown is None else paragraph(result, cite, shown)
    parts = [*sentences, phrases.software(result.manifest)]
    if faults := result.stored.outdated:
        parts += ["[This result was computed by an earlier method.", *faults, "Recompute it.]"]
    return Methods(" ".join(parts), cite.references)


def with_full_caption(result: Result[Any], figure: Figure, *choices: str) -> Figure:
    """End a figure's caption with sentences on a screen's `choices`, and one on the data.

    A figure that has no caption stays without one, for the tests to find.
    """
    methods = STUDIES[result.stored.study].module("methods")
    return figure.captioned(*choices, methods.data(result)) if figure.caption else figure
