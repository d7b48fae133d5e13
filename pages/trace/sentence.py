from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import environment
from core.errors import LayerscopeError
from core.figures.figure import Figure
from core.models.options import BLANK
from core.studies.trace import charts, views
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import LENSES
from pages.widgets import results
from pages.widgets.inputs.forms import unquoted
from pages.widgets.page import display, frame, phone, text, url
from pages.widgets.studies import trace

EXPLANATION = f"""
Read a column from the top down: it shows what the model would predict there if it stopped at each
layer. The bottom row is its real output. Click a cell to look closer, and a bar to follow its word.

- A **lens** reads a layer through the model's own head. The **logit lens** reads it as it is, which
  misleads in early layers. The **fitted lens** first corrects for what later layers usually do.
- A **blind guess** ignores the text: it is the model's average output. **Faithful** is measured on
  other text, from 0% for that guess to 100% for the model's own output. At 0%, a reading is grey.
- An answer **settles** at the layer from which it always leads. It has to end at least 5 percentage
  points likelier than under the blind guess.
- A lens shows what can be read from a layer. To see whether the model needs that layer, look at
  what **skipping** it does. Attention shows where a head looks, and not what it does there.

The dashed outline is your choice. For a masked model, type {BLANK} in place of a word. ␣ is a space
and ↵ a line break. ◌ is part of a character, and 1/2 the first of a character's two tokens. Tokens
that look alike have their ids after a #.
"""
CHOICES = ("position", "layer", "id")
TYPED = ("text", "model", "follow")
BOXES: dict[str, tuple[str, url.Width]] = {
    "text": ("sentence", "stretch"),
    "model": ("model: a name or a folder", 280),
}
SECOND = "2"  # Ends the names of the second trace's parameters.
OF_SECOND = [name + SECOND for name in (*CHOICES, *TYPED)]


def typed(result: TraceResult, side: str, *boxes: str) -> TraceResult:
    """Ask for a sentence, a model, both or neither. What is not typed stays as in this result."""
    if environment.read_only():
        return result
    clears, given = [name + side for name in (*CHOICES, "follow")], {"text": "", "model": ""}
    with st.container(horizontal=True):
        for name in boxes:
            usual, (label, width) = str(getattr(result.settings, name)), BOXES[name]
            label = f"Second {label}" if side else label.capitalize()
            given[name] = url.line(label, name + side, usual, width, clears, usual)
    word = st.query_params.get(f"follow{side}", "").strip()
    return trace.varied(result, given["text"], unquoted(given["model"]), word)


def second_trace(first: TraceResult, place: DeltaGenerator) -> TraceResult | None:
    """A mistake in it leaves the first on the screen."""
    options = {"": "Nothing"}
    if not environment.read_only():
        options |= {"text": "Another sentence", "model": "Another model"}
    chosen = url.select(
        "Beside it",
        "beside",
        options | results.titles(stored),
        "",
        250,
        OF_SECOND,
        lambda new: {new + SECOND: getattr(first.settings, new)} if new in BOXES else {},
    )
    known = next((one for one in stored if one.id == chosen), None)
    with place, suppress(frame.NothingMoreToShow):
        try:
            if known:
                return typed(results.opened(known, TraceResult), SECOND)
            return typed(first, SECOND, chosen) if chosen else None
        except LayerscopeError as error:
            text.callout(str(error), "error")
    return None


def pick(side: str, mark: dict[str, Any]) -> None:
    """A word belongs to its position."""
    moved = str(mark.get("position")) != st.query_params.get(f"position{side}")
    forget = {f"id{side}": None} if "position" in mark and moved else {}
    url.update(forget | {name + side: int(value) for name, value in mark.items()})


def keep(traces: dict[str, TraceResult]) -> None:
    ids = dict(zip(("result", "beside"), map(trace.keep, traces.values()), strict=False))
    url.update(dict.fromkeys(name + side for name in TYPED for side in traces) | ids)


def draw(result: TraceResult, side: str, figures: Sequence[Figure]) -> None:
    """The second trace's figures say that they are, in their names and captions."""
    if side:
        about = f"This is the second trace: “{result.settings.text}” in {result.model_name}."
        figures = [
            replace(
                one, name=f"second-{one.name}", description=f"{one.description} (second)"
            ).captioned(about)
            for one in figures
        ]
    page.row(figures, partial(pick, side))


def position_in(result: TraceResult, side: str) -> int:
    """Two models on one sentence show the same token, until another is chosen in the second."""
    usual = result.main_position
    if side and result.tokens["text"].equals(traces[""].tokens["text"]):
        usual = position_in(traces[""], "")
    return url.one(f"position{side}", result.positions, usual)


def show(result: TraceResult, side: str, width: int) -> None:
    position = position_in(result, side)
    layer = url.one(
        f"layer{side}", range(1, result.depth + 1), views.layer_for(result, lens, position)
    )
    view = views.predictions(result, lens, position, layer, width)
    name = {"": "First: ", SECOND: "Second: "}[side] if second else ""
    leads.append(name + " ".join(view.lead))
    if second and second.settings.text != traces[""].settings.text:
        text.small(f"{name}“{result.settings.text}”")
    draw(result, side, view.figures)
    page.warn(view.warnings)
    with display.widget_row():
        tokens = {
            at: f"{number}. {result.tokens['label'][at]}"
            for number, at in enumerate(result.positions, 1)
        }
        url.select("Token", f"position{side}", tokens, position, 150, [f"id{side}"])
        url.select(
            "Layer", f"layer{side}", {n: str(n) for n in range(1, result.depth + 1)}, layer, 90
        )
        last = result.reading(lens).query("position == @position and layer == @result.depth")
        words = dict(zip(last["id"].tolist(), last["label"], strict=True))
        word = url.select("Follow", f"id{side}", words, views.word_for(result, position), 160)
        if not environment.read_only() and "classifier" not in result.kind:
            url.line("Or any other word", f"follow{side}", "", 160, [f"id{side}"])
    view = views.one_token(result, lens, position, layer, word)
    text.small(*view.notes)
    draw(result, side, view.figures)


page, leads = display.Page("Follow a sentence"), list[str]()
clears = [*CHOICES, *TYPED, *OF_SECOND, "beside"]
example, stored = results.choose("trace", TraceResult, clears, is_shown=False)
traces = {"": typed(example, "", *BOXES)}
if traces[""].id != example.id:
    with frame.side():
        text.small(f"On the screen, in its place: {traces[''].title}")
results.describe(traces[""], traces[""].title)
with display.widget_row():
    lens = url.segments("Lens", "lens", LENSES, default=example.settings.lens)
    options, second_box = display.optional_widgets(), st.container()
    with options:
        if second := second_trace(traces[""], second_box):
            traces[SECOND] = second
        if not {one.id for one in traces.values()} <= {one.id for one in stored}:
            st.button("Keep as a result", on_click=keep, args=(traces,))
width = charts.PHONE if phone.is_narrow() else charts.NARROW if second else charts.WIDE
for (side, result), column in zip(traces.items(), st.columns(len(traces)), strict=True):
    with column:
        show(result, side, width)
page.lead(*leads)
page.finish(EXPLANATION, traces[""])
