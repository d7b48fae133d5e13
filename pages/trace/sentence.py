from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import environment
from core.errors import LayerscopeError
from core.figures.figure import Figure
from core.models.options import BLANK
from core.studies.pruning.result import PruningResult
from core.studies.trace import charts, sentences, views
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import LENSES
from core.studies.view import View, combine
from pages.widgets import results
from pages.widgets.inputs.forms import unquoted
from pages.widgets.page import display, frame, phone, text, url
from pages.widgets.studies import trace

_T = TypeVar("_T")
EXPLANATION = f"""
Read a column from the top down, to see the answer take shape. The bottom row is the model's real
output. Click a cell for its details, and then a bar to follow that word through the layers.

- An **embedder** predicts no words. Its answer is the word whose vector is nearest to the text's.
  A word's **share** says how far it stands out from the other words. It is not a probability.
- A **lens** reads an answer from a layer. The **logit lens** reads it as if the model ended there,
  which misleads in early layers. The **fitted lens** corrects for what later layers usually do.
- **Grey** answers are unreliable. On other text, the lens did no better in that layer than the
  model's **average output**, which ignores the text.
- **Orange** marks the layer from which the final answer always comes first. There is no mark if the
  model is unsure: its answer ends less than 5 percentage points above that answer's average.
- A lens shows what can be read from a layer. To see whether the model needs that layer, look at
  what **skipping** it does. Attention shows where a head looks, and not what it does there.

The dashed outline is the chosen cell. For a masked model, type {BLANK} in place of a word. ␣ is a
space and ↵ a line break. ◌ is part of a character, and 1/2 the first of a character's two tokens.
Tokens that look alike have their ids after a #.
"""
CHOICES = ("position", "layer", "id")
TYPED = ("text", "model", "follow")
BOXES: dict[str, tuple[str, url.Width]] = {
    "text": ("sentence", "stretch"),
    "model": ("model: a name or a folder", 280),
}
SECOND = "2"  # Ends the names of the second trace's parameters.
OF_SECOND = [name + SECOND for name in (*CHOICES, *TYPED)]
DETAILS = ["lens", *(name + side for name in ("layer", "id", "follow") for side in ("", SECOND))]


def lens_text() -> dict[str, Any]:
    """`like` names a pruning result, on whose text the lenses are to be fitted."""
    if environment.read_only() or not (like := st.query_params.get("like")):
        return {}
    prunings = results.in_order(results.scan()[0], "pruning")
    known = next((one for one in prunings if one.id == like), None)
    return trace.text_of(results.opened(known, PruningResult) if known else None)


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
    return trace.varied(result, given["text"], unquoted(given["model"]), word, fitted_on)


def second_trace(first: TraceResult, place: DeltaGenerator) -> TraceResult | None:
    """A mistake in it leaves the first on the screen."""
    options = {"": "Nothing"}
    if not environment.read_only():
        options |= {"text": "Another sentence", "model": "Another model"}
    chosen = url.select(
        "Compare with",
        "beside",
        options | results.titles(stored),
        "",
        200,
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
    url.update(dict.fromkeys(["like", *(name + side for name in TYPED for side in traces)]) | ids)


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


def layer_in(result: TraceResult, side: str) -> int:
    usual = views.layer_for(result, lens, positions[side])
    return url.one(f"layer{side}", range(1, result.depth + 1), usual)


def show_details(result: TraceResult, side: str) -> None:
    position, layer = positions[side], layer_in(result, side)
    with display.widget_row():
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


def show_grid(result: TraceResult, side: str) -> View:
    width = charts.PHONE if phone.is_narrow() else charts.NARROW if second else charts.WIDE
    layer = layer_in(result, side) if has_details else result.depth
    view = views.predictions(result, lens, positions[side], layer, width)
    if second and second.settings.text != traces[""].settings.text:
        text.small(f"“{result.settings.text}”")
    draw(result, side, view.figures)
    tokens = {
        at: f"{number}. {result.tokens['label'][at]}"
        for number, at in enumerate(result.positions, 1)
    }
    url.select("Token", f"position{side}", tokens, positions[side], 150, [f"id{side}"])
    return view


def each_side(show: Callable[[TraceResult, str], _T]) -> list[_T]:
    shown = []
    for (side, result), column in zip(traces.items(), st.columns(len(traces)), strict=True):
        with column:
            shown.append(show(result, side))
    return shown


page, fitted_on = display.Page("Follow a sentence"), lens_text()
clears = [*CHOICES, *TYPED, *OF_SECOND, "beside", "like"]
example, stored = results.choose("trace", TraceResult, clears, is_shown=False)
traces = {"": typed(example, "", *BOXES)}
if traces[""].id != example.id:
    with frame.side():
        text.small(f"Shown instead: {traces[''].title}")
results.describe(traces[""], traces[""].title)
with display.widget_row():
    options, second_box = display.optional_widgets(), st.container()
    with options:
        if second := second_trace(traces[""], second_box):
            traces[SECOND] = second
    has_details = url.toggle("Details", "details", any(name in st.query_params for name in DETAILS))
    if not {one.id for one in traces.values()} <= {one.id for one in stored}:
        st.button("Keep as a result", on_click=keep, args=(traces,))
lens = url.one("lens", LENSES, example.settings.lens)
positions = {side: position_in(result, side) for side, result in traces.items()}
shown = combine(each_side(show_grid))
if second:
    page.lead(sentences.comparison(traces[""], second, *positions.values()))
else:
    page.lead(*shown.lead)
page.warn(shown.warnings)
notes = list(shown.notes)
if fitted_on:
    missing = "" if fitted_on["corpus"] else "The pruning's text is not on this machine. "
    notes.append(f"{missing}The lens is fitted on {traces[''].manifest['input']['name']}.")
text.small(*notes)
if has_details:
    url.segments("Lens", "lens", LENSES, default=example.settings.lens)
    each_side(show_details)
page.finish(EXPLANATION, traces[""])
